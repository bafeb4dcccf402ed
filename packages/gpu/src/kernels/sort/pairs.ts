// How a sort's kernels see keys. They move as raw words, so that every bit of them survives, and are
// compared by their ranks: unsigned numbers in the order wanted, equal where the keys count as equal.
import { BYTES } from "../../tensor/dtype.js";
import type { Storage } from "../../tensor/storage.js";
import type { KernelBuilder } from "../builder.js";
import { range } from "../text.js";

/** Packed rows of f32, f64, i32 or u32 keys, with the positions that they came from. */
export interface Pairs {
  readonly keys: Storage;
  /** A source without them has its keys' own places in their rows. A target may not want them. */
  readonly positions?: Storage;
  /** Of a row. A target with shorter rows than its source keeps the first of each. */
  readonly length: number;
}

/** A stable sort of each row. The two may have the same `keys`. */
export interface Sort {
  readonly rows: number;
  readonly source: Pairs;
  readonly target: Pairs;
  readonly descending?: boolean;
}

export function wordsOf(keys: Storage): number {
  return BYTES[keys.dtype] / 4;
}

/** Statements that declare `rank`, word number `word` of the rank of the key at `index`. */
function rankOf({ dtype }: Storage, keys: string): string {
  if (dtype === "u32") return `let rank = ${keys}[index];`;
  if (dtype === "i32") return `let rank = ${keys}[index] ^ 0x80000000u;`;
  // Counting down or up from the middle gives both zeros one rank.
  if (dtype === "f32") {
    return `let bits = ${keys}[index];
let size = bits & 0x7fffffffu;
let number = select(0x80000000u - size, 0x80000000u + size, size == bits);
let rank = select(number, 0xffffffffu, size > 0x7f800000u);`;
  }
  return `let low = ${keys}[2u * index];
let high = ${keys}[2u * index + 1u];
let size = high & 0x7fffffffu;
let above = select(low, 0x80000000u + size, word == 1u);
let below = select(0u - low, 0x80000000u - size - min(low, 1u), word == 1u);
let rank = select(select(below, above, size == high), 0xffffffffu, (size | min(low, 1u)) > 0x7ff00000u);`;
}

/** One of the words that move together: those of a key, and its position. */
export interface Field {
  /** Undefined for a position that the source does not hold. */
  readonly load: ((index: string) => string) | undefined;
  store(index: string, word: string): string;
}

export class PairAccess {
  /** In a key. */
  readonly words: number;
  readonly #keys: string;

  constructor(
    readonly builder: KernelBuilder,
    readonly sort: Sort,
  ) {
    const { keys } = sort.source;
    this.words = wordsOf(keys);
    this.#keys = builder[keys === sort.target.keys ? "output" : "input"]("keys", keys, "u32");
    const flip = builder.parameter("flip", sort.descending ? 0xffffffff : 0);
    const body = `${rankOf(keys, this.#keys)}\nreturn rank ^ ${flip};`;
    builder.define("rankAt", { index: "u32", word: "u32" }, body, "u32");
  }

  /** One word of the rank of a key in the source. The lowest is number 0. */
  rank(index: string, word: string): string {
    return `rankAt(${index}, ${word})`;
  }

  /** Binds the target. */
  fields(): Field[] {
    const { builder, words } = this;
    const { source, target } = this.sort;
    const sorted = builder.output("sorted", target.keys, "u32");
    const fields = range(words).map((word): Field => ({
      load: (index) => `${this.#keys}[(${index}) * ${words}u + ${word}u]`,
      store: (index, value) => `${sorted}[(${index}) * ${words}u + ${word}u] = ${value};`,
    }));
    if (!target.positions) return fields;
    const origins = source.positions && builder.input("origins", source.positions, "u32");
    const positions = builder.output("positions", target.positions, "u32");
    return fields.concat({
      load: origins ? (index) => `${origins}[${index}]` : undefined,
      store: (index, value) => `${positions}[${index}] = ${value};`,
    });
  }
}
