// Arithmetic that carries a bound on its error. A ball is [re, im, radius]. With a radius of 0 the
// device must give those very bits, and with an infinite one it may give anything.
import { isComplex, realTypeOf, ROUNDOFF } from "../../support/numbers.js";

export const ANYTHING = [NaN, NaN, Infinity];
export const [ZERO, ONE] = [0, 1].map((value) => [value, 0, 0]);

/** The smallest normal number, below which a GPU may flush, and a size that is safe from overflow. */
const RANGES = {
  f16: [2 ** -14, 2 ** 14],
  f32: [2 ** -126, 2 ** 124],
  f64: [2 ** -1022, 2 ** 1020],
};

export const range = (length) => [...Array(length).keys()];
export const isFinite = ([re, im]) => Number.isFinite(re) && Number.isFinite(im);
export const magnitude = ([re, im]) => Math.abs(re) + Math.abs(im);
const negated = ([re, im, radius]) => [-re, -im, radius];
export const realPart = (x) => (x === ANYTHING ? x : [x[0], 0, x[2]]);

export function ballsOf(dtype) {
  const complex = isComplex(dtype);
  const [tiny, huge] = RANGES[realTypeOf(dtype)];
  // The model rounds too, and a complex product rounds more than once.
  const unit = (complex ? 4 : 2) * ROUNDOFF[dtype];
  const doubtOf = (x) => x[2] + (magnitude(x) < tiny && magnitude(x) > 0 ? tiny : 0);
  const mayVanish = (x) => doubtOf(x) > 0 && magnitude(x) <= 2 * doubtOf(x);
  const rounded = (re, im, size, error) =>
    size < huge && error < huge ? [re, complex ? im : 0, error + unit * size + tiny] : ANYTHING;

  /** An infinity or NaN went in, so the result is what it is, unless an operand is in doubt. */
  const special = (re, im, operands) =>
    operands.some((x) => x === ANYTHING || mayVanish(x)) ? ANYTHING : [re, complex ? im : 0, tiny];

  function times(x, y) {
    const re = complex ? x[0] * y[0] - x[1] * y[1] : x[0] * y[0];
    const im = x[0] * y[1] + x[1] * y[0];
    if (!isFinite(x) || !isFinite(y)) return special(re, im, [x, y]);
    const [a, b, da, db] = [magnitude(x), magnitude(y), doubtOf(x), doubtOf(y)];
    return rounded(re, im, a * b, a * db + b * da + da * db);
  }

  /** In any order. */
  function sum(terms) {
    let [re, im, size, error] = [0, 0, 0, 0];
    for (const term of terms) {
      re += term[0];
      im += term[1];
      error += doubtOf(term);
      if (isFinite(term)) size += magnitude(term);
    }
    return rounded(re, im, size, error + terms.length * unit * size);
  }

  function over(x, y) {
    if (mayVanish(y) || y === ANYTHING) return ANYTHING;
    if (!isFinite(y) || magnitude(y) === 0) {
      return complex ? ANYTHING : special(x[0] / y[0], 0, [x]);
    }
    const size = Math.hypot(y[0], y[1]);
    const error = (4 * (doubtOf(y) / size + unit)) / size;
    return times(x, rounded(y[0] / size / size, -y[1] / size / size, 1 / size, error));
  }

  return {
    unit,
    tiny,
    times,
    sum,
    over,
    minus: (x, y) => sum([x, y === ANYTHING ? y : negated(y)]),
    conj: (x, wanted = true) => (complex && wanted && x !== ANYTHING ? [x[0], -x[1], x[2]] : x),
    /** The sum of the products of the pairs that `pairAt` gives. */
    dot: (length, pairAt) => sum(range(length).map((k) => times(...(pairAt(k) as [0, 0])))),
    /** A function's value at an exact argument, to within so many roundings. */
    near: ([re, im], argument, roundings) => {
      if (mayVanish(argument)) return ANYTHING;
      if (!isFinite([re, im])) return complex ? ANYTHING : [re, 0, tiny];
      return rounded(re, im, magnitude([re, im]), roundings * unit * magnitude([re, im]));
    },
    /** Whether a power of a matrix's norm is clear of overflow, and its errors of underflow. */
    isModerate: (norm, power = 1) =>
      norm === 0 || (norm ** power > 2 ** 8 * (tiny / unit) && norm ** power < huge / 2 ** 8),

    /** Complex arithmetic may turn an infinity into NaN, and move either between the parts. */
    contains(ball, [re, im]) {
      if (ball[2] === Infinity) return true;
      if (ball[2] === 0) return Object.is(re, ball[0]) && Object.is(im, ball[1]);
      if (!isFinite(ball)) return complex ? !isFinite([re, im]) : Object.is(re, ball[0]);
      return Math.abs(re - ball[0]) <= ball[2] && Math.abs(im - ball[1]) <= ball[2];
    },
  };
}
