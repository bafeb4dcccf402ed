// Arithmetic on real or complex elements, written in real operators, so that back ends need no more.
import { apply, constant, isZero, type Parts, type Value } from "../compiler/value.js";
import { abs, add, both, div, isAbove, isBelow, isInfinite, mul, sub, where } from "./real.js";

const largestOf = (parts: Parts): Value => parts.map(abs).reduce((a, b) => apply("max", a, b));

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

interface ScaledSizes {
  /** |re|, and the sum of both parts' squares, after the parts were multiplied by the factor. */
  readonly x: Value;
  readonly squares: Value;
  /** A function of the factor, which is a power of two that keeps the squares in range. */
  readonly ofFactor: (f: (factor: number) => number) => Value;
}

function scaledSizes(parts: Parts): ScaledSizes {
  const number = (value: number): Value => constant(parts[0].type, value);
  const { edge, shift } = rangeOf(parts[0]);
  const largest = largestOf(parts);
  const [isTiny, isHuge] = [isBelow(largest, 2 ** -edge), isAbove(largest, 2 ** edge)];
  const ofFactor: ScaledSizes["ofFactor"] = (f) =>
    where(isHuge, number(f(2 ** -shift)), where(isTiny, number(f(2 ** shift)), number(f(1))));
  const scale = ofFactor((factor) => factor);
  const [x, y] = parts.map((part) => mul(abs(part), scale));
  return { x, squares: add(mul(x, x), mul(y, y)), ofFactor };
}

/** An infinite part makes a size infinite, even beside NaN. */
function unlessInfinite(parts: Parts, finite: Value): Value {
  return parts.map(abs).reduce((rest, size) => where(isInfinite(size), size, rest), finite);
}

export function magnitude(parts: Parts): Value {
  if (parts.length === 1) return abs(parts[0]);
  const { squares, ofFactor } = scaledSizes(parts);
  const unscale = ofFactor((factor) => 1 / factor);
  return unlessInfinite(parts, mul(apply("sqrt", squares), unscale));
}

/** Near |z| = 1, rounding the squares loses the logarithm's digits, so what it lost is put back. */
export function logOfMagnitude(parts: Parts): Value {
  const [zero, half, one] = [0, 0.5, 1].map((value) => constant(parts[0].type, value));
  const { squares, ofFactor } = scaledSizes(parts);
  const [large, small] = [largestOf(parts), apply("min", ...parts.map(abs))];
  const excess = add(mul(sub(large, one), add(large, one)), mul(small, small));
  const isNear = both(isAbove(excess, -0.5), isBelow(excess, 1));
  const lost = where(isNear, div(sub(excess, sub(squares, one)), squares), zero);
  const scaled = mul(half, add(apply("log", squares), lost));
  return unlessInfinite(parts, sub(scaled, ofFactor(Math.log)));
}

/** The principal root, with C's special cases. Its larger part comes first, so nothing cancels. */
export function squareRoot([re, im]: Parts): Parts {
  if (!im) return [apply("sqrt", re)];
  const number = (value: number): Value => constant(re.type, value);
  const { x, squares, ofFactor } = scaledSizes([re, im]);
  const unscale = ofFactor((factor) => 1 / Math.sqrt(factor));
  const [width, height] = [abs(re), abs(im)];
  const finite = mul(apply("sqrt", mul(add(x, apply("sqrt", squares)), number(0.5))), unscale);
  const large = where(isInfinite(width), width, finite);
  const small = where(isZero(large), large, div(height, add(large, large)));
  const isLeft = apply("lt", re, number(0));
  const [across, up] = [where(isLeft, small, large), where(isLeft, large, small)].map((part) =>
    where(isInfinite(height), height, part),
  );
  // Only a division tells −0 from 0.
  const isUnder = apply("lt", where(isZero(im), div(number(1), im), im), number(0));
  return [across, where(isUnder, apply("neg", up), up)];
}
