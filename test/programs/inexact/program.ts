// Random programs on inexact numbers. Rounding would soon part a model from the device, so each step
// copies what it wrote to a log. The model judges that by one step's error, and then goes on from it.
import { assign, math, repeat, when, zeros } from "@flow/gpu";
import { expect } from "chai";
import { readElements, seeded } from "../../support/numbers.js";
import { range } from "./balls.js";
import { FACTORISATIONS } from "./factorisations.js";
import { FORMULAS } from "./formulas.js";
import { Pool } from "./pool.js";
import { PRODUCTS } from "./products.js";

const STEPS = { ...FORMULAS, ...PRODUCTS, ...FACTORISATIONS };
export const kindsFor = (dtype) =>
  dtype === "f16" ? [...Object.keys(FORMULAS), "gemm"] : Object.keys(STEPS);

const RUNNERS = {
  fused: (device, operations) => device.capture(operations),
  unfused: (device, operations) => device.capture(operations, { fuse: false }),
  "on a reused plan": (device, operations) => ({ run: () => device.run(operations), dispose() {} }),
};

/** A log holds the last two passes of a loop. */
function logged(kind, step) {
  const logs = step.writes.map(({ full }) => zeros([2, ...full.shape], { dtype: full.dtype }));
  const copies = (passes) =>
    logs.map((log, k) => [
      passes === 2 ? assign(log.at(0), log.at(1)) : [],
      assign(log.at(1), step.writes[k].full),
    ]);
  return { ...step, kind, logs, operations: (passes) => [step.operation, copies(passes)] };
}

/** Some steps, which one device runs 0, 1 or 2 times. */
function sectionOf(pool, kinds, device) {
  const { random } = pool;
  const steps = kinds.flatMap((kind) =>
    [STEPS[kind](pool)].flat().map((step) => logged(kind, step)),
  );
  const isSet = (wanted) => math.eq(math.ge(pool.storages.info.tensor.at(0), 0), Number(wanted));
  const [passes, wrap] = random.pick([
    ...range(4).map(() => [1, (body) => body]),
    [1, (body) => when(isSet(true), body)],
    [0, (body) => when(isSet(false), body)],
    [2, (body) => repeat(body, { times: 2 })],
    [2, (body) => repeat(body, { until: isSet(false), max: 2 })],
  ]);
  const way = random.pick(Object.keys(RUNNERS));
  const runner = RUNNERS[way](device, wrap(steps.map((step) => step.operations(passes))));
  return { steps, passes, runner, what: `${way} on ${device.info.backend}` };
}

async function judge(pool, { writes, logs, model }, slot) {
  const written = await Promise.all(logs.map((log) => readElements(log.at(slot))));
  const seen = writes.map(({ layout: { shape } }, k) => {
    const balls = written[k].map(([re, im]) => [re, im, 0]);
    return (b, i, j = 0) => balls[(b * shape[1] + i) * shape[2] + j];
  });
  const each = (action) =>
    writes.forEach(({ layout: { shape } }, k) => {
      for (const b of range(shape[0]))
        for (const i of range(shape[1])) for (const j of range(shape[2])) action(k, [b, i, j]);
    });
  const wanted = model(...seen);
  each((k, at) => {
    const [ball, actual] = [wanted[k](...at), seen[k](...at)];
    if (pool.balls.contains(ball, actual)) return;
    const [shape, value] = [writes[k].layout.shape.join("×"), actual.slice(0, 2)];
    expect.fail(
      `(${at}) of output ${k}, ${shape}, is ${value}, not ${ball.slice(0, 2)} ± ${ball[2]}`,
    );
  });
  each((k, at) => writes[k].set(...at, seen[k](...at)));
}

async function runAndJudge(pool, sections) {
  // Nothing waits, so it is for Flow to order the devices.
  await Promise.all(sections.map(({ runner }) => runner.run()));
  for (const { steps, passes, what } of sections) {
    for (const slot of range(2).slice(2 - passes)) {
      for (const step of steps) {
        await judge(pool, step, slot).catch((error) => {
          throw Object.assign(error, { message: `${step.kind}, ${what}: ${error.message}` });
        });
      }
    }
  }
  for (const [name, { tensor, elements }] of Object.entries(pool.storages)) {
    const actual = await readElements(tensor);
    const stray = elements.findIndex((ball, i) => !pool.balls.contains(ball, actual[i]));
    expect(stray, `a position in ${name} that differs from the logs`).to.equal(-1);
  }
}

/** Runs a step of each of `kinds`, shared among `devices`, twice. No axis is longer than `longest`. */
export async function checkProgram(devices, { seed, dtype, kinds, longest }) {
  const pool = new Pool(seeded(seed), dtype, longest);
  const [sections, left] = [[], [...kinds]];
  for (let turn = seed; left.length > 0; turn++) {
    const own = left.splice(0, pool.random.integer(1, 4));
    sections.push(sectionOf(pool, own, devices[turn % devices.length]));
  }
  try {
    for (let run = 0; run < 2; run++) await runAndJudge(pool, sections);
  } catch (error) {
    throw Object.assign(error, { message: `With seed ${seed} in ${dtype}, ${error.message}` });
  } finally {
    for (const { runner, steps } of sections) {
      runner.dispose();
      for (const log of steps.flatMap(({ logs }) => logs)) log.dispose();
    }
    for (const { tensor } of Object.values(pool.storages)) tensor.dispose();
  }
}
