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
import { transposeOf } from "../triangular/blocks.js";
import { checkedFlags, requireBatch, requireEnding } from "../triangular/checks.js";
import { asColumn, requireLengths, requireMatrix } from "./vectors.js";

export interface GerOptions {
  /** Uses the complex conjugate of y. */
  conjY?: boolean;
}

function requireConformable(caller: string, x: Tensor, y: Tensor, A: Tensor): void {
  const [rows, columns] = A.shape.slice(-2);
  if (A.shape.length <= 2) {
    requireMatrix(caller, "A", A);
    const lengths = { x: [x, rows], y: [y, columns] } as const;
    return requireLengths(caller, `A is ${formatShape(A.shape)}`, lengths, "Did you mean A.T?");
  }
  for (const [name, vector, length] of [
    ["x", x, rows],
    ["y", y, columns],
  ] as const) {
    requireEnding(caller, ["A", A], [name, vector], [length]);
    requireBatch(caller, [name, vector], ["A", A], [1, 2]);
  }
}

/** `ger`, under the name that errors should show. */
export function outerUpdate(
  name: string,
  alpha: Operand,
  [x, y, A]: readonly Tensor[],
  options: GerOptions,
): Operation {
  requireSameType(name, { x, y, A }, FLOATS);
  requireConformable(name, x, y, A);
  requireOutput(name, "A", A);
  const { conjY } = checkedFlags(name, options, ["conjY"]);
  const factor = checkedScalar(name, "alpha", alpha, A.dtype);
  if (isZeroNumber(factor)) return named(name);
  const row = transposeOf(asColumn(y));
  const outer = math.mul(asColumn(x), conjY ? math.conj(row) : row);
  return named(name, assign(A, weightedSum([factor, outer], [1, A])));
}

/** A ← alpha·x·yᵀ + A. Leading axes are a batch. With alpha 0, x and y are not used. */
export function ger(
  alpha: Operand,
  x: Tensor,
  y: Tensor,
  A: Tensor,
  options: GerOptions = {},
): Operation {
  warnOfExtras("ger", arguments, 5);
  return outerUpdate("ger", alpha, [x, y, A], options);
}
