// Products and solves with a triangular matrix, in each storage scheme.
import type { Operand, Operation, Tensor } from "@flow/gpu";
import { named, warnOfExtras } from "@flow/gpu/internal";
import { requireSameType } from "../checks.js";
import { bandTrmv, bandTrsv, type StoredOptions } from "../triangular/banded.js";
import { BLAS_TYPES, type TriangularOptions } from "../triangular/checks.js";
import { packedTrmv, packedTrsv } from "../triangular/packed.js";
import { trmm as trmmOnViews, trsm as trsmOnViews } from "../triangular/trsm.js";
import { trmv as trmvOnViews, trsv as trsvOnViews } from "../triangular/trsv.js";
import {
  band,
  byName,
  type Diagonal,
  isLeft,
  packed,
  type Side,
  square,
  storedOptions,
  strictMatrix,
  strictVector,
  type Uplo,
} from "./triangles.js";
import type { Transpose } from "./views.js";

type Apply = (name: string, A: Tensor, x: Tensor, options: StoredOptions) => Operation;

/** op(A) as a view, with the options that describe it. */
function operated(
  A: Tensor,
  { upper, transpose, ...rest }: StoredOptions,
): [Tensor, TriangularOptions] {
  return [transpose ? A.T : A, { ...rest, upper: upper !== transpose }];
}

function onVector(
  name: string,
  apply: Apply,
  [uplo, trans, diag, n]: readonly [Uplo, Transpose, Diagonal, number],
  [A, x, incx]: readonly [Tensor, Tensor, number],
): Operation {
  const options = storedOptions(name, uplo, trans, diag);
  const vector = strictVector(name, "x", x, ["n", n], incx);
  requireSameType(name, { ...byName(A), x }, BLAS_TYPES);
  return n === 0 ? named(name) : apply(name, A, vector, options);
}

function inFull(name: "trmv" | "trsv") {
  const apply: Apply = (_, A, x, options) => {
    const [triangle, flags] = operated(A, options);
    return (name === "trmv" ? trmvOnViews : trsvOnViews)(triangle, x, flags);
  };
  return function (
    uplo: Uplo,
    trans: Transpose,
    diag: Diagonal,
    n: number,
    A: Tensor,
    lda: number,
    x: Tensor,
    incx: number,
  ): Operation {
    warnOfExtras(`classic.${name}`, arguments, 8);
    return onVector(name, apply, [uplo, trans, diag, n], [square(name, A, ["n", n], lda), x, incx]);
  };
}

function inBand(name: string, apply: Apply) {
  return function (
    uplo: Uplo,
    trans: Transpose,
    diag: Diagonal,
    n: number,
    k: number,
    A: Tensor,
    lda: number,
    x: Tensor,
    incx: number,
  ): Operation {
    warnOfExtras(`classic.${name}`, arguments, 9);
    return onVector(name, apply, [uplo, trans, diag, n], [band(name, n, k, A, lda), x, incx]);
  };
}

function inPacked(name: string, apply: Apply) {
  return function (
    uplo: Uplo,
    trans: Transpose,
    diag: Diagonal,
    n: number,
    AP: Tensor,
    x: Tensor,
    incx: number,
  ): Operation {
    warnOfExtras(`classic.${name}`, arguments, 7);
    return onVector(name, apply, [uplo, trans, diag, n], [packed(name, n, AP), x, incx]);
  };
}

function onMatrix(name: string, apply: typeof trsmOnViews) {
  return function (
    side: Side,
    uplo: Uplo,
    trans: Transpose,
    diag: Diagonal,
    m: number,
    n: number,
    alpha: Operand,
    A: Tensor,
    lda: number,
    B: Tensor,
    ldb: number,
  ): Operation {
    warnOfExtras(`classic.${name}`, arguments, 11);
    const left = isLeft(name, side);
    const options = storedOptions(name, uplo, trans, diag);
    const out = strictMatrix(name, "B", B, ["m", m], ["n", n], ldb);
    const stored = square(name, A, left ? ["m", m] : ["n", n], lda);
    // B·op(A) is the transpose of op(A)ᵀ·Bᵀ.
    const [triangle, flags] = operated(stored, {
      ...options,
      transpose: options.transpose === left,
    });
    return apply(alpha, triangle, left ? out : out.T, flags);
  };
}

/** x ← op(A)·x, for a triangular n×n matrix. */
export const trmv = /* @__PURE__ */ inFull("trmv");
/** x ← op(A)⁻¹·x, for a triangular n×n matrix. */
export const trsv = /* @__PURE__ */ inFull("trsv");
/** Like `trmv`, for a band with k diagonals beside the main one. */
export const tbmv = /* @__PURE__ */ inBand("tbmv", bandTrmv);
/** Like `trsv`, for a band with k diagonals beside the main one. */
export const tbsv = /* @__PURE__ */ inBand("tbsv", bandTrsv);
/** Like `trmv`, for a triangle whose columns are packed. */
export const tpmv = /* @__PURE__ */ inPacked("tpmv", packedTrmv);
/** Like `trsv`, for a triangle whose columns are packed. */
export const tpsv = /* @__PURE__ */ inPacked("tpsv", packedTrsv);
/** B ← alpha·op(A)·B, or alpha·B·op(A) on side "R", where B is m×n. It works in place, as Netlib's does. */
export const trmm = /* @__PURE__ */ onMatrix("trmm", trmmOnViews);
/** B ← alpha·op(A)⁻¹·B, or alpha·B·op(A)⁻¹ on side "R", where B is m×n. */
export const trsm = /* @__PURE__ */ onMatrix("trsm", trsmOnViews);
