// The arguments that `solve` and the methods share.
import type { Tensor } from "@flow/gpu";
import {
  copyAdvice,
  invalid,
  isComplex,
  realTypeOf,
  requireInteger,
  requireTensor,
  typeMismatch,
} from "@flow/gpu/internal";
import type { SparseType } from "../sparse/structure.js";

/** Iterations are counted in an i32. */
const MOST_ITERATIONS = 2 ** 31 - 1;

export function checkedTolerance(caller: string, dtype: SparseType, tolerance: unknown): number {
  if (tolerance === undefined) return realTypeOf(dtype) === "f32" ? 1e-5 : 1e-8;
  if (typeof tolerance === "number" && tolerance >= 0 && tolerance < 1) return tolerance;
  throw invalid(caller, "tolerance", "a number from 0 up to 1, such as 1e-6", tolerance);
}

export function checkedMaxIterations(caller: string, size: number, given: unknown): number {
  if (given === Infinity) return MOST_ITERATIONS;
  if (given !== undefined) requireInteger(caller, "maxIterations", given, 0);
  return Math.min(given ?? 10 * size, MOST_ITERATIONS);
}

export function requireTypeOfA(caller: string, dtype: SparseType, name: string, v: Tensor): void {
  requireTensor(caller, name, v);
  if (v.dtype === dtype) return;
  // Rounding the vector to A's type would throw away what it was given in its own type for.
  const isWider =
    isComplex(v.dtype) === isComplex(dtype) ? realTypeOf(v.dtype) === "f64" : isComplex(v.dtype);
  const fix = isWider
    ? `Make A with { dtype: "${v.dtype}" }, or convert a sparse one by await A.astype("${v.dtype}").`
    : `${copyAdvice(name, v.dtype, dtype)}${name === "x" ? " The answer is then in the copy." : ""}`;
  throw typeMismatch(
    caller,
    `A is ${dtype} but ${name} is ${v.dtype}; they must have one type. ${fix}`,
  );
}
