import type { DType, Operations, Tensor } from "@flow/gpu";
import {
  formatShape,
  invalid,
  isRecord,
  isTensor,
  requireInteger,
  requireOneOf,
} from "@flow/gpu/internal";
import { shapeMismatch } from "../checks.js";
import { gemv } from "../level2/gemv.js";
import { isSparseMatrix, type SparseMatrix } from "../sparse/matrix.js";
import { gebsrmv } from "../sparse/products.js";
import { SPARSE_TYPES, type SparseType } from "../sparse/structure.js";
import { type Matrix, requireSquareMatrix } from "./setup/snapshot.js";

/** A square matrix, or anything else that can multiply a vector. */
export type Operator =
  | SparseMatrix
  | Tensor
  | {
      readonly shape: readonly number[];
      readonly dtype: DType;
      /** y ← A·x */
      apply(x: Tensor, y: Tensor): Operations;
    };

export function isMatrix(A: unknown): A is Matrix {
  return isTensor(A) || isSparseMatrix(A);
}

export function canApply(value: unknown): boolean {
  return isRecord(value) && typeof value.apply === "function";
}

/** Checks that A is square, and gives its type. */
export function requireOperator(caller: string, A: Operator): SparseType {
  if (isMatrix(A)) return requireSquareMatrix(caller, A);
  if (!canApply(A)) {
    throw invalid(caller, "A", "a sparse matrix, a tensor or { shape, dtype, apply(x, y) }", A);
  }
  const { shape, dtype } = A;
  requireOneOf(caller, "A.dtype", dtype, SPARSE_TYPES);
  if (!Array.isArray(shape)) throw invalid(caller, "A.shape", "[rows, columns]", shape);
  requireInteger(caller, "A.shape[0]", shape[0], 0);
  if (shape.length === 2 && shape[0] === shape[1]) return dtype;
  throw shapeMismatch(caller, `A is ${formatShape(shape)}, but must be square.`);
}

/** y ← A·x */
export function multiply(A: Operator, x: Tensor, y: Tensor): Operations {
  if (isTensor(A)) return gemv(1, A, x, 0, y);
  return isSparseMatrix(A) ? gebsrmv(1, A, x, 0, y) : applied("A", "x, y", A.apply(x, y));
}

/** What a user's `apply` gave. One that forgets to return, or is async, would be hard to find later. */
export function applied(owner: string, parameters: string, result: Operations): Operations {
  if (Array.isArray(result) || (isRecord(result) && "name" in result)) return result;
  const wanted = "the operations that do the work, not yet run";
  throw invalid(`${owner}.apply(${parameters})`, "its result", wanted, result);
}
