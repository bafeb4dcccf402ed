import { FlowError } from "@flow/core";
import type { Operand, Operation, Tensor } from "@flow/gpu";
import { isComplex, warnOfExtras } from "@flow/gpu/internal";
import { requireSizes } from "../checks.js";
import { gemm as gemmOnViews } from "../level3/gemm.js";
import { type SparseMatrix, storedOf } from "../sparse/matrix.js";
import { gebsrmm as gebsrmmOnViews } from "../sparse/products.js";
import { matrix, operand, requireTranspose, type Size, type Transpose } from "./views.js";

const TO_TRANSPOSE =
  "To multiply by the transpose, pass await A.transpose(), which is a copy, in place of A.";

/** C ← alpha·op(A)·op(B) + beta·C, where op(A) is m×k and op(B) is k×n. */
export function gemm(
  transA: Transpose,
  transB: Transpose,
  m: number,
  n: number,
  k: number,
  alpha: Operand,
  A: Tensor,
  lda: number,
  B: Tensor,
  ldb: number,
  beta: Operand,
  C: Tensor,
  ldc: number,
): Operation {
  warnOfExtras("classic.gemm", arguments, 13);
  requireTranspose("gemm", "transA", transA);
  requireTranspose("gemm", "transB", transB);
  requireSizes("gemm", { m, n, k });
  return gemmOnViews(
    alpha,
    operand("gemm", "A", A, transA, ["m", m], ["k", k], lda),
    operand("gemm", "B", B, transB, ["k", k], ["n", n], ldb),
    beta,
    matrix("gemm", "C", C, ["m", m], ["n", n], ldc),
    { conjA: transA === "C", conjB: transB === "C" },
  );
}

/** C ← alpha·A·op(B) + beta·C, where op(B) and C have n columns. A brings its own sizes. */
export function gebsrmm(
  transB: Transpose,
  n: number,
  alpha: Operand,
  A: SparseMatrix,
  B: Tensor,
  ldb: number,
  beta: Operand,
  C: Tensor,
  ldc: number,
): Operation {
  warnOfExtras("classic.gebsrmm", arguments, 9, TO_TRANSPOSE);
  requireTranspose("gebsrmm", "transB", transB);
  requireSizes("gebsrmm", { n });
  const { dtype } = storedOf("gebsrmm", A);
  if (transB === "C" && isComplex(dtype)) {
    throw new FlowError(
      "UNSUPPORTED",
      'gebsrmm: transB cannot be "C" for complex types. Run assign(copy, math.conj(B)) first, ' +
        'and pass that copy with "T".',
    );
  }
  const [m, k] = A.shape.map((length, axis): Size => [`A.shape[${axis}]`, length]);
  return gebsrmmOnViews(
    alpha,
    A,
    operand("gebsrmm", "B", B, transB, k, ["n", n], ldb),
    beta,
    matrix("gebsrmm", "C", C, m, ["n", n], ldc),
  );
}
