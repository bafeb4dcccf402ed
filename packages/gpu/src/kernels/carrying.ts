import type { Reduction } from "./dialect.js";

/** The least of some u32s, in x, and in y the u32 that came with it in place of a position. */
export const carryingMin: Reduction = {
  type: "vec2u",
  words: 2,
  identity: "vec2u(0xffffffffu, 0u)",
  add: (least, key, carried) => carryingMin.merge(least, `vec2u(${key}, ${carried})`),
  merge: (a, b) => `vec2u(min(${a}.x, ${b}.x), select(${a}.y, ${b}.y, ${b}.x < ${a}.x))`,
  finish: (least) => `${least}.x`,
  toWords: (least) => [`${least}.x`, `${least}.y`],
  fromWords: (words) => `vec2u(${words.join(", ")})`,
};
