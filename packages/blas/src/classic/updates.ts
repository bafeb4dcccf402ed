// Level 2's updates of a matrix by one or two vectors.
import type { Operand, Operation, Tensor } from "@flow/gpu";
import { checkedScalar, isComplex, warnOfExtras } from "@flow/gpu/internal";
import { requireSameType } from "../checks.js";
import { checkedReal } from "../factors.js";
import { outerUpdate } from "../level2/ger.js";
import { BLAS_TYPES } from "../triangular/checks.js";
import { updateByVectors } from "../triangular/syr.js";
import {
  byName,
  isUpper,
  packed,
  square,
  strictMatrix,
  strictVector,
  type Uplo,
} from "./triangles.js";

function general(name: string, conjY: boolean) {
  return function (
    m: number,
    n: number,
    alpha: Operand,
    x: Tensor,
    incx: number,
    y: Tensor,
    incy: number,
    A: Tensor,
    lda: number,
  ): Operation {
    warnOfExtras(`classic.${name}`, arguments, 9);
    const tensors = [
      strictVector(name, "x", x, ["m", m], incx),
      strictVector(name, "y", y, ["n", n], incy),
      strictMatrix(name, "A", A, ["m", m], ["n", n], lda),
    ];
    return outerUpdate(name, alpha, tensors, { conjY });
  };
}

function symmetric(
  name: string,
  [uplo, n, alpha]: readonly [Uplo, number, Operand],
  pointers: Record<string, readonly [pointer: Tensor, increment: number]>,
  A: Tensor,
): Operation {
  const upper = isUpper(name, uplo);
  const vectors = Object.entries(pointers).map(
    ([label, [pointer, increment]]) =>
      [label, strictVector(name, label, pointer, ["n", n], increment)] as const,
  );
  const dtype = requireSameType(name, { ...Object.fromEntries(vectors), ...byName(A) }, BLAS_TYPES);
  const hermitian = name.startsWith("h") && isComplex(dtype);
  const factor = (hermitian && vectors.length === 1 ? checkedReal : checkedScalar)(
    name,
    "alpha",
    alpha,
    dtype,
  );
  return updateByVectors(
    name,
    factor,
    vectors.map(([, vector]) => vector),
    A,
    { upper, hermitian },
  );
}

function byOne(name: string) {
  return function (
    uplo: Uplo,
    n: number,
    alpha: Operand,
    x: Tensor,
    incx: number,
    A: Tensor,
    lda: number,
  ): Operation {
    warnOfExtras(`classic.${name}`, arguments, 7);
    return symmetric(name, [uplo, n, alpha], { x: [x, incx] }, square(name, A, ["n", n], lda));
  };
}

function byTwo(name: string) {
  return function (
    uplo: Uplo,
    n: number,
    alpha: Operand,
    x: Tensor,
    incx: number,
    y: Tensor,
    incy: number,
    A: Tensor,
    lda: number,
  ): Operation {
    warnOfExtras(`classic.${name}`, arguments, 9);
    return symmetric(
      name,
      [uplo, n, alpha],
      { x: [x, incx], y: [y, incy] },
      square(name, A, ["n", n], lda),
    );
  };
}

function packedByOne(name: string) {
  return function (
    uplo: Uplo,
    n: number,
    alpha: Operand,
    x: Tensor,
    incx: number,
    AP: Tensor,
  ): Operation {
    warnOfExtras(`classic.${name}`, arguments, 6);
    return symmetric(name, [uplo, n, alpha], { x: [x, incx] }, packed(name, n, AP));
  };
}

function packedByTwo(name: string) {
  return function (
    uplo: Uplo,
    n: number,
    alpha: Operand,
    x: Tensor,
    incx: number,
    y: Tensor,
    incy: number,
    AP: Tensor,
  ): Operation {
    warnOfExtras(`classic.${name}`, arguments, 8);
    return symmetric(name, [uplo, n, alpha], { x: [x, incx], y: [y, incy] }, packed(name, n, AP));
  };
}

/** A ← alpha·x·yᵀ + A, where A is m×n. */
export const ger = /* @__PURE__ */ general("ger", false);
/** `ger`, by its name for complex types. */
export const geru = /* @__PURE__ */ general("geru", false);
/** A ← alpha·x·yᴴ + A, where A is m×n. */
export const gerc = /* @__PURE__ */ general("gerc", true);
/** A ← alpha·x·xᵀ + A, on one triangle. */
export const syr = /* @__PURE__ */ byOne("syr");
/** A ← alpha·x·xᴴ + A, on one triangle, for a real alpha. */
export const her = /* @__PURE__ */ byOne("her");
/** A ← alpha·x·yᵀ + alpha·y·xᵀ + A, on one triangle. */
export const syr2 = /* @__PURE__ */ byTwo("syr2");
/** A ← alpha·x·yᴴ + conj(alpha)·y·xᴴ + A, on one triangle. */
export const her2 = /* @__PURE__ */ byTwo("her2");
/** Like `syr`, for a triangle whose columns are packed. */
export const spr = /* @__PURE__ */ packedByOne("spr");
/** Like `her`, packed. */
export const hpr = /* @__PURE__ */ packedByOne("hpr");
/** Like `syr2`, packed. */
export const spr2 = /* @__PURE__ */ packedByTwo("spr2");
/** Like `her2`, packed. */
export const hpr2 = /* @__PURE__ */ packedByTwo("hpr2");
