// Factorisations, beside cuSOLVER, and for batches of LU beside cuBLAS. The peer always gets the layout
// that suits it best. Matrices are restored between runs, outside the timing.
import { geqrf, getrf, potrf, syev } from "@flow/blas/lapack";
import { Executor } from "@flow/core";
import {
  assign,
  type Device,
  math,
  type Operation,
  type Operations,
  random,
  randomState,
  type Tensor,
  zeros,
} from "@flow/gpu";
import { readLine, warmUp } from "../device.js";
import { medianSeconds, requireClose, type Row } from "../harness.js";
import type { Job, Setup } from "../jobs.js";
import { cusolver } from "../peers/peer.js";
import { errorOf, type Factorised } from "./lapack/checks.js";
import { tiledCholesky } from "./lapack/tiled.js";

const SAMPLES = 5;
const TILES = 4;
const TOLERANCE = { f32: 5e-4, f64: 1e-11 };

const ROUTINES = {
  potrf: ({ result }) => potrf(result),
  getrf: ({ result, steps }) => getrf(result, steps),
  geqrf: ({ result, steps }) => geqrf(result, steps),
  syev: ({ A, result, steps }) => syev(A, steps, { vectors: result }),
} satisfies Record<string, (matrices: Factorised) => Operation>;

interface Case {
  readonly routine: keyof typeof ROUTINES;
  readonly dtype: "f32" | "f64";
  readonly n: number;
  /** Of a batch. */
  readonly count?: number;
  /** Short work is timed on so many batches, one after another. */
  readonly copies?: number;
  readonly form?: "by columns" | "as a flow of tiles";
  /** The target. */
  readonly ratio?: number;
}

/** Elements of about 1/√n, and for Cholesky a heavy diagonal, which makes A positive definite. */
function filling(A: Tensor, { routine, n }: Case, state: Tensor<"u32">): Operations {
  const isDiagonal = math.eq(math.iota([n, 1], 0), math.iota([n]));
  const small = math.div(math.sub(math.mul(A, 2), 1), Math.sqrt(n));
  const value = routine === "potrf" ? math.where(isDiagonal, math.add(small, 3), small) : small;
  return [random(A, state), assign(A, value)];
}

async function secondsOf(
  device: Device<string>,
  restoring: Operations,
  run: () => Promise<unknown>,
): Promise<number> {
  using restore = device.capture(restoring);
  await restore.run();
  await run();
  await warmUp(device);
  return await medianSeconds(run, SAMPLES, () => restore.run());
}

async function timeWhole(device: Device<string>, each: Case, [A, result, steps]: Tensor[]) {
  const calls = Array.from({ length: A.shape[0] }, (_, i) =>
    ROUTINES[each.routine]({ A: A.at(i), result: result.at(i), steps: steps.at(i) }),
  );
  using capture = device.capture(calls);
  return (await secondsOf(device, assign(result, A), () => capture.run())) / calls.length;
}

async function timeTiled(device: Device<string>, { dtype, n }: Case, [A, result]: Tensor[]) {
  const edge = n / TILES;
  const tiles = Array.from({ length: TILES }, (_, i) =>
    Array.from({ length: i + 1 }, () => zeros([edge, edge], { dtype })),
  );
  const span = (i: number): [number, number] => [i * edge, (i + 1) * edge];
  const pairsWith = (whole: Tensor) =>
    tiles.flatMap((row, i) => row.map((tile, j) => [tile, whole.at(0, 0).slice(span(i), span(j))]));
  try {
    const [flow, executor] = [tiledCholesky(device, tiles), new Executor()];
    const restoring = pairsWith(A).map(([tile, block]) => assign(tile, block));
    const seconds = await secondsOf(device, restoring, () => executor.run(flow));
    await device.run(pairsWith(result).map(([tile, block]) => assign(block, tile)));
    return seconds;
  } finally {
    for (const tile of tiles.flat()) tile.dispose();
  }
}

async function timeOf(device: Device<string>, each: Case): Promise<number> {
  const { routine, dtype, n, count = 1, copies = 1, form } = each;
  using A = zeros([copies, count, n, n], { dtype });
  using stored = zeros(A.shape, { dtype });
  using steps = zeros([copies, count, n], { dtype: routine === "getrf" ? "i32" : dtype });
  using state = randomState(1);
  const result = form === "by columns" ? stored.transpose(0, 1, 3, 2) : stored;
  await device.run(filling(A, each, state));
  const time = form === "as a flow of tiles" ? timeTiled : timeWhole;
  const seconds = await time(device, each, [A, result, steps]);
  for (const index of new Set([0, count - 1])) {
    const [a, r, s] = [A, result, steps].map((all) => all.at(copies - 1, index));
    const read = (line: Tensor) => readLine(device, line);
    requireClose(
      routine,
      await errorOf(routine, read, { A: a, result: r, steps: s }),
      TOLERANCE[dtype],
    );
  }
  return seconds;
}

function jobOf({ backend }: Setup, each: Case): Job {
  const { routine, dtype, n, count = 1, copies = 1, form, ratio } = each;
  const size = count > 1 ? `${count} of ${n}` : n;
  const work = `${routine} ${size}, ${dtype}${form ? `, ${form}` : ""}`;
  async function measure(device: Device<string>): Promise<Row[]> {
    const ours = 1e3 * (await timeOf(device, each));
    const { seconds } = await cusolver.time([routine, dtype, n, count, copies, backend === "cuda"]);
    const name = routine === "getrf" && count > 1 ? "cuBLAS" : "cuSOLVER";
    const peer = { name, value: seconds && 1e3 * seconds };
    const target = ratio === undefined ? undefined : { ratio };
    return [{ work, unit: "ms", ours, higherIsBetter: false, peer, target }];
  }
  return { work, peers: [cusolver], measure };
}

function casesOf({ backend, quick }: Setup, dtype: Case["dtype"]): Case[] {
  const ratio = (cuda: number, webgpu?: number) => ({ ratio: backend === "cuda" ? cuda : webgpu });
  const large = { dtype, n: quick ? 96 : 8192 };
  const batches = { dtype, n: 32, count: quick ? 5 : 10_000, copies: quick ? 2 : 10 };
  return [
    { routine: "potrf", ...large, ...ratio(0.9, 0.35) },
    { routine: "potrf", ...large, form: "by columns", ...ratio(0.9, 0.35) },
    { routine: "getrf", ...large, ...ratio(0.9, 0.2) },
    { routine: "geqrf", ...large, ...ratio(0.9, 0.2) },
    { routine: "potrf", ...batches, ...ratio(0.8, 0.5) },
    { routine: "getrf", ...batches, ...ratio(0.8, 0.5) },
    { routine: "potrf", dtype, n: quick ? 64 : 16_384, form: "as a flow of tiles", ...ratio(0.7) },
    { routine: "syev", ...batches, copies: 1 },
    { routine: "syev", dtype, n: 64, count: quick ? 2 : 1000 },
    { routine: "syev", dtype, n: quick ? 40 : 512 },
  ];
}

export default function lapack(setup: Setup): Job[] {
  const types: Case["dtype"][] = setup.backend === "cuda" ? ["f32", "f64"] : ["f32"];
  return types.flatMap((dtype) => casesOf(setup, dtype).map((each) => jobOf(setup, each)));
}
