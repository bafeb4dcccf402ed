// Short names for real operators, and the functions that those give exactly.
import { apply, constant, isZero, type Value } from "../compiler/value.js";
import { isInteger } from "../tensor/dtype.js";

export const add = (a: Value, b: Value): Value => apply("add", a, b);
export const sub = (a: Value, b: Value): Value => apply("sub", a, b);
export const mul = (a: Value, b: Value): Value => apply("mul", a, b);
export const div = (a: Value, b: Value): Value => apply("div", a, b);
export const neg = (a: Value): Value => apply("neg", a);
export const abs = (a: Value): Value => apply("abs", a);
export const where = (flag: Value, a: Value, b: Value): Value => apply("where", flag, a, b);

/** Flags are 0 or 1. */
export const both = (a: Value, b: Value): Value => apply("min", a, b);
export const either = (a: Value, b: Value): Value => apply("max", a, b);

export const isBelow = (a: Value, limit: number): Value => apply("lt", a, constant(a.type, limit));
export const isAbove = (a: Value, limit: number): Value => apply("lt", constant(a.type, limit), a);
export const isInfinite = (size: Value): Value => apply("eq", size, constant(size.type, Infinity));

/** A zero keeps its sign, and NaN stays NaN. */
export function signOf(x: Value): Value {
  const otherwise = x.type === "u32" ? x : where(isBelow(x, 0), constant(x.type, -1), x);
  return where(isAbove(x, 0), constant(x.type, 1), otherwise);
}

export function floorOf(x: Value): Value {
  return isInteger(x.type) ? x : apply("floor", x);
}

export function ceilingOf(x: Value): Value {
  return isInteger(x.type) ? x : neg(floorOf(neg(x)));
}

/** From `whole` on, floats have no fraction, so adding it rounds as all arithmetic does: ties to even. */
export function nearestTo(x: Value): Value {
  if (isInteger(x.type)) return x;
  const whole = constant(x.type, x.type === "f64" ? 2 ** 52 : 2 ** 23);
  const size = abs(x);
  const rounded = where(apply("lt", size, whole), sub(add(size, whole), whole), size);
  return where(isAbove(x, 0), rounded, where(isBelow(x, 0), neg(rounded), x));
}

/** The remainder with the sign of `b`. */
export function modulo(a: Value, b: Value): Value {
  const zero = constant(a.type, 0);
  const left = isInteger(a.type)
    ? where(isZero(b), zero, sub(a, mul(div(a, b), b)))
    : apply("rem", a, b);
  if (a.type === "u32") return left;
  const isDown = isBelow(b, 0);
  const moved = where(apply("eq", isBelow(left, 0), isDown), left, add(left, b));
  return isInteger(a.type)
    ? where(isZero(left), zero, moved)
    : where(isZero(left), where(isDown, neg(zero), zero), moved);
}
