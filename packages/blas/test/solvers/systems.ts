// More matrices and vectors, in the form of problems.ts.
import { tensor } from "@flow/gpu";
import { isComplex, plus } from "../../../../test/support/numbers.js";
import { mapped, poisson } from "./problems.js";

/** Rows of (−1, 2, −1), with `ends` as the first and the last diagonal entry. */
export function chain(size, ends) {
  const isEnd = (i, j) => i === j && (i === 0 || i === size - 1);
  return mapped(poisson([size]), (value, i, j) => (isEnd(i, j) ? [ends, 0] : value));
}

export const shifted = (problem, shift) =>
  mapped(problem, (value, i, j) => (i === j ? plus(value, [shift, 0]) : value));

/** With a flow along the first axis, which makes it unsymmetric. */
export const drifting = (problem, speed) =>
  mapped(problem, (value, i, j) =>
    Math.abs(i - j) === 1 ? plus(value, [speed * (j - i), 0]) : value,
  );

export const ones = (size) => Array.from({ length: size }, () => [1, 0]);

export function vectorOf(elements, dtype = "f64") {
  const numbers = elements.flatMap((element) => element.slice(0, isComplex(dtype) ? 2 : 1));
  return tensor(Float64Array.from(numbers), { dtype });
}
