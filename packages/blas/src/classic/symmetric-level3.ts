// Level 3's routines for symmetric and Hermitian matrices.
import type { Operand, Operation, Tensor } from "@flow/gpu";
import { checkedScalar, isComplex, requireOneOf, warnOfExtras } from "@flow/gpu/internal";
import { requireSameType } from "../checks.js";
import { BLAS_TYPES } from "../triangular/checks.js";
import { uncheckedSymm } from "../triangular/symm.js";
import { rankUpdate } from "../triangular/syrk.js";
import { isLeft, isUpper, type Side, square, strictMatrix, type Uplo } from "./triangles.js";
import type { Size, Transpose } from "./views.js";

function product(name: "symm" | "hemm") {
  return function (
    side: Side,
    uplo: Uplo,
    m: number,
    n: number,
    alpha: Operand,
    A: Tensor,
    lda: number,
    B: Tensor,
    ldb: number,
    beta: Operand,
    C: Tensor,
    ldc: number,
  ): Operation {
    warnOfExtras(`classic.${name}`, arguments, 12);
    const [left, upper] = [isLeft(name, side), isUpper(name, uplo)];
    const matrices = [
      square(name, A, left ? ["m", m] : ["n", n], lda),
      strictMatrix(name, "B", B, ["m", m], ["n", n], ldb),
      strictMatrix(name, "C", C, ["m", m], ["n", n], ldc),
    ];
    const dtype = requireSameType(name, { A, B, C }, BLAS_TYPES);
    const factors = [
      checkedScalar(name, "alpha", alpha, dtype),
      checkedScalar(name, "beta", beta, dtype),
    ];
    const symmetry = { upper: upper === left, hermitian: name === "hemm" && isComplex(dtype) };
    // B·A is the transpose of Aᵀ·Bᵀ.
    return uncheckedSymm(name, factors, left ? matrices : matrices.map(({ T }) => T), symmetry);
  };
}

/** Checks what the updates share. `operand` gives op(A) or op(B), short of conjugation. */
function updating(
  name: string,
  uplo: Uplo,
  trans: Transpose,
  sizes: readonly Size[],
  C: Tensor,
  ldc: number,
) {
  const [n, k] = sizes;
  const options = { upper: isUpper(name, uplo), hermitian: name.startsWith("her") };
  const out = strictMatrix(name, "C", C, n, n, ldc);
  const transposes = isComplex(out.dtype) ? [options.hermitian ? "C" : "T"] : ["T", "C"];
  requireOneOf(name, "trans", trans, ["N", ...transposes]);
  const operand = (label: string, pointer: Tensor, leading: number): Tensor =>
    trans === "N"
      ? strictMatrix(name, label, pointer, n, k, leading)
      : strictMatrix(name, label, pointer, k, n, leading).T;
  return { options, operand, shared: { C: out, conjugated: trans === "C" } };
}

function rankK(name: "syrk" | "herk") {
  return function (
    uplo: Uplo,
    trans: Transpose,
    n: number,
    k: number,
    alpha: Operand,
    A: Tensor,
    lda: number,
    beta: Operand,
    C: Tensor,
    ldc: number,
  ): Operation {
    warnOfExtras(`classic.${name}`, arguments, 10);
    const { options, operand, shared } = updating(
      name,
      uplo,
      trans,
      [
        ["n", n],
        ["k", k],
      ],
      C,
      ldc,
    );
    return rankUpdate(name, { alpha, A: operand("A", A, lda), beta, ...shared }, options);
  };
}

function rank2K(name: "syr2k" | "her2k") {
  return function (
    uplo: Uplo,
    trans: Transpose,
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
    warnOfExtras(`classic.${name}`, arguments, 12);
    const { options, operand, shared } = updating(
      name,
      uplo,
      trans,
      [
        ["n", n],
        ["k", k],
      ],
      C,
      ldc,
    );
    const factors = { A: operand("A", A, lda), B: operand("B", B, ldb) };
    return rankUpdate(name, { alpha, ...factors, beta, ...shared }, options);
  };
}

/** C ← alpha·A·B + beta·C, or alpha·B·A + beta·C on side "R", where A is symmetric and C is m×n. */
export const symm = /* @__PURE__ */ product("symm");
/** Like `symm`, for a Hermitian A. */
export const hemm = /* @__PURE__ */ product("hemm");
/** C ← alpha·op(A)·op(A)ᵀ + beta·C, on one triangle, where op(A) is n×k. */
export const syrk = /* @__PURE__ */ rankK("syrk");
/** C ← alpha·op(A)·op(A)ᴴ + beta·C, on one triangle, for a real alpha and beta. */
export const herk = /* @__PURE__ */ rankK("herk");
/** C ← alpha·op(A)·op(B)ᵀ + alpha·op(B)·op(A)ᵀ + beta·C, on one triangle, where op(A) is n×k. */
export const syr2k = /* @__PURE__ */ rank2K("syr2k");
/** C ← alpha·op(A)·op(B)ᴴ + conj(alpha)·op(B)·op(A)ᴴ + beta·C, on one triangle, for a real beta. */
export const her2k = /* @__PURE__ */ rank2K("her2k");
