import { expect } from "chai";

export const nothing = () => {};

export const never = () => new Promise(nothing);

export const turn = () => new Promise((resolve) => setImmediate(resolve));

/** Long enough for everything that needs no timer and no help from the test. */
export async function quiet() {
  for (let i = 0; i < 8; i++) await turn();
}

export function deferred() {
  const result = {};
  result.promise = new Promise((resolve, reject) => Object.assign(result, { resolve, reject }));
  return result;
}

export function rejection(promise) {
  return promise.then(
    () => expect.fail("it did not reject"),
    (error) => error,
  );
}

export function thrown(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
  return expect.fail("it did not throw");
}

export function throwing(error) {
  return () => {
    throw error;
  };
}

/** Counts how many calls of `work` are in flight at once. */
export function gauge() {
  const state = {
    now: 0,
    most: 0,
    work: async () => {
      state.most = Math.max(state.most, ++state.now);
      await turn();
      state.now--;
    },
  };
  return state;
}

export const names = (tasks) => tasks.map((task) => task.name);

export const listen = ({ signal }) => signal.addEventListener("abort", () => {});

export async function warningsDuring(action) {
  const warnings = [];
  const note = (warning) => warnings.push(warning.name);
  process.on("warning", note);
  await action();
  await turn();
  process.off("warning", note);
  return warnings;
}
