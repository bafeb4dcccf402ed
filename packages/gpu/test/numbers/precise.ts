// Functions in 40 decimal digits, against which those of f64 are measured.
import { Decimal } from "decimal.js";
import { formats } from "./cases.js";

export const Precise = Decimal.clone({ precision: 40 });

/** A finite number's own value. Decimal would take the shortest text that rounds to it. */
export function precise(x) {
  const [, sign, whole, fraction = ""] = /(-?)(\w+)\.?(\w*)/.exec(x.toString(16));
  const digits = BigInt(`0x${whole}${fraction}`) * 625n ** BigInt(fraction.length);
  return new Precise(`${sign}${digits}e-${4 * fraction.length}`);
}

/** Below this, two terms of a series give more digits than the subtraction or addition of 1 leaves. */
const TINY = 1e-14;

const expm1 = (x) => (x.abs().lt(TINY) ? x.plus(x.times(x).div(2)) : x.exp().minus(1));
const tanhOf = (grown) => grown.div(grown.plus(2));

/** Its own takes for ever on an exact operand of hundreds of digits. */
function sine(x, quarters) {
  const Long = Decimal.clone({ precision: 80 + Math.max(0, x.e) });
  const quarter = (sine.quarter ??= Decimal.clone({ precision: 400 }).acos(0));
  const steps = Long.div(x, quarter).round();
  const rest = new Precise(Long.sub(x, Long.mul(steps, quarter)).toSD(40));
  const quadrant = (steps.mod(4).toNumber() + quarters + 4) % 4;
  return (quadrant % 2 ? rest.cos() : rest.sin()).times(quadrant < 2 ? 1 : -1);
}

export const PRECISE = {
  exp: (x) => x.exp(),
  expm1,
  log: (x) => x.toSD(60).ln(),
  log1p: (x) => (x.abs().lt(TINY) ? x.minus(x.times(x).div(2)) : x.plus(1).ln()),
  tanh: (x) => tanhOf(expm1(x.clamp(-50, 50).times(2))),
  sin: (x) => sine(x, 0),
  cos: (x) => sine(x, 1),
  atan2: (y, x) => Precise.atan2(y.toSD(40), x.toSD(40)),
  pow: (x, y) =>
    PRECISE.log(x.abs())
      .times(y)
      .exp()
      .times(x.isNeg() && !y.mod(2).isZero() ? -1 : 1),
};

/** How far `actual` is from `exact`, in units of the last place of `size`. */
export function ulpsBetween(type, actual, exact, size = exact.toNumber()) {
  const { fraction, lowest, highest } = formats[type];
  if (!Number.isFinite(actual)) return Infinity;
  const exponent = Math.min(Math.max(Math.floor(Math.log2(Math.abs(size))), lowest), highest);
  return precise(actual)
    .minus(exact)
    .abs()
    .div(Precise.pow(2, exponent - fraction))
    .toNumber();
}
