// From BLAS's letters and storage schemes to triangles. Unlike gemv and gemm, the routines that use
// these are as strict as reference BLAS: no increment and no leading dimension may be 0.
import type { Tensor } from "@flow/gpu";
import { invalid, requireInteger, requireOneOf } from "@flow/gpu/internal";
import { requireSizes } from "../checks.js";
import type { StoredOptions } from "../triangular/banded.js";
import { elements, matrix, requireTranspose, type Size, type Transpose, vector } from "./views.js";

/** The triangle that is stored: "U" for the upper, "L" for the lower. */
export type Uplo = "U" | "L";
/** "U" takes the diagonal to be all ones, and "N" reads it. */
export type Diagonal = "N" | "U";
/** Where the symmetric or triangular matrix stands in a product: "L" for left, "R" for right. */
export type Side = "L" | "R";

export function isUpper(caller: string, uplo: Uplo): boolean {
  requireOneOf(caller, "uplo", uplo, ["U", "L"]);
  return uplo === "U";
}

export function isLeft(caller: string, side: Side): boolean {
  requireOneOf(caller, "side", side, ["L", "R"]);
  return side === "L";
}

export function storedOptions(
  caller: string,
  uplo: Uplo,
  trans: Transpose,
  diag: Diagonal,
): StoredOptions {
  const upper = isUpper(caller, uplo);
  requireTranspose(caller, "trans", trans);
  requireOneOf(caller, "diag", diag, ["N", "U"]);
  return { upper, transpose: trans !== "N", conjA: trans === "C", unit: diag === "U" };
}

export const strictVector: typeof vector = (caller, name, pointer, length, increment) => {
  if (increment === 0) throw invalid(caller, `inc${name}`, "an integer other than 0", increment);
  return vector(caller, name, pointer, length, increment);
};

export const strictMatrix: typeof matrix = (caller, name, pointer, rows, columns, leading) => {
  requireSizes(caller, Object.fromEntries([rows, columns]));
  const view = matrix(caller, name, pointer, rows, columns, leading);
  requireInteger(caller, `ld${name.toLowerCase()}`, leading, 1);
  return view;
};

export function square(caller: string, A: Tensor, order: Size, lda: number): Tensor {
  return strictMatrix(caller, "A", A, order, order, lda);
}

export function band(caller: string, n: number, k: number, A: Tensor, lda: number): Tensor {
  requireSizes(caller, { n, k });
  return strictMatrix(caller, "A", A, ["k + 1", k + 1], ["n", n], lda);
}

export function packed(caller: string, n: number, AP: Tensor): Tensor {
  requireSizes(caller, { n });
  return elements(caller, "AP", AP, (n * (n + 1)) / 2, `the packed columns for n = ${n}`);
}

/** A stored matrix under the name of its argument, for errors. */
export function byName(A: Tensor): Record<string, Tensor> {
  return A.shape.length === 1 ? { AP: A } : { A };
}
