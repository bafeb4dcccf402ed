// The cost of a task to the scheduler, beside p-graph's. Tasks only count their calls, which checks
// each run. p-graph gets graphs of about a tenth the size, to keep the suite short.

import { Executor, type Flow } from "@flow/core";
import { median, medianSeconds, requireClose, type Row, type Suite } from "../harness.js";
import {
  buildStencil,
  collectGarbage,
  liveBytes,
  loopGrowth,
  pipelineGrowth,
} from "./scheduler/footprint.js";
import {
  buildFlow,
  buildLoop,
  buildPGraph,
  chain,
  namesFor,
  type Shape,
  tree,
  wavefront,
} from "./scheduler/shapes.js";

const TASKFLOW_BYTES = 232;
/** Ten times the work may take this many times as long: a large graph falls out of the caches. */
const NEAR_TEN = 15;

const counter = { calls: 0 };

function count(): void {
  counter.calls++;
}

async function nanosecondsToRun(
  calls: number,
  run: () => unknown,
  samples: number,
): Promise<number> {
  const seconds = await medianSeconds(async () => {
    counter.calls = 0;
    await run();
    requireClose("tasks called", Math.abs(counter.calls - calls), 0);
  }, samples);
  return (1e9 * seconds) / calls;
}

/** Each sample starts on a clean heap, so that none pays for the garbage of the one before. */
function secondsToBuild(build: () => unknown, samples: number): number {
  const seconds = Array.from({ length: samples }, () => {
    collectGarbage();
    const start = performance.now();
    build();
    return (performance.now() - start) / 1000;
  });
  return median(seconds);
}

function cost(work: string, unit: string, ours: number, rest: Partial<Row>): Row {
  return { work, unit, ours, higherIsBetter: false, ...rest };
}

function beside(value: number, ratio: number): Partial<Row> {
  return { peer: { name: "p-graph", value }, target: { ratio } };
}

async function peerCosts(shape: Shape): Promise<{ build: number; run: number }> {
  const names = namesFor(shape);
  const build = (1e9 * secondsToBuild(() => buildPGraph(shape, names, count), 3)) / shape.size;
  const graph = buildPGraph(shape, names, count);
  return { build, run: await nanosecondsToRun(shape.size, () => graph.run(), 3) };
}

async function ourCosts(shape: Shape): Promise<{ build: number; run: number; bytes: number }> {
  const names = namesFor(shape);
  const build = (1e9 * secondsToBuild(() => buildFlow(shape, names, count), 5)) / shape.size;
  const before = liveBytes();
  const flow = buildFlow(shape, names, count);
  const bytes = (liveBytes() - before) / names.length;
  return { build, bytes, run: await runCost(flow, shape.size) };
}

function runCost(flow: Flow, calls: number): Promise<number> {
  const executor = new Executor();
  return nanosecondsToRun(calls, () => executor.run(flow), 7);
}

const suite: Suite = async function* ({ quick }) {
  const million = quick ? 100_000 : 1_000_000;
  const shapes = [
    [chain(million), chain(million / 10)],
    quick ? [wavefront(128), wavefront(48)] : [wavefront(512), wavefront(160)],
    quick ? [tree(17), tree(14)] : [tree(20), tree(17)],
  ];
  const measured = [];
  for (const [shape, smaller] of shapes) {
    const [ours, peer] = [await ourCosts(shape), await peerCosts(smaller)];
    measured.push({ ours, peer });
    yield cost(`run a ${shape.name}`, "ns/task", ours.run, beside(peer.run, 80));
    yield cost(`build and validate a ${shape.name}`, "ns/task", ours.build, beside(peer.build, 10));
    yield cost(`memory of a ${shape.name}`, "B/task", ours.bytes, {
      target: { bound: TASKFLOW_BYTES },
    });
  }
  const [long] = measured;

  const perPass = await runCost(buildLoop(million, count), million);
  yield cost(`run a condition loop of ${million} passes`, "ns/task", perPass / 2, {
    ...beside(long.peer.run, 80),
    note: "two tasks a pass; p-graph has no loops, so it runs its chain",
  });

  const short = await ourCosts(chain(million / 10));
  const tenfold = { target: { bound: NEAR_TEN } };
  yield cost("ten times the chain: time to run", "×", (10 * long.ours.run) / short.run, tenfold);
  yield cost("ten times the chain: memory", "×", (10 * long.ours.bytes) / short.bytes, tenfold);

  const captures = million / 10;
  const [few, many] = [captures / 10, captures].map((size) =>
    secondsToBuild(() => buildStencil(size).validate(), 5),
  );
  yield cost(`build and race-check ${captures} captures`, "ns/task", (1e9 * many) / captures, {});
  yield cost("ten times the captures: time to build and race-check", "×", many / few, tenfold);

  const flat = { target: { bound: 1 } };
  const passes = 10 * million;
  yield cost(`growth in a loop of ${passes} passes`, "MB", (await loopGrowth(passes)) / 1e6, flat);
  const growth = await pipelineGrowth(million);
  yield cost(`growth in a pipeline of ${million} items`, "MB", growth / 1e6, flat);
};

export default suite;
