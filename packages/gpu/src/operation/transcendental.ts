// exp, log, pow, sin, cos and tanh of real or complex elements. Complex ones are written in real
// functions, with the branch cuts and special cases of C's Annex G.
import { apply, constant, isZero, type Parts, type Value } from "../compiler/value.js";
import { asComplex, logOfMagnitude, product } from "./complex.js";
import {
  abs,
  add,
  both,
  div,
  either,
  isAbove,
  isBelow,
  isInfinite,
  mul,
  neg,
  signOf,
  sub,
  where,
} from "./real.js";

const isNotFinite = (x: Value): Value => isZero(isBelow(abs(x), Infinity));

/**
 * e^x = e^rest · factor. e^x may overflow where its product with a sine or cosine does not, so
 * `scale` multiplies that by the factor first, in two steps.
 */
function withinRange(x: Value): { rest: Value; isFar: Value; scale: (value: Value) => Value } {
  const number = (value: number): Value => constant(x.type, value);
  const step = x.type === "f64" ? 709 : 88;
  const [once, twice] = [isAbove(x, step), isAbove(x, 2 * step)];
  const factors = [once, twice].map((flag) => where(flag, number(Math.exp(step)), number(1)));
  return {
    rest: sub(x, where(twice, number(2 * step), where(once, number(step), number(0)))),
    isFar: once,
    scale: (value) => factors.reduce((scaled, factor) => mul(scaled, factor), value),
  };
}

export function exponential([x, y]: Parts): Parts {
  if (!y) return [apply("exp", x)];
  const { rest, scale } = withinRange(x);
  const size = apply("exp", rest);
  // At an angle that is unknown, a size of 0 or infinity is still that.
  const isLost = both(isInfinite(abs(x)), isNotFinite(y));
  const [re, im] = [apply("cos", y), apply("sin", y)].map((part) => mul(scale(part), size));
  return [
    where(isLost, size, re),
    where(isZero(y), y, where(both(isLost, isBelow(x, 0)), size, im)),
  ];
}

export function logarithm([x, y]: Parts): Parts {
  return y ? [logOfMagnitude([x, y]), apply("atan2", y, x)] : [apply("log", x)];
}

/** Anything to the power of 0 is 1, as for real numbers. */
export function power(base: Parts, exponent: Parts): Parts {
  if (base.length === 1 && exponent.length === 1) return [apply("pow", base[0], exponent[0])];
  const isOne = exponent.map((part) => isZero(part)).reduce((a, b) => both(a, b));
  return exponential(product(exponent, logarithm(asComplex(base)))).map((part, index) =>
    where(isOne, constant(part.type, index === 0 ? 1 : 0), part),
  );
}

/** sinh and cosh of a size, from expm1, which keeps the digits of a small sinh. */
function hyperbolic(size: Value): { sinh: Value; cosh: Value } {
  const [half, one] = [constant(size.type, 0.5), constant(size.type, 1)];
  const excess = apply("expm1", size);
  const shortfall = where(isInfinite(excess), one, div(excess, add(excess, one)));
  const sinh = mul(half, add(excess, shortfall));
  return { sinh, cosh: add(sinh, sub(one, shortfall)) };
}

/** Multiplies by sinh y or by cosh y, and overflows only if the product does. */
function hyperbolicFactors(y: Value): Record<"sinh" | "cosh", (value: Value) => Value> {
  const { rest, isFar, scale } = withinRange(abs(y));
  const { sinh, cosh } = hyperbolic(rest);
  const far = mul(constant(y.type, 0.5), add(sinh, cosh));
  return {
    sinh: (value) => mul(scale(mul(value, signOf(y))), where(isFar, far, sinh)),
    cosh: (value) => mul(scale(value), where(isFar, far, cosh)),
  };
}

/** sin x · cosh y + i · cos x · sinh y */
export function sine([x, y]: Parts): Parts {
  if (!y) return [apply("sin", x)];
  const times = hyperbolicFactors(y);
  const ignoresX = both(isNotFinite(x), either(isZero(y), isInfinite(abs(y))));
  return [
    where(isZero(x), x, times.cosh(apply("sin", x))),
    where(ignoresX, y, times.sinh(apply("cos", x))),
  ];
}

/** cos x · cosh y − i · sin x · sinh y */
export function cosine([x, y]: Parts): Parts {
  if (!y) return [apply("cos", x)];
  const times = hyperbolicFactors(y);
  const isLost = isNotFinite(x);
  const onAxis = where(isBelow(y, 0), neg(x), x);
  const im = where(both(isZero(x), isZero(isZero(y))), onAxis, times.sinh(apply("sin", x)));
  return [
    where(both(isLost, isInfinite(abs(y))), abs(y), times.cosh(apply("cos", x))),
    neg(where(both(isLost, isZero(y)), y, im)),
  ];
}

/** (sinh x · cosh x + i · sin y · cos y) / (sinh² x + cos² y), in which nothing cancels. */
export function hyperbolicTangent([x, y]: Parts): Parts {
  if (!y) return [apply("tanh", x)];
  const [zero, one] = [constant(x.type, 0), constant(x.type, 1)];
  const { sinh, cosh } = hyperbolic(abs(x));
  const cos = apply("cos", y);
  const divisor = add(mul(sinh, sinh), mul(cos, cos));
  // There the real part rounds to 1, and the divisor to cosh², which may overflow.
  const isFar = both(isAbove(abs(x), 20), isZero(isNotFinite(y)));
  const isLost = both(isInfinite(abs(x)), isNotFinite(y));
  const size = where(either(isFar, isLost), one, div(mul(sinh, cosh), divisor));
  const turn = mul(apply("sin", y), cos);
  const im = div(div(turn, where(isFar, cosh, divisor)), where(isFar, cosh, one));
  return [
    where(isZero(x), x, where(isBelow(x, 0), neg(size), size)),
    where(isZero(y), y, where(isLost, zero, im)),
  ];
}
