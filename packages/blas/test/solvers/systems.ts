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

/** A band that wraps around. It is well conditioned, but would not be without its corners. */
export function periodic(size) {
  const band = [0.8, -0.9, 1, 0.7].map((value, k) => [k - 2, value]);
  const rowOf = (i) => band.map(([offset, value]) => [i, (i + offset + size) % size, [value, 0]]);
  return { size, entries: Array.from({ length: size }, (_, i) => rowOf(i)).flat() };
}

/** Multiple shooting on two equations, one of which grows (Wright, 1993). It is well conditioned. */
export function shooting(size) {
  const [own, other] = [Math.cosh(0.3), Math.sinh(0.3)].map((each) => -each * Math.exp(-0.05));
  const rowOf = (i) => [
    [i, i, [1, 0]],
    ...(i < 2
      ? [[i, size - 2 + i, [1, 0]]]
      : [
          [i, i - 2, [own, 0]],
          [i, (i - 2) ^ 1, [other, 0]],
        ]),
  ];
  return { size, entries: Array.from({ length: size }, (_, i) => rowOf(i)).flat() };
}

export const ones = (size) => Array.from({ length: size }, () => [1, 0]);

export function vectorOf(elements, dtype = "f64") {
  const numbers = elements.flatMap((element) => element.slice(0, isComplex(dtype) ? 2 : 1));
  return tensor(Float64Array.from(numbers), { dtype });
}
