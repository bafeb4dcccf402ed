// What the host's suite times. Each piece of work checks its result by plain loops.
import { gemm, gemv } from "@flow/blas";
import { cg } from "@flow/blas/solvers";
import {
  assign,
  type Device,
  math,
  openDevice,
  type Operations,
  scalar,
  tensor,
  zeros,
} from "@flow/gpu";
import {
  fillRandom,
  floatsOf,
  medianSeconds,
  requireClose,
  type Row,
  samplePositions,
} from "../../harness.js";
import { level1Cases } from "../../level1-cases.js";
import { poisson } from "../solvers/systems.js";

export interface HostJob {
  readonly work: string;
  readonly measure: () => Promise<Omit<Row, "work">>;
}

export type Real = "f32" | "f64";

export interface Work {
  readonly operations: Operations;
  /** Throws if the result of so many runs is wrong. */
  readonly check: (runs: number) => Promise<void>;
}

export const TOLERANCES = { f32: 1e-5, f64: 1e-11 };

export const randomOf = (dtype: Real, length: number, seed: number) =>
  fillRandom(floatsOf(dtype, length), seed);

export async function onHost<T>(
  threads: number | undefined,
  use: (device: Device<string>) => Promise<T>,
): Promise<T> {
  const device = await openDevice({ backend: "host", threads });
  try {
    return await use(device);
  } finally {
    await device.close();
  }
}

/** The engine optimises a kernel, and threads start, only after some use. */
const WARM_UP_MS = 500;

export function secondsOf(
  { operations, check }: Work,
  threads: number | undefined,
  samples: number,
): Promise<number> {
  return onHost(threads, async (device) => {
    const capture = device.capture(operations);
    let runs = 0;
    for (const end = performance.now() + WARM_UP_MS; performance.now() < end && runs < 200; runs++)
      await capture.run();
    const seconds = await medianSeconds(() => capture.run(), samples);
    await check(runs + samples + 1);
    return seconds;
  });
}

export function level1(routine: string, dtype: Real, n: number): Work {
  const [xs, ys] = [1, 2].map((seed) => randomOf(dtype, n, seed));
  const { operation, error } = level1Cases(tensor(xs), tensor(ys), xs, ys)[routine];
  return {
    operations: operation,
    check: async (runs) => requireClose(routine, await error(runs), TOLERANCES[dtype]),
  };
}

export function exponential(dtype: Real, n: number): Work {
  const [xs, y] = [randomOf(dtype, n, 1), zeros([n], { dtype })];
  return {
    operations: assign(y, math.exp(tensor(xs))),
    async check() {
      const ys = await y.read();
      for (const i of samplePositions(n))
        requireClose("exp", Math.abs(ys[i] - Math.exp(xs[i])), TOLERANCES[dtype]);
    },
  };
}

/** Of the product of `randomOf` seed 1, n × n, and seed 2, n × columns. */
export function checkProduct(dtype: Real, n: number, result: ArrayLike<number>): void {
  const [a, b, columns] = [
    randomOf(dtype, n * n, 1),
    randomOf(dtype, result.length, 2),
    result.length / n,
  ];
  for (const at of samplePositions(result.length, 500)) {
    const [i, j] = [Math.floor(at / columns), at % columns];
    let sum = 0;
    for (let k = 0; k < n; k++) sum += a[i * n + k] * b[k * columns + j];
    requireClose("a product", Math.abs(result[at] - sum) / Math.sqrt(n), TOLERANCES[dtype]);
  }
}

export function matrixProduct(dtype: Real, n: number, mode: "strict" | "fast" = "strict"): Work {
  const [A, B] = [1, 2].map((seed) => tensor(randomOf(dtype, n * n, seed), { shape: [n, n] }));
  const C = zeros([n, n], { dtype });
  return {
    operations: gemm(1, A, B, 0, C, { math: mode }),
    check: async () => checkProduct(dtype, n, await C.read()),
  };
}

export function vectorProduct(dtype: Real, n: number): Work {
  const [A, y] = [tensor(randomOf(dtype, n * n, 1), { shape: [n, n] }), zeros([n], { dtype })];
  return {
    operations: gemv(1, A, tensor(randomOf(dtype, n, 2)), 0, y),
    check: async () => checkProduct(dtype, n, await y.read()),
  };
}

export function cgIterations(side: number, maxIterations: number): Work {
  const { A, b, check } = poisson([side, side]);
  const x = zeros(b.shape, { dtype: "f64" });
  const [iterations, info] = [0, 0].map(() => scalar(0, { dtype: "i32" }));
  return {
    operations: [assign(x, 0), cg(A, b, x, { tolerance: 0, maxIterations, iterations, info })],
    async check() {
      requireClose("cg's count", Math.abs((await iterations.item()) - maxIterations), 0);
      await check(x, 0.9);
    },
  };
}
