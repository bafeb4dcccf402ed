// Decimal digits to the nearest double, without making a string for `Number`, which would take
// most of the reader's time. The product is formed to about 100 bits, as a sum of two doubles.

/** This many digits always make an exact double. */
export const EXACT_DIGITS = 15;

const EXACT_POWERS = /* @__PURE__ */ Array.from({ length: 23 }, (_, n) => Number(`1e${n}`));

/** With 30 digits and no greater exponent, no step below overflows or underflows. */
const LARGEST_EXPONENT = 250;

/** Well above the product's relative error, and that of the digits dropped after the 30th. */
const DOUBT = 2 ** -90;

let powerPairs: Float64Array | undefined;

/** 10ⁿ as a double and what that leaves over, for every n in range. */
function tabulatePowers(): Float64Array {
  const pairs = new Float64Array(2 * (2 * LARGEST_EXPONENT + 1));
  for (let n = -LARGEST_EXPONENT; n <= LARGEST_EXPONENT; n++) {
    const magnitude = 10n ** BigInt(Math.abs(n));
    const shift = n < 0 ? magnitude.toString(2).length + 128 : 0;
    const scaled = n < 0 ? (1n << BigInt(shift)) / magnitude : magnitude;
    const high = Number(scaled);
    const low = Number(scaled - BigInt(high));
    const scale = Number(1n << BigInt(shift));
    pairs.set([high / scale, low / scale], 2 * (n + LARGEST_EXPONENT));
  }
  return pairs;
}

function upperHalf(x: number): number {
  const spread = x * (2 ** 27 + 1);
  return spread - (spread - x);
}

/** Exactly what rounding took from `product`, which is a·b (Dekker's method). */
function productError(a: number, b: number, product: number): number {
  const aHigh = upperHalf(a);
  const bHigh = upperHalf(b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - product + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

/**
 * The double nearest to the digits of `head`, then the `tailDigits` of `tail`, times 10^exponent.
 * NaN if that is out of range here, or too close to a tie to tell.
 */
export function nearestDouble(
  head: number,
  tail: number,
  tailDigits: number,
  exponent: number,
): number {
  if (tailDigits === 0 && Math.abs(exponent) < EXACT_POWERS.length) {
    return exponent < 0 ? head / EXACT_POWERS[-exponent] : head * EXACT_POWERS[exponent];
  }
  if (Math.abs(exponent) > LARGEST_EXPONENT) return NaN;

  const shifted = head * EXACT_POWERS[tailDigits];
  const rest = productError(head, EXACT_POWERS[tailDigits], shifted) + tail;
  const digitsHigh = shifted + rest;
  const digitsLow = rest - (digitsHigh - shifted);

  powerPairs ??= tabulatePowers();
  const powerHigh = powerPairs[2 * (exponent + LARGEST_EXPONENT)];
  const powerLow = powerPairs[2 * (exponent + LARGEST_EXPONENT) + 1];
  const high = digitsHigh * powerHigh;
  const low =
    productError(digitsHigh, powerHigh, high) + (digitsHigh * powerLow + digitsLow * powerHigh);

  const least = high + (low - high * DOUBT);
  return least === high + (low + high * DOUBT) ? least : NaN;
}
