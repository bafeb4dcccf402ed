// Philox4x32-10 in plain big integers, against which `random` is checked.
import { realTypeOf } from "./numbers.js";

export function philox(counter, key) {
  const mask = 0xffffffffn;
  let [[a, b, c, d], [k, l]] = [counter.map(BigInt), key.map(BigInt)];
  for (let round = 0; round < 10; round++) {
    const [p, q] = [0xd2511f53n * a, 0xcd9e8d57n * c];
    [a, b, c, d] = [(q >> 32n) ^ b ^ k, q & mask, (p >> 32n) ^ d ^ l, p & mask];
    [k, l] = [(k + 0x9e3779b9n) & mask, (l + 0xbb67ae85n) & mask];
  }
  return [a, b, c, d].map(Number);
}

export function wordsFor([key0, key1, low, high], count) {
  const blocks = Array.from({ length: Math.ceil(count / 4) }, (_, block) => [block, 0, low, high]);
  return blocks.flatMap((counter) => philox(counter, [key0, key1])).slice(0, count);
}

export function uniformNumbers(dtype, state, count) {
  const words = wordsFor(state, 2 * count);
  const number = {
    u32: (i) => words[i],
    i32: (i) => words[i] | 0,
    f16: (i) => Math.floor(words[i] / 2 ** 21) / 2 ** 11,
    f32: (i) => Math.floor(words[i] / 2 ** 8) / 2 ** 24,
    f64: (i) => Number(((BigInt(words[2 * i]) << 32n) + BigInt(words[2 * i + 1])) >> 11n) / 2 ** 53,
  }[realTypeOf(dtype)];
  return Array.from({ length: count }, (_, i) => number(i));
}
