// Arithmetic on real or complex elements, written in real operators, so that back ends need no more.
import { apply, constant, isZero, type Parts, type Value } from "../compiler/value.js";

const add = (a: Value, b: Value): Value => apply("add", a, b);
const sub = (a: Value, b: Value): Value => apply("sub", a, b);
const mul = (a: Value, b: Value): Value => apply("mul", a, b);
const div = (a: Value, b: Value): Value => apply("div", a, b);
const abs = (a: Value): Value => apply("abs", a);
const where = (condition: Value, a: Value, b: Value): Value => apply("where", condition, a, b);
const largestOf = (parts: Parts): Value => parts.map(abs).reduce((a, b) => apply("max", a, b));
const isInfinite = (size: Value): Value => apply("eq", size, constant(size.type, Infinity));

export function asComplex([re, im = constant(re.type, 0)]: Parts): Parts {
  return [re, im];
}

/** Applies `combine` to the real parts, and to the imaginary ones if either operand has one. */
export function partwise(a: Parts, b: Parts, combine: (a: Value, b: Value) => Value): Parts {
  const [left, right] = a.length === b.length ? [a, b] : [asComplex(a), asComplex(b)];
  return left.map((part, index) => combine(part, right[index]));
}

export function product(x: Parts, y: Parts): Parts {
  if (x.length === 1) return y.map((part) => mul(x[0], part));
  if (y.length === 1) return x.map((part) => mul(part, y[0]));
  const [[a, b], [c, d]] = [x, y];
  return [sub(mul(a, c), mul(b, d)), add(mul(a, d), mul(b, c))];
}

/** For each type: sizes beyond 2^±edge are brought back by 2^∓shift, and 2^top cannot be doubled. */
function rangeOf({ type }: Value): { edge: number; shift: number; top: number } {
  return type === "f64" ? { edge: 400, shift: 600, top: 1023 } : { edge: 40, shift: 90, top: 127 };
}

/**
 * Gives powers of the factor that takes `parts` from either end of the range, where their products
 * would underflow or their sum overflow. It shrinks by little, so that a small part keeps its digits.
 */
function leewayFor(parts: Parts): (power: number) => Value {
  const largest = largestOf(parts);
  const number = (value: number): Value => constant(largest.type, value);
  const { edge, shift, top } = rangeOf(largest);
  const isTiny = apply("lt", largest, number(2 ** -edge));
  const isHuge = apply("le", number(2 ** top), largest);
  return (power) =>
    where(isHuge, number(4 ** -power), where(isTiny, number(2 ** (shift * power)), number(1)));
}

/** Smith's method: dividing by the larger part first avoids overflow in c² + d². */
export function quotient(x: Parts, y: Parts): Parts {
  if (y.length === 1) return x.map((part) => div(part, y[0]));
  const [scaleX, scaleY] = [leewayFor(x), leewayFor(y)];
  const [a, b] = product([scaleX(1)], asComplex(x));
  const [c, d] = product([scaleY(1)], y);
  const realLeads = apply("le", abs(d), abs(c));
  const [large, small] = [where(realLeads, c, d), where(realLeads, d, c)];
  const [p, q] = [where(realLeads, a, b), where(realLeads, b, a)];
  const ratio = where(isZero(small), small, div(small, large));
  const scale = add(large, mul(small, ratio));
  const im = div(sub(q, mul(p, ratio)), scale);
  const scaled = [div(add(p, mul(q, ratio)), scale), where(realLeads, im, apply("neg", im))];
  // The factor that undoes both may itself be out of range, so its root is applied twice.
  const root = mul(scaleX(-0.5), scaleY(0.5));
  return scaled.map((part) => mul(mul(part, root), root));
}

/**
 * |re| and the magnitude, both times a power of two that keeps the squares in range and adds no
 * rounding. `scaleTo` gives that factor to a power.
 */
function scaledSizes(parts: Parts): { x: Value; length: Value; scaleTo: (power: number) => Value } {
  const number = (value: number): Value => constant(parts[0].type, value);
  const { edge, shift } = rangeOf(parts[0]);
  const largest = largestOf(parts);
  const isTiny = apply("lt", largest, number(2 ** -edge));
  const isHuge = apply("lt", number(2 ** edge), largest);
  function scaleTo(power: number): Value {
    const factor = 2 ** (shift * power);
    return where(isHuge, number(1 / factor), where(isTiny, number(factor), number(1)));
  }
  const scale = scaleTo(1);
  const [x, y] = parts.map((part) => mul(abs(part), scale));
  return { x, length: apply("sqrt", add(mul(x, x), mul(y, y))), scaleTo };
}

export function magnitude(parts: Parts): Value {
  const [a, b] = parts.map(abs);
  if (!b) return a;
  const { length, scaleTo } = scaledSizes(parts);
  return where(isInfinite(a), a, where(isInfinite(b), b, mul(length, scaleTo(-1))));
}

/** The principal root, with C's special cases. Its larger part comes first, so nothing cancels. */
export function squareRoot([re, im]: Parts): Parts {
  if (!im) return [apply("sqrt", re)];
  const number = (value: number): Value => constant(re.type, value);
  const { x, length, scaleTo } = scaledSizes([re, im]);
  const [width, height] = [abs(re), abs(im)];
  const finite = mul(apply("sqrt", mul(add(x, length), number(0.5))), scaleTo(-0.5));
  const large = where(isInfinite(width), width, finite);
  const small = where(isZero(large), large, div(height, add(large, large)));
  const isLeft = apply("lt", re, number(0));
  const [across, up] = [where(isLeft, small, large), where(isLeft, large, small)].map((part) =>
    where(isInfinite(height), height, part),
  );
  // Only a division tells −0 from 0.
  const isBelow = apply("lt", where(isZero(im), div(number(1), im), im), number(0));
  return [across, where(isBelow, apply("neg", up), up)];
}
