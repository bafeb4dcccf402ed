// Seeded operands that crowd round the places where arithmetic goes wrong.

import { assert } from "chai";
import { apply, arrayOf } from "./shader.js";

export function seeded(seed) {
  let state = seed;
  const word = () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return (bits ^ (bits >>> 16)) >>> 0;
  };
  return {
    word,
    between: (low, high) => low + (word() % (high - low + 1)),
    uniform: (low, high) => low + ((high - low) * (word() + word() / 2 ** 32)) / 2 ** 32,
    pick: (choices) => choices[word() % choices.length],
    sign: () => (word() & 1 ? -1 : 1),
  };
}

export const formats = {
  f32: { fraction: 23, lowest: -126, highest: 127 },
  f64: { fraction: 52, lowest: -1022, highest: 1023 },
};

/** Both signs of zero, infinity, NaN, the ends of each range, and a few ordinary numbers. */
export function landmarks(type) {
  const { fraction, lowest, highest } = formats[type];
  const step = 2 ** -fraction;
  const ends = [step * 2 ** lowest, (1 - step) * 2 ** lowest, 2 ** lowest, 2 ** highest];
  const ordinary = [0.5, 1 - step / 2, 1, 1 + step, 1.5, 2, 3, 6, 25, 100];
  const sizes = [0, ...ends, (2 - step) * 2 ** highest, ...ordinary, Infinity, NaN];
  return sizes.flatMap((size) => [size, -size]);
}

/** In [1, 2): random bits, or few bits, or long runs of them, which make ties and far carries. */
function significand(random, fraction) {
  const bit = () => 2 ** -random.between(1, fraction);
  const cut = (scale) => Math.floor(random.uniform(1, 2) * scale) / scale;
  const kind = random.between(0, 5);
  if (kind === 0) return 1 + bit() / 2 + bit() / 2;
  if (kind === 1) return 2 - bit();
  return cut(2 ** (kind === 2 ? random.between(0, fraction) : fraction));
}

function floatNear(random, type, exponent) {
  return random.sign() * significand(random, formats[type].fraction) * 2 ** exponent;
}

function anyFloat(random, type) {
  const { fraction, lowest, highest } = formats[type];
  const [low, high] = random.pick([
    [lowest - fraction, highest],
    [lowest - fraction, lowest + 3],
    [highest - 3, highest],
    [-35, 35],
    [-3, 3],
  ]);
  return floatNear(random, type, random.between(low, high));
}

/** A second operand: unrelated, overlapping, cancelling, or taking `a` to an end of the range. */
function partner(random, type, a) {
  const { fraction, lowest, highest } = formats[type];
  const exponent = Math.floor(Math.log2(Math.abs(a)));
  const end = random.pick([highest, lowest, lowest - random.between(0, fraction + 2)]);
  switch (random.between(0, 5)) {
    case 0:
      return floatNear(random, type, exponent + random.between(-fraction - 14, fraction + 14));
    case 1:
      return floatNear(random, type, exponent + random.between(-2, 2));
    case 2:
      return random.sign() * a * (1 + floatNear(random, type, -random.between(1, fraction + 3)));
    case 3:
      return floatNear(random, type, random.sign() * (end - exponent) + random.between(-1, 1));
    default:
      return random.between(0, 9) ? anyFloat(random, type) : random.pick(landmarks(type));
  }
}

function anyInteger(random) {
  const near = 2 ** random.between(0, 32) + random.between(-2, 2);
  return (
    random.sign() * random.pick([near, random.word(), random.word() >>> random.between(0, 31)])
  );
}

/** Makes the NaNs in `array` differ in sign and payload. */
function varyNaNs(array, random) {
  const words = new Uint32Array(array.buffer);
  const wide = array instanceof Float64Array;
  array.forEach((value, at) => {
    if (!Number.isNaN(value)) return;
    const payload = random.pick([1, random.word() | 1]);
    const sign = random.word() & 0x80000000;
    if (wide) words.set([payload, sign | 0x7ff00000 | random.pick([0, 1 << 19, 0xfffff])], 2 * at);
    else words[at] = sign | 0x7f800000 | payload;
  });
  return array;
}

/** Two arrays of operands: every pair of landmarks, then `count` seeded pairs. */
export function operandPairs(type, count, seed) {
  const random = seeded(seed);
  const float = type in formats;
  const marks = float ? landmarks(type) : [0, 1, -1, 2, 7, -7, 2 ** 31 - 1, 2 ** 31];
  const a = marks.flatMap((mark) => marks.map(() => mark));
  const b = marks.flatMap(() => marks);
  for (let made = 0; made < count; made++) {
    const first = float ? anyFloat(random, type) : anyInteger(random);
    a.push(first);
    b.push(float ? partner(random, type, first) : anyInteger(random));
  }
  return [a, b].map((values) => varyNaNs(arrayOf[type].from(values), random));
}

/** Subnormal f32 become zeros, as in a GPU's arithmetic. */
export function flush(x) {
  return Math.abs(x) < 2 ** -126 ? Math.trunc(x) : x;
}

function show(x) {
  return Object.is(x, -0) ? "-0" : String(x);
}

/** `accepts(actual, expected)` holds for every element; by default they are the same number. */
export function assertEach(name, operands, results, reference, accepts = Object.is) {
  assert.lengthOf(results, operands[0].length);
  results.forEach((actual, at) => {
    const inputs = operands.map((operand) => operand[at]);
    const expected = reference(...inputs);
    if (accepts(actual, expected)) return;
    assert.fail(
      `${name}(${inputs.map(show).join(", ")}) is ${show(expected)}, not ${show(actual)}`,
    );
  });
}

export async function assertOperator(operator, operands, reference, accepts) {
  assertEach(operator, operands, await apply(operator, operands), reference, accepts);
}

/** Zeros, infinities and NaN are exact; other f32 results are within so many units in the last place. */
export function withinUlps(limit) {
  return (actual, exact) => {
    const rounded = Math.fround(exact);
    if (Object.is(actual, rounded) || Object.is(actual, flush(rounded))) return true;
    if (exact === 0 || !Number.isFinite(exact)) return false;
    const exponent = Math.min(Math.max(Math.floor(Math.log2(Math.abs(exact))), -126), 127);
    // The ends of the range stand for what lies just beyond them.
    const size = Math.max(Math.min(Math.abs(actual), 2 ** 128), 2 ** -126 * Number(actual === 0));
    const sameSign = actual === 0 || Math.sign(actual) === Math.sign(exact);
    return sameSign && Math.abs(size - Math.abs(exact)) <= limit * 2 ** (exponent - 23);
  };
}
