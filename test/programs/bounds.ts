// Values are kept to small integers, on which every type and every order of summing is exact.
import { assign, math } from "@flow/gpu";
import { isComplex } from "../support/numbers.js";

const BOUND = 7;
export const clamp = (value) => Math.max(-BOUND, Math.min(BOUND, value));
export const clamped = (formula) => math.max(-BOUND, math.min(BOUND, formula));

/** Replaces each part of each element of `view` by a formula of it. */
export function assignParts(view, formulaOf) {
  if (!isComplex(view.dtype)) return assign(view, formulaOf(view));
  const [re, im] = [formulaOf(math.re(view)), formulaOf(math.im(view))];
  return assign(view, math.add(math.cast(re, view.dtype), math.mul({ re: 0, im: 1 }, im)));
}

/** Follows an operation with one that brings its output back within bounds. */
export function bounded(out, operation, compute) {
  return {
    operation: [operation, assignParts(out.view, clamped)],
    perform: () => out.set(compute().map((pair) => pair.map(clamp))),
  };
}
