// What a flow costs the first time, beside C++ Taskflow, and the costs of `forEach` and `infer`.
import { gemm } from "@flow/blas";
import { Executor, Flow, toGraphlib } from "@flow/core";
import { type Capture, openDevice, type Tensor, zeros } from "@flow/gpu";
import { median, medianSeconds, requireClose, type Row, type Suite } from "../harness.js";
import { compileTaskflow, type Timing } from "../peers/taskflow.js";
import { collectGarbage } from "./scheduler/footprint.js";
import { buildFlow, chain, namesFor, type Shape, wavefront } from "./scheduler/shapes.js";

const SAMPLES = 7;
/** Eight times the tasks may take this many times as long: a large graph falls out of the caches. */
const NEAR_EIGHT = 12;

function cost(work: string, unit: string, ours: number, rest: Partial<Row> = {}): Row {
  return { work, unit, ours, higherIsBetter: false, ...rest };
}

/** Each sample starts on a clean heap, so that none pays for the garbage of the one before. */
async function timingOf(work: () => unknown): Promise<Timing> {
  const [seconds, cpuSeconds]: number[][] = [[], []];
  for (let sample = 0; sample < SAMPLES; sample++) {
    collectGarbage();
    const [start, cpuStart] = [performance.now(), process.cpuUsage()];
    await work();
    const { user, system } = process.cpuUsage(cpuStart);
    seconds.push((performance.now() - start) / 1000);
    cpuSeconds.push((user + system) / 1e6);
  }
  return { seconds: median(seconds), cpuSeconds: median(cpuSeconds) };
}

function timeFirstRun(shape: Shape): Promise<Timing> {
  const [names, executor] = [namesFor(shape), new Executor()];
  let calls = 0;
  const count = (): void => {
    calls++;
  };
  return timingOf(async () => {
    calls = 0;
    await executor.run(buildFlow(shape, names, count));
    requireClose("tasks called", Math.abs(calls - shape.size), 0);
  });
}

function secondsOfForEach(length: number): Promise<number> {
  const [flow, executor] = [new Flow("squares"), new Executor()];
  const items = Array.from({ length }, (_, i) => i);
  const task = flow.forEach(
    "double",
    () => items,
    (item) => 2 * item,
  );
  return medianSeconds(async () => {
    const doubled = (await executor.run(flow)).get(task);
    requireClose(
      "forEach",
      Math.abs(doubled.length - length) + Math.abs(doubled.at(-1)! - 2 * (length - 1)),
      0,
    );
  });
}

/** The tiles are views of one matrix. Each capture reads and writes those that its step of a Cholesky does. */
async function choleskyCaptures(tiles: number): Promise<Capture[]> {
  const [device, size] = [await openDevice({ backend: "host" }), 2];
  const A = zeros([tiles * size, tiles * size]);
  const span = (i: number): [number, number] => [i * size, (i + 1) * size];
  const tile = (i: number, j: number): Tensor => A.slice(span(i), span(j));
  const captures: Capture[] = [];
  for (let k = 0; k < tiles; k++) {
    for (let j = k; j < tiles; j++) {
      for (let i = j; i < tiles; i++) {
        captures.push(device.capture(gemm(-1, tile(i, k), tile(j, k).T, 1, tile(i, j))));
      }
    }
  }
  return captures;
}

function inferred(captures: readonly Capture[]): Flow {
  const flow = new Flow("Cholesky", { infer: true });
  for (const capture of captures) flow.task("step", capture);
  flow.validate();
  return flow;
}

const suite: Suite = async function* ({ quick }) {
  const [length, side, tiles] = quick ? [100_000, 128, 16] : [1_000_000, 512, 64];
  const taskflow = await compileTaskflow();
  for (const [kind, size, shape] of [
    ["chain", length, chain(length)],
    ["wavefront", side, wavefront(side)],
  ] as const) {
    const [ours, theirs] = [await timeFirstRun(shape), await taskflow?.(kind, size, SAMPLES)];
    const row = (work: string, clock: keyof Timing): Row =>
      cost(work, "ms", 1e3 * ours[clock], {
        peer: { name: "C++ Taskflow", value: theirs && 1e3 * theirs[clock] },
      });
    const work = `build and first run a ${shape.name}`;
    yield { ...row(work, "seconds"), target: { ratio: 1 / 2.5 } };
    yield row(`${work}, CPU time of all threads`, "cpuSeconds");
  }

  const each = (1e9 * (await secondsOfForEach(length))) / length;
  yield cost(`forEach over ${length} synchronous items`, "ns/item", each, {
    target: { bound: 100 },
  });

  const [few, many] = [await choleskyCaptures(tiles / 2), await choleskyCaptures(tiles)];
  const [short, long] = [await timingOf(() => inferred(few)), await timingOf(() => inferred(many))];
  const work = `infer on a Cholesky of ${tiles} × ${tiles} tiles`;
  yield cost(`${work}, ${many.length} captures`, "ms", 1e3 * long.seconds, {
    target: { bound: 1000 },
  });
  const edges = toGraphlib(inferred(many)).edgeCount() / many.length;
  yield cost(`${work}: edges`, "a task", edges, { target: { bound: 3 } });
  yield cost(`${work}: time against ${few.length} captures`, "×", long.seconds / short.seconds, {
    target: { bound: NEAR_EIGHT },
  });
};

export default suite;
