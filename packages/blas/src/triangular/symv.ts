import type { Operand, Operation, Tensor } from "@flow/gpu";
import { checkedScalar, requireOutput, warnOfExtras } from "@flow/gpu/internal";
import { requireSameType } from "../checks.js";
import { asColumn } from "../level2/vectors.js";
import { triangleByVector } from "./by-vector.js";
import {
  BLAS_TYPES,
  checkedSymmetry,
  requireBatch,
  requireVector,
  type SymmetricOptions,
} from "./checks.js";
import { uncheckedSymm } from "./symm.js";

/** A matrix up to this order would leave most of a tile empty. */
const MOST_WRITTEN_OUT = 64;

/** An A with one axis is packed. */
export function uncheckedSymv(
  name: string,
  factors: readonly Operand[],
  [A, x, y]: readonly Tensor[],
  { upper, hermitian }: Required<SymmetricOptions>,
): Operation {
  if (A.shape.length > 1 && A.shape.at(-1)! <= MOST_WRITTEN_OUT) {
    return uncheckedSymm(name, factors, [A, asColumn(x), asColumn(y)], { upper, hermitian });
  }
  return triangleByVector(name, factors, [A, x, y], {
    upper,
    direct: { conjugate: false },
    mirrored: { conjugate: hermitian },
    diagonal: hermitian ? "real" : "plain",
  });
}

/**
 * y ← alpha·A·x + beta·y, for a symmetric or Hermitian A, of which one triangle is given. Leading axes
 * are a batch.
 */
export function symv(
  alpha: Operand,
  A: Tensor,
  x: Tensor,
  beta: Operand,
  y: Tensor,
  options: SymmetricOptions = {},
): Operation {
  warnOfExtras("symv", arguments, 6);
  const dtype = requireSameType("symv", { A, x, y }, BLAS_TYPES);
  requireVector("symv", A, ["x", x]);
  requireVector("symv", A, ["y", y]);
  requireBatch("symv", ["A", A], ["y", y], [2, 1]);
  requireBatch("symv", ["x", x], ["y", y], [1, 1]);
  requireOutput("symv", "y", y);
  const symmetry = checkedSymmetry("symv", options, dtype);
  const factors = [
    checkedScalar("symv", "alpha", alpha, dtype),
    checkedScalar("symv", "beta", beta, dtype),
  ];
  return uncheckedSymv("symv", factors, [A, x, y], symmetry);
}
