// Work that is bound by the cost of a dispatch, beside CUDA graphs.
import { axpy, copy, dot, fromTriplets, gebsrmv, type SparseMatrix } from "@flow/blas";
import {
  assign,
  type Capture,
  type Device,
  math,
  type Operations,
  repeat,
  scalar,
  tensor,
  zeros,
} from "@flow/gpu";
import { openBenchDevice, warmUp } from "../device.js";
import { fillRandom, medianSeconds, requireClose, type Row, type Settings } from "../harness.js";
import { askTorch } from "../peers/torch.js";

const TINY = 1024;
const SAMPLES = 15;
const WARM_UPS = 30;

/** Once the GPU's clocks are up and the engine has compiled the replay loop. */
async function steadySeconds(device: Device, capture: Capture): Promise<number> {
  await capture.ready;
  await warmUp(device);
  for (let run = 0; run < WARM_UPS; run++) await capture.run();
  return medianSeconds(() => capture.run(), SAMPLES);
}

async function microsecondsPerAxpy(device: Device, links: number, fuse: boolean): Promise<number> {
  const [xs, ys] = [1, 2].map((seed) => fillRandom(new Float32Array(TINY), seed));
  const [x, y] = [tensor(xs), tensor(ys)];
  const capture = device.capture(
    Array.from({ length: links }, () => axpy(0.5, x, y)),
    { fuse },
  );
  const seconds = await steadySeconds(device, capture);
  for (let call = 0; call < links * (WARM_UPS + SAMPLES + 1); call++)
    for (let i = 0; i < TINY; i++) ys[i] += 0.5 * xs[i];
  requireClose(
    "axpy chain",
    Math.max(...(await y.read()).map((value, i) => Math.abs(value - ys[i]))),
    0,
  );
  return (seconds / links) * 1e6;
}

function neighboursOf(point: number, side: number): number[] {
  const column = point % side;
  const all = [
    point - side,
    column > 0 ? point - 1 : -1,
    column < side - 1 ? point + 1 : -1,
    point + side,
  ];
  return all.filter((other) => other >= 0 && other < side * side);
}

function poisson(side: number): SparseMatrix {
  const [rows, cols, values]: number[][] = [[], [], []];
  for (let point = 0; point < side * side; point++) {
    for (const other of [point, ...neighboursOf(point, side)]) {
      rows.push(point);
      cols.push(other);
      values.push(other === point ? 4 : -1);
    }
  }
  return fromTriplets({ shape: [side * side, side * side], rows, cols, values });
}

async function conjugateGradients(
  device: Device,
  side: number,
  iterations: number,
): Promise<{ microseconds: number; dispatches: number }> {
  const bs = fillRandom(new Float32Array(side * side), 3);
  const [A, b] = [poisson(side), tensor(bs)];
  const [x, r, p, q] = Array.from({ length: 4 }, () => zeros([b.size]));
  const [rr, next, pq, alpha, minusAlpha, beta] = Array.from({ length: 6 }, () => scalar());
  const [done, count] = [scalar(0, { dtype: "i32" }), scalar(0, { dtype: "i32" })];
  const start: Operations = [assign(x, 0), copy(b, r), copy(b, p), dot(b, b, rr), assign(done, 0)];
  const iteration: Operations = [
    gebsrmv(1, A, p, 0, q),
    dot(p, q, pq),
    assign(alpha, math.div(rr, pq)),
    axpy(alpha, p, x),
    assign(minusAlpha, math.neg(alpha)),
    axpy(minusAlpha, q, r),
    dot(r, r, next),
    assign(beta, math.div(next, rr)),
    copy(next, rr),
    assign(p, math.add(r, math.mul(beta, p))),
    assign(done, math.le(rr, 1e-30)),
  ];
  const capture = device.capture([
    start,
    repeat(iteration, { until: done, max: iterations, count }),
  ]);
  const seconds = await steadySeconds(device, capture);
  const before = device.stats.dispatches;
  await capture.run();
  const dispatches = Math.floor((device.stats.dispatches - before) / iterations);

  requireClose("iterations", Math.abs((await count.item()) - iterations), 0);
  // The recurrence's residual must be the true one, and smaller than at the start.
  const [xs, rs] = [await x.read(), await r.read()];
  let [gap, left, whole] = [0, 0, 0];
  for (const [point, wanted] of bs.entries()) {
    const made = neighboursOf(point, side).reduce((sum, other) => sum - xs[other], 4 * xs[point]);
    gap += (wanted - made - rs[point]) ** 2;
    left += (wanted - made) ** 2;
    whole += wanted ** 2;
  }
  requireClose("drift of the residual", Math.sqrt(gap / whole), 2e-3);
  requireClose("residual", Math.sqrt(left / whole), 0.9);
  return { microseconds: (seconds / iterations) * 1e6, dispatches };
}

export default async function* graphs({ quick }: Settings): AsyncIterable<Row> {
  const [sides, iterations, links] = quick ? [[16], 20, 100] : [[128, 1024], 300, 1000];
  const theirs = askTorch("graphs.py", { sides, iterations, links, length: TINY });
  const peer = (name: string): Row["peer"] => ({
    name: "CUDA graph",
    value: theirs[name] && theirs[name] * 1e6,
  });
  const device = await openBenchDevice();
  const lower = { unit: "µs", higherIsBetter: false };
  for (const fuse of [true, false]) {
    const work = `${links} dependent tiny axpys, each${fuse ? "" : ", with fuse: false"}`;
    const ours = await microsecondsPerAxpy(device, links, fuse);
    yield { ...lower, work, ours, peer: peer("axpy"), target: { bound: fuse ? 0.5 : 3.6 } };
  }
  for (const side of sides) {
    const { microseconds, dispatches } = await conjugateGradients(device, side, iterations);
    const work = `conjugate-gradient iteration, ${side}² Poisson grid`;
    yield { ...lower, work, ours: microseconds, peer: peer(`${side}`), target: { ratio: 1 } };
    yield {
      ...lower,
      work: "the same",
      unit: "dispatches",
      ours: dispatches,
      target: { bound: 4 },
    };
  }
  await device.close();
}
