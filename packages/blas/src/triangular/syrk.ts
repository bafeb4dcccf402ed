// Updates of one triangle of a symmetric or Hermitian matrix, by products of its own shape.
import { math, type Operand, type Operation, type Operations, type Tensor } from "@flow/gpu";
import {
  checkedScalar,
  factorsOf,
  isComplex,
  isComplexNumber,
  isZeroNumber,
  named,
  offered,
  remember,
  requireOutput,
  warnOfExtras,
  withWorkspace,
} from "@flow/gpu/internal";
import { requireSameType } from "../checks.js";
import { checkedReal, conjugateOf } from "../factors.js";
import { apartFrom, heldScalar, operandsOf, transposeOf } from "./blocks.js";
import {
  BLAS_TYPES,
  checkedSymmetry,
  orderOf,
  requireBatch,
  requireEnding,
  type SymmetricOptions,
} from "./checks.js";
import { triangleGemm } from "./triangle-gemm.js";

/** C ← alpha·A·Aᵀ + beta·C, or with a B, C ← alpha·A·Bᵀ + alpha·B·Aᵀ + beta·C. */
export interface RankUpdate {
  readonly alpha: Operand;
  readonly A: Tensor;
  readonly B?: Tensor;
  readonly beta: Operand;
  readonly C: Tensor;
  /** With `hermitian`, the conjugates of A and B stand in their places. */
  readonly conjugated?: boolean;
}

function isOne(factor: Operand): boolean {
  return isComplexNumber(factor) ? factor.re === 1 && factor.im === 0 : factor === 1;
}

function uncheckedUpdate(
  name: string,
  update: RankUpdate,
  { upper, hermitian }: Required<SymmetricOptions>,
): Operation {
  const { C, conjugated = false } = update;
  const hasTerms = update.A.shape.at(-1)! > 0 && !isZeroNumber(update.alpha);
  if (C.size === 0 || (!hasTerms && isOne(update.beta))) return named(name);
  return withWorkspace(name, (workspace) => {
    const [A, copyingA] = apartFrom(C, update.A, workspace);
    const [B, copyingB] = update.B ? apartFrom(C, update.B, workspace) : [A, []];
    const [alpha, holdingAlpha] = heldScalar(hasTerms ? update.alpha : 0, workspace);
    const [beta, holdingBeta] = heldScalar(update.beta, workspace);
    const how = {
      upper,
      conjA: hermitian && conjugated,
      conjB: hermitian && !conjugated,
      // An update that changes nothing leaves even the diagonal's imaginary parts.
      realDiagonal: hermitian ? math.or(math.ne(alpha, 0), math.ne(beta, 1)) : undefined,
    };
    const mirrored = hermitian ? conjugateOf(alpha) : alpha;
    const steps = (): Operations => [
      triangleGemm(alpha, A, transposeOf(B), beta, C, how, workspace),
      update.B && hasTerms ? triangleGemm(mirrored, B, transposeOf(A), 1, C, how, workspace) : [],
    ];
    const copying = [copyingA, copyingB, holdingAlpha, holdingBeta];
    const factors = factorsOf(alpha, beta);
    if (!factors || !hasTerms) return [copying, steps()];
    const inputs = update.B ? [A, B] : [A];
    const flops = (isComplex(C.dtype) ? 4 : 1) * inputs.length * C.size * A.shape.at(-1)!;
    const work = { operands: operandsOf(inputs, C), flops, upper, hermitian, conjugated, factors };
    return [copying, offered(name, { kind: "syrk", ...work }, steps)];
  });
}

/** Checks the arguments. */
export function rankUpdate(name: string, update: RankUpdate, options: SymmetricOptions): Operation {
  const { A, B, C } = update;
  const dtype = requireSameType(name, B ? { A, B, C } : { A, C }, BLAS_TYPES);
  requireEnding(name, ["C", C], ["A", A], [orderOf(name, "C", C), undefined]);
  requireBatch(name, ["A", A], ["C", C]);
  if (B) {
    requireEnding(name, ["A", A], ["B", B], A.shape.slice(-2));
    requireBatch(name, ["B", B], ["C", C]);
  }
  requireOutput(name, "C", C);
  const symmetry = checkedSymmetry(name, options, dtype);
  const alpha = (symmetry.hermitian && !B ? checkedReal : checkedScalar)(
    name,
    "alpha",
    update.alpha,
    dtype,
  );
  const beta = (symmetry.hermitian ? checkedReal : checkedScalar)(name, "beta", update.beta, dtype);
  const made = uncheckedUpdate(name, { ...update, alpha, beta }, symmetry);
  return remember(made, rankUpdate, arguments);
}

/**
 * C ← alpha·A·Aᵀ + beta·C, on one triangle of C. With `hermitian` it is A·Aᴴ, and both factors are
 * real. Leading axes are a batch.
 */
export function syrk(
  alpha: Operand,
  A: Tensor,
  beta: Operand,
  C: Tensor,
  options: SymmetricOptions = {},
): Operation {
  warnOfExtras("syrk", arguments, 5);
  return rankUpdate("syrk", { alpha, A, beta, C }, options);
}

/**
 * C ← alpha·A·Bᵀ + alpha·B·Aᵀ + beta·C, on one triangle of C. With `hermitian` it is
 * alpha·A·Bᴴ + conj(alpha)·B·Aᴴ, and beta is real. Leading axes are a batch.
 */
export function syr2k(
  alpha: Operand,
  A: Tensor,
  B: Tensor,
  beta: Operand,
  C: Tensor,
  options: SymmetricOptions = {},
): Operation {
  warnOfExtras("syr2k", arguments, 6);
  requireSameType("syr2k", { A, B, C });
  return rankUpdate("syr2k", { alpha, A, B, beta, C }, options);
}
