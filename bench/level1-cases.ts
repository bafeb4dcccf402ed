// The level 1 routines, each with the answer that it must give. Two suites time them.
import { amax, asum, axpy, copy, dot, nrm2, scal, swap } from "@flow/blas";
import { type Operation, scalar, type Tensor } from "@flow/gpu";
import { type Floats, samplePositions } from "./harness.js";

/** Close to 1, so that many calls in a row neither overflow nor vanish. */
export const ALPHA = 1 + 2 ** -10;

export interface Level1Case {
  /** How many vectors it reads or writes. */
  readonly passes: number;
  readonly operation: Operation;
  /** The relative error of the result, after so many calls. */
  readonly error: (calls: number) => Promise<number>;
}

/** `x` and `y` hold `xs` and `ys` when a case starts. */
export function level1Cases(
  x: Tensor,
  y: Tensor,
  xs: Floats,
  ys: Floats,
): Record<string, Level1Case> {
  const [out, position] = [scalar(0, { dtype: x.dtype }), scalar(0, { dtype: "i32" })];
  async function errorOfY(expected: (i: number) => number): Promise<number> {
    const actual = await y.read();
    let [worst, largest] = [0, 0];
    for (const i of samplePositions(actual.length)) {
      worst = Math.max(worst, Math.abs(actual[i] - expected(i)));
      largest = Math.max(largest, Math.abs(actual[i]));
    }
    return worst / largest;
  }
  function sum(term: (i: number) => number): number {
    let total = 0;
    for (let i = 0; i < xs.length; i++) total += term(i);
    return total;
  }
  const errorOfOut = async (expected: number, scale = expected): Promise<number> =>
    Math.abs(((await out.item()) as number) - expected) / scale;
  function firstLargest(): number {
    let best = 0;
    for (let i = 1; i < xs.length; i++) if (Math.abs(xs[i]) > Math.abs(xs[best])) best = i;
    return best;
  }
  return {
    axpy: {
      passes: 3,
      operation: axpy(ALPHA, x, y),
      error: (calls) => errorOfY((i) => ys[i] + calls * ALPHA * xs[i]),
    },
    scal: {
      passes: 2,
      operation: scal(ALPHA, y),
      error(calls) {
        const factor = ALPHA ** calls;
        return errorOfY((i) => factor * ys[i]);
      },
    },
    copy: { passes: 2, operation: copy(x, y), error: () => errorOfY((i) => xs[i]) },
    dot: {
      passes: 2,
      operation: dot(x, y, out),
      // The terms cancel, and a sum of random ones is about this large.
      error: () =>
        errorOfOut(
          sum((i) => xs[i] * ys[i]),
          Math.sqrt(xs.length),
        ),
    },
    asum: {
      passes: 1,
      operation: asum(x, out),
      error: () => errorOfOut(sum((i) => Math.abs(xs[i]))),
    },
    nrm2: {
      passes: 1,
      operation: nrm2(x, out),
      error: () => errorOfOut(Math.sqrt(sum((i) => xs[i] * xs[i]))),
    },
    amax: {
      passes: 1,
      operation: amax(x, position),
      error: async () => Math.abs((await position.item()) - firstLargest()),
    },
    // Last, since it changes x.
    swap: {
      passes: 4,
      operation: swap(x, y),
      error: (calls) => errorOfY((i) => (calls % 2 === 1 ? xs : ys)[i]),
    },
  };
}
