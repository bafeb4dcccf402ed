// One V-cycle, in six sparse products a level. The formula after each product joins its kernel.
import { assign, math, type Operations, type Tensor } from "@flow/gpu";
import type { Workspace } from "@flow/gpu/internal";
import type { SparseMatrix } from "../../sparse/matrix.js";
import { gebsrmv } from "../../sparse/products.js";
import type { Level } from "./hierarchy.js";

/**
 * Two of Jacobi's steps with these factors are Chebyshev's polynomial for the eigenvalues of W·A from 0.1
 * to 1. It shrinks the error there to about half or less, and lets none grow elsewhere.
 */
const SHORT_STEP = 1.15;
const LONG_STEP = 4.3;

/** z ← about A⁻¹·r, for the first of `levels`. */
export function cycle(
  [level, ...coarser]: readonly Level<SparseMatrix, Tensor>[],
  r: Tensor,
  z: Tensor,
  workspace: Workspace,
): Operations {
  if ("inverse" in level) return gebsrmv(1, level.inverse, r, 0, z);
  const { A, weights, P, R } = level;
  const vector = (length: number): Tensor => workspace(r.dtype, [length]);
  const [x, y] = [vector(r.size), vector(r.size)];
  const smooth = (step: number, from: Tensor, through: Tensor, to = through): Operations => [
    gebsrmv(1, A, from, 0, through),
    assign(to, math.add(from, math.mul(step, math.mul(weights, math.sub(r, through))))),
  ];
  function correct(): Operations {
    if (!P || !R) return [];
    const [residual, error] = [vector(R.shape[0]), vector(R.shape[0])];
    return [
      gebsrmv(1, A, y, 0, x),
      assign(x, math.sub(r, x)),
      gebsrmv(1, R, x, 0, residual),
      cycle(coarser, residual, error, workspace),
      gebsrmv(1, P, error, 1, y),
    ];
  }
  return [
    assign(x, math.mul(SHORT_STEP, math.mul(weights, r))),
    smooth(LONG_STEP, x, y),
    correct(),
    smooth(LONG_STEP, y, x),
    smooth(SHORT_STEP, x, y, z),
  ];
}
