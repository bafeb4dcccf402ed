// Conjugate gradients on a Poisson grid as plain calls, with a stopping test that never holds.
import { axpy, copy, csr, dot, gebsrmv } from "@flow/blas";
import { assign, math, type Operations, repeat, scalar, tensor, zeros } from "@flow/gpu";
import { fillRandom, floatsOf, requireClose } from "../../harness.js";
import type { BlockRows } from "../sparse/matrices.js";

export interface Solver {
  /** They start from x = 0 each time. */
  readonly operations: Operations;
  check(): Promise<void>;
  dispose(): void;
}

export function conjugateGradients(
  { size, rowPtr, colInd }: BlockRows,
  dtype: "f32" | "f64",
  iterations: number,
): Solver {
  const values = floatsOf(dtype, colInd.length);
  for (let row = 0; row < size; row++) {
    for (let at = rowPtr[row]; at < rowPtr[row + 1]; at++) values[at] = colInd[at] === row ? 4 : -1;
  }
  const bs = fillRandom(floatsOf(dtype, size), 3);
  const [A, b] = [csr({ shape: [size, size], rowPtr, colInd, values }), tensor(bs)];
  const [x, r, p, q] = Array.from({ length: 4 }, () => zeros([size], { dtype }));
  const [rr, next, pq, alpha, minusAlpha, beta] = Array.from({ length: 6 }, () =>
    scalar(0, { dtype }),
  );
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

  /** The recurrence's residual must be the true one, and smaller than at the start. */
  async function check(): Promise<void> {
    requireClose("iterations", Math.abs((await count.item()) - iterations), 0);
    const [xs, rs] = [await x.read(), await r.read()];
    let [gap, left, whole] = [0, 0, 0];
    for (let row = 0; row < size; row++) {
      let residual = bs[row];
      for (let at = rowPtr[row]; at < rowPtr[row + 1]; at++)
        residual -= values[at] * xs[colInd[at]];
      gap += (residual - rs[row]) ** 2;
      left += residual ** 2;
      whole += bs[row] ** 2;
    }
    requireClose("drift of the residual", Math.sqrt(gap / whole), dtype === "f32" ? 2e-3 : 1e-10);
    requireClose("residual", Math.sqrt(left / whole), 0.5);
  }

  return {
    operations: [start, repeat(iteration, { until: done, max: iterations, count })],
    check,
    dispose: () => [A, b, x, r, p, q].forEach((each) => each.dispose()),
  };
}
