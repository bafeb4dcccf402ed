// The host back end, beside @stdlib's JavaScript BLAS.
import { createRequire } from "node:module";
import { gemm } from "@flow/blas";
import { type Device, openDevice, tensor, zeros } from "@flow/gpu";
import {
  fillRandom,
  type Floats,
  median,
  requireClose,
  type Row,
  type Settings,
} from "../harness.js";
import { ALPHA, level1Cases } from "../level1-cases.js";

type Routine = (...values: unknown[]) => unknown;

/** `lib/main.js` is the JavaScript version, whether or not a native one was built. */
function stdlib(name: string): Routine {
  return createRequire(import.meta.url)(`@stdlib/blas-base-${name}/lib/main.js`);
}

const WARM_UPS = 5;

/** Times the two turn about, so that both meet the same machine. */
async function race(
  ours: () => unknown,
  theirs: () => unknown,
  samples: number,
): Promise<number[]> {
  const seconds: number[][] = [[], []];
  for (let sample = 0; sample < samples; sample++) {
    for (const [side, work] of [ours, theirs].entries()) {
      const start = performance.now();
      await work();
      seconds[side].push((performance.now() - start) / 1000);
    }
  }
  return seconds.map((all) => median(all.slice(Math.min(WARM_UPS, samples >> 2))));
}

async function* level1Rows(
  device: Device<string>,
  xs: Floats,
  ys: Floats,
  letter: string,
): AsyncIterable<Row> {
  const [x, y, n, samples] = [tensor(xs), tensor(ys), xs.length, 35];
  const [theirX, theirY] = [xs.slice(), ys.slice()];
  const theirArguments: Record<string, unknown[]> = {
    axpy: [n, ALPHA, theirX, 1, theirY, 1],
    scal: [n, ALPHA, theirY, 1],
    copy: [n, theirX, 1, theirY, 1],
    swap: [n, theirX, 1, theirY, 1],
    dot: [n, theirX, 1, theirY, 1],
  };
  for (const [routine, each] of Object.entries(level1Cases(x, y, xs, ys))) {
    await y.write(ys);
    const capture = device.capture(each.operation);
    const peer = stdlib(routine === "amax" ? `i${letter}amax` : `${letter}${routine}`);
    const given = theirArguments[routine] ?? [n, theirX, 1];
    const seconds = await race(
      () => capture.run(),
      () => peer(...given),
      samples,
    );
    const work = `${x.dtype} ${routine}`;
    requireClose(work, await each.error(samples), x.dtype === "f32" ? 1e-5 : 1e-11);
    const [ours, value] = seconds.map((time) => (each.passes * xs.byteLength) / time / 1e9);
    const peerRow = { name: "@stdlib", value };
    yield {
      work: `${work}, 2^${Math.log2(n)}`,
      unit: "GB/s",
      ours,
      higherIsBetter: true,
      peer: peerRow,
      target: { ratio: 1 },
    };
  }
}

async function gemmRow(device: Device<string>, a: Floats, b: Floats, letter: string): Promise<Row> {
  const n = Math.sqrt(a.length);
  const [A, B] = [a, b].map((data) => tensor(data, { shape: [n, n] }));
  const C = zeros([n, n], { dtype: A.dtype });
  const capture = device.capture(gemm(1, A, B, 0, C));
  const [peer, c] = [stdlib(`${letter}gemm`), a.slice()];
  const theirs = (): unknown =>
    peer("row-major", "no-transpose", "no-transpose", n, n, n, 1, a, n, b, n, 0, c, n);
  const seconds = await race(() => capture.run(), theirs, 7);
  const result = await C.read();
  let worst = 0;
  for (const [i, value] of result.entries()) worst = Math.max(worst, Math.abs(value - c[i]));
  const work = `${A.dtype} gemm ${n}³`;
  requireClose(work, worst, A.dtype === "f32" ? 1e-3 : 1e-11);
  const [ours, value] = seconds.map((time) => (2 * n ** 3) / time / 1e9);
  return {
    work,
    unit: "GFLOP/s",
    ours,
    higherIsBetter: true,
    peer: { name: "@stdlib", value },
    target: { ratio: 2 },
  };
}

export default async function* host({ quick }: Settings): AsyncIterable<Row> {
  const device = await openDevice({ backend: "host" });
  for (const [array, letter] of [
    [Float32Array, "s"],
    [Float64Array, "d"],
  ] as const) {
    const pair = (length: number): [Floats, Floats] => [
      fillRandom(new array(length), 1),
      fillRandom(new array(length), 2),
    ];
    yield* level1Rows(device, ...pair(quick ? 2 ** 16 : 2 ** 20), letter);
    yield await gemmRow(device, ...pair((quick ? 64 : 512) ** 2), letter);
  }
}
