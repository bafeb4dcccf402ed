// Each test makes a mistake, and then does what the message says.
import { Executor, Flow, parallel, Semaphore, serial } from "@flow/core";
import { expect } from "chai";
import { warningsOf } from "../../../test/support/warnings.js";
import { access, FakeQueue } from "./helpers/fake-queue.js";
import { nothing, rejection } from "./helpers/waiting.js";

const run = (flow, options?) => new Executor().run(flow, options);

/** `build` makes the mistake, or with `mended` follows the advice. It returns a task that must run. */
function follow(advice, build) {
  it(advice, async () => {
    const attempt = async (mended) => {
      const flow = new Flow("outer");
      const task = build(flow, mended);
      return (await run(flow)).has(task);
    };
    expect((await rejection(attempt(false))).message).to.include(advice);
    expect(await attempt(true)).to.equal(true);
  });
}

function racing(flow, mended, options?) {
  const details = { accesses: [access({ label: "x" }, true, 0)] };
  const [inner, queue] = [new Flow("inner"), new FakeQueue()];
  queue.addTo(inner, "a", undefined, details);
  const given = mended ? options : undefined;
  return [flow.module("module", inner, given), queue.addTo(flow, "b", given, details)];
}

describe("a message's advice works:", () => {
  follow('Add an edge between "module" and "b"', (flow, mended) => {
    const [module, b] = racing(flow, mended);
    return mended ? b.succeed(module) : b;
  });

  follow("let both acquire and release the same Semaphore(1)", (flow, mended) => {
    const lock = [new Semaphore(1)];
    return racing(flow, mended, { acquire: lock, release: lock })[1];
  });

  follow("let a task outside the loop precede the one that the condition picks", (flow, mended) => {
    const body = flow.task("body", nothing);
    if (mended) flow.task("start", nothing).precede(body);
    return flow[mended ? "condition" : "task"]("again", () => -1, { after: [body] }).precede(body);
  });

  follow("A loop needs a way in", (flow, mended) => {
    const body = flow.task("body", nothing);
    if (mended) flow.task("start", nothing).precede(body);
    return flow.condition("again", () => -1, { after: [body] }).precede(body);
  });

  follow("end each with a condition that picks the next task", (flow, mended) => {
    const after = [flow.condition("choose", () => 1)];
    const arms = ["a", "b"].map((name) =>
      flow[mended ? "condition" : "task"](name, () => 0, { after }),
    );
    return flow.task("join", nothing, { after: arms });
  });

  follow("Lead an edge from outside the loop to a task before the loop", (flow, mended) => {
    let passes = 0;
    const [start, outside] = [flow.task("start", nothing), flow.task("outside", nothing)];
    const body = flow.task("body", nothing, { after: [start] });
    const middle = flow.task("middle", nothing, { after: [body] });
    outside.precede(mended ? start : middle);
    const done = flow.task("done", nothing);
    flow.condition("again", () => (++passes < 3 ? 0 : 1), { after: [middle] }).precede(body, done);
    return done;
  });

  follow("give the edge to that task", (flow, mended) => {
    const [inner, after] = [new Flow("inner"), [flow.task("first", nothing)]];
    inner.task("second", nothing, mended ? {} : { after });
    return flow.module("module", inner, { after });
  });

  follow("get(module).get(task)", (flow, mended) => {
    const inner = new Flow("inner");
    const task = inner.task("task", nothing);
    const module = flow.module("module", inner);
    const read = ({ get }) => (mended ? get(module).get(task) : get(task));
    return flow.task("read", read, { after: [module] });
  });

  follow("Add an edge from it to the subflow or module", (flow, mended) => {
    const slow = flow.task("slow", () => new Promise((resolve) => setTimeout(resolve, 50)));
    const build = (child) => child.task("read", ({ get }) => get(slow));
    return flow.subflow("subflow", build, { after: mended ? [slow] : [] });
  });

  follow("-1 picks nothing", (flow, mended) => flow.condition("c", () => (mended ? -1 : null)));

  follow("[] picks nothing", (flow, mended) =>
    flow.multiCondition("c", () => (mended ? [] : [0.5])),
  );

  follow("list the semaphore fewer times", (flow, mended) => {
    const one = new Semaphore(1);
    return flow.task("task", nothing, { acquire: mended ? [one] : [one, one] });
  });

  follow("an earlier one of this flow", (flow, mended) => {
    const lock = [new Semaphore(1)];
    const take = (into) => into.task("take", nothing, { acquire: lock });
    const first = mended ? take(flow) : flow.subflow("subflow", take);
    return flow.task("give", nothing, { release: lock, after: [first] });
  });

  follow("Release each permit before it is needed again", (flow, mended) => {
    const acquire = [new Semaphore(1)];
    const first = flow.task("first", nothing, { acquire, release: mended ? acquire : [] });
    return flow.task("second", nothing, { acquire, after: [first] });
  });

  follow("Raise that flow's concurrency", (flow, mended) => {
    const inner = new Flow("inner", { concurrency: mended ? 2 : 1 });
    inner.task("again", ({ input }) => input && run(inner));
    return flow.module("module", inner, { input: () => true });
  });

  follow("For recursion use flow.subflow", (flow, mended) => {
    const recurse = (into, depth) =>
      into.subflow("down", (child) => depth && recurse(child, depth - 1));
    return mended ? recurse(flow, 3) : flow.module("down", flow);
  });

  follow("or nest another subflow", (flow, mended) =>
    flow.subflow("subflow", (child) => {
      if (mended) child.subflow("more", (nested) => nested.task("late", nothing));
      else child.task("more", () => child.task("late", nothing));
    }),
  );

  it("count passes in until", async () => {
    let passes = 0;
    const [flow, until] = [new Flow("passes"), () => ++passes === 3];
    expect((await rejection(run(flow, { until, times: 3 }))).message).to.include("count passes");
    await run(flow, { until });
    expect(passes).to.equal(3);
  });
});

describe("an argument too many", () => {
  const flow = new Flow("extras");
  const task = flow.task("task", nothing);
  const calls = {
    "new Flow": (...extra) => new Flow("f", {}, ...extra),
    "new Executor": (...extra) => new Executor({}, ...extra),
    "new Semaphore": (...extra) => new Semaphore(1, ...extra),
    "flow.task": (...extra) => flow.task("t", nothing, {}, ...extra),
    "flow.condition": (...extra) => flow.condition("t", () => 0, {}, ...extra),
    "flow.multiCondition": (...extra) => flow.multiCondition("t", () => [], {}, ...extra),
    "flow.subflow": (...extra) => flow.subflow("t", nothing, {}, ...extra),
    "flow.module": (...extra) => flow.module("t", new Flow("inner"), {}, ...extra),
    "flow.validate": (...extra) => flow.validate(...extra),
    "executor.run": (...extra) => new Executor().run(flow, {}, ...extra),
    get: async (...extra) => (await run(flow)).get(task, ...extra),
    has: async (...extra) => (await run(flow)).has(task, ...extra),
    serial: (...extra) => serial(nothing, ...extra),
    parallel: (...extra) => parallel(nothing, ...extra),
  };
  for (const [name, call] of Object.entries(calls)) {
    it(`gets a warning from ${name}`, async () => {
      expect(await warningsOf(() => call())).to.eql([]);
      const [{ code, message }] = await warningsOf(() => call({ priority: 1 }));
      expect([code, message.split(" takes ")[0]]).to.eql(["IGNORED_ARGUMENT", name]);
    });
  }
});
