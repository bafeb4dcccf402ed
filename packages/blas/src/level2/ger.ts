import { assign, math, type Operand, type Operation, type Tensor } from "@flow/gpu";
import {
  checkedScalar,
  formatShape,
  isZeroNumber,
  named,
  requireOutput,
  warnOfExtras,
  weightedSum,
} from "@flow/gpu/internal";
import { FLOATS, requireSameType } from "../checks.js";
import { asColumn, requireLengths, requireMatrix } from "./vectors.js";

/** A ← alpha·x·yᵀ + A, with y not conjugated. With alpha 0, x and y are not used. */
export function ger(alpha: Operand, x: Tensor, y: Tensor, A: Tensor): Operation {
  warnOfExtras("ger", arguments, 4);
  requireSameType("ger", { x, y, A }, FLOATS);
  requireMatrix("ger", "A", A);
  const [rows, columns] = A.shape;
  requireLengths(
    "ger",
    `A is ${formatShape(A.shape)}`,
    { x: [x, rows], y: [y, columns] },
    "Did you mean A.T?",
  );
  requireOutput("ger", "A", A);
  const factor = checkedScalar("ger", "alpha", alpha, A.dtype);
  if (isZeroNumber(factor)) return named("ger");
  return named("ger", assign(A, weightedSum([factor, math.mul(asColumn(x), y)], [1, A])));
}
