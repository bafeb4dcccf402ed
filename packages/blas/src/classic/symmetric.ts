// Level 2's products of a symmetric or Hermitian matrix and a vector, in each storage scheme.
import type { Operand, Operation, Tensor } from "@flow/gpu";
import { checkedScalar, isComplex, warnOfExtras } from "@flow/gpu/internal";
import { requireSameType } from "../checks.js";
import { bandSymv } from "../triangular/banded.js";
import { BLAS_TYPES } from "../triangular/checks.js";
import { uncheckedSymv } from "../triangular/symv.js";
import { band, byName, isUpper, packed, square, strictVector, type Uplo } from "./triangles.js";

type Vectors = [x: Tensor, incx: number, beta: Operand, y: Tensor, incy: number];

function product(
  name: string,
  multiply: typeof uncheckedSymv,
  [uplo, n, alpha, A]: readonly [Uplo, number, Operand, Tensor],
  [x, incx, beta, y, incy]: Vectors,
): Operation {
  const upper = isUpper(name, uplo);
  const vectors = [
    strictVector(name, "x", x, ["n", n], incx),
    strictVector(name, "y", y, ["n", n], incy),
  ];
  const dtype = requireSameType(name, { ...byName(A), x, y }, BLAS_TYPES);
  const factors = [
    checkedScalar(name, "alpha", alpha, dtype),
    checkedScalar(name, "beta", beta, dtype),
  ];
  const hermitian = name.startsWith("h") && isComplex(dtype);
  return multiply(name, factors, [A, ...vectors], { upper, hermitian });
}

function inFull(name: string) {
  return function (
    uplo: Uplo,
    n: number,
    alpha: Operand,
    A: Tensor,
    lda: number,
    x: Tensor,
    incx: number,
    beta: Operand,
    y: Tensor,
    incy: number,
  ): Operation {
    warnOfExtras(`classic.${name}`, arguments, 10);
    return product(
      name,
      uncheckedSymv,
      [uplo, n, alpha, square(name, A, ["n", n], lda)],
      [x, incx, beta, y, incy],
    );
  };
}

function inBand(name: string) {
  return function (
    uplo: Uplo,
    n: number,
    k: number,
    alpha: Operand,
    A: Tensor,
    lda: number,
    x: Tensor,
    incx: number,
    beta: Operand,
    y: Tensor,
    incy: number,
  ): Operation {
    warnOfExtras(`classic.${name}`, arguments, 11);
    return product(
      name,
      bandSymv,
      [uplo, n, alpha, band(name, n, k, A, lda)],
      [x, incx, beta, y, incy],
    );
  };
}

function inPacked(name: string) {
  return function (
    uplo: Uplo,
    n: number,
    alpha: Operand,
    AP: Tensor,
    x: Tensor,
    incx: number,
    beta: Operand,
    y: Tensor,
    incy: number,
  ): Operation {
    warnOfExtras(`classic.${name}`, arguments, 9);
    return product(
      name,
      uncheckedSymv,
      [uplo, n, alpha, packed(name, n, AP)],
      [x, incx, beta, y, incy],
    );
  };
}

/** y ← alpha·A·x + beta·y, for a symmetric n×n matrix. */
export const symv = /* @__PURE__ */ inFull("symv");
/** Like `symv`, for a Hermitian matrix. */
export const hemv = /* @__PURE__ */ inFull("hemv");
/** Like `symv`, for a band with k diagonals on each side of the main one. */
export const sbmv = /* @__PURE__ */ inBand("sbmv");
/** Like `sbmv`, for a Hermitian band. */
export const hbmv = /* @__PURE__ */ inBand("hbmv");
/** Like `symv`, for a triangle whose columns are packed. */
export const spmv = /* @__PURE__ */ inPacked("spmv");
/** Like `spmv`, for a Hermitian matrix. */
export const hpmv = /* @__PURE__ */ inPacked("hpmv");
