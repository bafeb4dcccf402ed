import { assign, math, type Operand, type Operation, type Tensor } from "@flow/gpu";
import {
  checkedScalar,
  isZeroNumber,
  remember,
  requireOutput,
  warnOfExtras,
  withWorkspace,
} from "@flow/gpu/internal";
import { requireSameType } from "../checks.js";
import { asColumn } from "../level2/vectors.js";
import { uncheckedGemm } from "../level3/gemm.js";
import { depthBelowDiagonal, realWhere, transposeOf } from "./blocks.js";
import {
  BLAS_TYPES,
  checkedSymmetry,
  orderOf,
  requireBatch,
  requireEnding,
  type SymmetricOptions,
} from "./checks.js";

/** The whole matrix that one triangle of A stands for. */
export function wholeOf(A: Tensor, { upper, hermitian }: SymmetricOptions): Operand {
  const below = depthBelowDiagonal(A.shape.at(-1)!);
  const mirror = hermitian ? math.conj(transposeOf(A)) : transposeOf(A);
  const whole = math.where((upper ? math.le : math.ge)(below, 0), A, mirror);
  return hermitian ? realWhere(math.eq(below, 0), whole, A.dtype) : whole;
}

/** Writing A out takes one pass over it, which is little beside the product. */
export function uncheckedSymm(
  name: string,
  [alpha, beta]: readonly Operand[],
  [A, B, C]: readonly Tensor[],
  symmetry: SymmetricOptions,
): Operation {
  const made = withWorkspace(name, (workspace) => {
    if (isZeroNumber(alpha) || C.size === 0) return uncheckedGemm(0, A, B, beta, C, {});
    const whole = workspace(A.dtype, A.shape);
    return [assign(whole, wholeOf(A, symmetry)), uncheckedGemm(alpha, whole, B, beta, C, {})];
  });
  return remember(made, uncheckedSymm, arguments);
}

/**
 * C ← alpha·A·B + beta·C, for a symmetric or Hermitian A, of which one triangle is given. Leading axes
 * are a batch, and a B and a C with one axis are vectors.
 */
export function symm(
  alpha: Operand,
  A: Tensor,
  B: Tensor,
  beta: Operand,
  C: Tensor,
  options: SymmetricOptions = {},
): Operation {
  warnOfExtras("symm", arguments, 6);
  const dtype = requireSameType("symm", { A, B, C }, BLAS_TYPES);
  const n = orderOf("symm", "A", A);
  const isVector = B.shape.length === 1;
  requireEnding("symm", ["A", A], ["B", B], isVector ? [n] : [n, undefined]);
  requireEnding("symm", ["B", B], ["C", C], B.shape.slice(-2));
  requireBatch("symm", ["A", A], ["C", C], [2, isVector ? 1 : 2]);
  requireBatch("symm", ["B", B], ["C", C]);
  requireOutput("symm", "C", C);
  const symmetry = checkedSymmetry("symm", options, dtype);
  const factors = [
    checkedScalar("symm", "alpha", alpha, dtype),
    checkedScalar("symm", "beta", beta, dtype),
  ];
  return uncheckedSymm(
    "symm",
    factors,
    isVector ? [A, asColumn(B), asColumn(C)] : [A, B, C],
    symmetry,
  );
}
