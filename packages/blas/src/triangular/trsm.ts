// Solves and products with a triangular matrix. Halving the triangle leaves nearly all the work to gemm.
import { assign, type Operand, type Operation, type Operations, type Tensor } from "@flow/gpu";
import {
  checkedScalar,
  isComplex,
  isZeroNumber,
  named,
  offered,
  remember,
  requireOutput,
  roundUp,
  warnOfExtras,
  weightedSum,
  withWorkspace,
} from "@flow/gpu/internal";
import { requireSameType } from "../checks.js";
import { asColumn } from "../level2/vectors.js";
import { uncheckedGemm } from "../level3/gemm.js";
import { apartFrom, blockOf, heldScalar, operandsOf, type Span } from "./blocks.js";
import {
  BLAS_TYPES,
  checkedFlags,
  orderOf,
  requireBatch,
  requireEnding,
  type TriangularOptions,
} from "./checks.js";
import { type Substitution, substitution } from "./substitution.js";

/** The largest triangle that is not halved. */
export const LEAF = 64;

function byHalves(name: string, A: Tensor, B: Tensor, how: Substitution): Operations {
  const n = A.shape.at(-1)!;
  if (n <= LEAF) return substitution(name, A, B, how);
  const middle = roundUp(n / 2, LEAF);
  const halves: Span[] = [
    [0, middle],
    [middle, n],
  ];
  // The rows of the `free` half involve no others.
  const [free, bound] = how.upper ? halves.toReversed() : halves;
  const rowsOf = (half: Span): Tensor => blockOf(B, half, null);
  const within = (half: Span): Operations =>
    byHalves(name, blockOf(A, half, half), rowsOf(half), how);
  const coupling = uncheckedGemm(
    how.solves ? -1 : 1,
    blockOf(A, bound, free),
    rowsOf(free),
    1,
    rowsOf(bound),
    {
      conjA: how.conjA,
    },
  );
  const steps = [within(free), coupling, within(bound)];
  return how.solves ? steps : steps.toReversed();
}

/** B ← A⁻¹·B or B ← A·B, for matrices that have been checked. */
export function applyTriangle(name: string, A: Tensor, B: Tensor, how: Substitution): Operation {
  if (B.size === 0) return named(name);
  const made = withWorkspace(name, (workspace) => {
    const [triangle, copying] = apartFrom(B, A, workspace);
    const steps = (): Operations => byHalves(name, triangle, B, how);
    const n = A.shape.at(-1)!;
    if (!how.solves || n <= LEAF) return [copying, steps()];
    const { upper = false, unit = false, conjA = false } = how;
    const operands = operandsOf([triangle], B);
    const flops = (isComplex(B.dtype) ? 4 : 1) * n * B.size;
    return [copying, offered(name, { kind: "trsm", operands, flops, upper, unit, conjA }, steps)];
  });
  return remember(made, applyTriangle, arguments);
}

function scaledByTriangle(
  name: "trsm" | "trmm",
  alpha: Operand,
  A: Tensor,
  B: Tensor,
  options: TriangularOptions,
): Operation {
  requireSameType(name, { A, B }, BLAS_TYPES);
  const n = orderOf(name, "A", A);
  requireEnding(name, ["A", A], ["B", B], B.shape.length === 1 ? [n] : [n, undefined]);
  requireBatch(name, ["A", A], ["B", B]);
  requireOutput(name, "B", B);
  const flags = checkedFlags(name, options, ["upper", "unit", "conjA"]);
  const factor = checkedScalar(name, "alpha", alpha, B.dtype);
  if (isZeroNumber(factor)) return named(name, assign(B, 0));
  const columns = B.shape.length === 1 ? asColumn(B) : B;
  const applying = applyTriangle(name, A, columns, { ...flags, solves: name === "trsm" });
  if (factor === 1) return applying;
  const made = withWorkspace(name, (workspace) => {
    const [held, holding] = heldScalar(factor, workspace);
    // Scaling comes last, so that an alpha of 0 on the device leaves no trace of A.
    return [holding, applying, assign(B, weightedSum([held, B]))];
  });
  return remember(made, scaledByTriangle, arguments);
}

/**
 * B ← alpha·A⁻¹·B, for a triangular A. Leading axes are a batch, and a B with one axis is a vector.
 * A zero on the diagonal gives infinities or NaN.
 */
export function trsm(
  alpha: Operand,
  A: Tensor,
  B: Tensor,
  options: TriangularOptions = {},
): Operation {
  warnOfExtras("trsm", arguments, 4);
  return scaledByTriangle("trsm", alpha, A, B, options);
}

/** B ← alpha·A·B, for a triangular A. Leading axes are a batch, and a B with one axis is a vector. */
export function trmm(
  alpha: Operand,
  A: Tensor,
  B: Tensor,
  options: TriangularOptions = {},
): Operation {
  warnOfExtras("trmm", arguments, 4);
  return scaledByTriangle("trmm", alpha, A, B, options);
}
