// A radix sort of each row's positions, by the same ranks as on a GPU (kernels/sort/pairs.ts).
import { type Sort, wordsOf } from "../../kernels/sort/pairs.js";
import { range } from "../../kernels/text.js";
import { allocateHost, type DType } from "../../tensor/dtype.js";
import type { Storage } from "../../tensor/storage.js";

const SIGN = 0x80000000;
const LONGEST_INSERTED = 40;

function wordsIn({ host }: Storage): Uint32Array {
  return new Uint32Array(host.buffer, host.byteOffset, host.byteLength / 4);
}

class RowSorter {
  /** The words of each key's rank, the lowest first. */
  readonly #ranks: Uint32Array[];
  readonly #counts = new Uint32Array(256);
  #order: Uint32Array;
  #spare: Uint32Array;
  // Ranks move with the positions, so that each pass reads them in order.
  #moving: Uint32Array;
  #spareMoving: Uint32Array;

  constructor(
    readonly length: number,
    words: number,
  ) {
    const array = (): Uint32Array => allocateHost("u32", length);
    this.#ranks = range(words).map(array);
    [this.#order, this.#spare, this.#moving, this.#spareMoving] = range(4).map(array);
  }

  rank(dtype: DType, keys: Uint32Array, first: number, flip: number): void {
    const [lows, highs] = [this.#ranks[0], this.#ranks.at(-1)!];
    const infinity = dtype === "f64" ? 0x7ff00000 : 0x7f800000;
    for (let i = 0; i < this.length; i++) {
      if (dtype === "i32" || dtype === "u32") {
        highs[i] = keys[first + i] ^ (dtype === "i32" ? SIGN : 0) ^ flip;
        continue;
      }
      const low = dtype === "f64" ? keys[2 * (first + i)] : 0;
      const high = keys[dtype === "f64" ? 2 * (first + i) + 1 : first + i] | 0;
      const size = high & ~SIGN;
      const borrow = low === 0 ? 0 : 1;
      const nan = (size | borrow) > infinity ? -1 : 0;
      lows[i] = ((high < 0 ? -low : low) | nan) ^ flip;
      highs[i] = (((high < 0 ? -size - borrow : size) ^ SIGN) | nan) ^ flip;
    }
  }

  /** Positions in order. At least the first `kept` are there. */
  order(kept: number): Uint32Array {
    const highs = this.#ranks.at(-1)!;
    const limit = kept < this.length / 2 ? this.#highWordAt(kept) : 2 ** 32;
    let count = 0;
    for (let i = 0; i < this.length; i++) if (highs[i] <= limit) this.#order[count++] = i;
    for (const ranks of this.#ranks) {
      for (let i = 0; i < count; i++) this.#moving[i] = ranks[this.#order[i]];
      if (count <= LONGEST_INSERTED) this.#insert(count);
      else for (let shift = 0; shift < 32; shift += 8) this.#pass(count, shift);
    }
    return this.#order;
  }

  /** The high word of the k-th rank, found a byte at a time among those that still tie. */
  #highWordAt(k: number): number {
    if (this.length <= LONGEST_INSERTED) return 2 ** 32;
    let [tied, count] = [this.#ranks.at(-1)!, this.length];
    for (let shift = 24; shift >= 0 && count > 1; shift -= 8) {
      const counts = this.#count(tied, count, shift);
      let digit = 0;
      while (k > counts[digit]) k -= counts[digit++];
      let left = 0;
      for (let i = 0; i < count; i++) {
        if (((tied[i] >>> shift) & 255) === digit) this.#spare[left++] = tied[i];
      }
      [tied, count] = [this.#spare, left];
    }
    return tied[0];
  }

  #count(ranks: Uint32Array, count: number, shift: number): Uint32Array {
    const counts = this.#counts.fill(0);
    for (let i = 0; i < count; i++) counts[(ranks[i] >>> shift) & 255]++;
    return counts;
  }

  #pass(count: number, shift: number): void {
    const [order, ranks] = [this.#order, this.#moving];
    const [newOrder, newRanks] = [this.#spare, this.#spareMoving];
    const places = this.#count(ranks, count, shift);
    if (places[(ranks[0] >>> shift) & 255] === count) return;
    for (let digit = 255, end = count; digit >= 0; digit--) places[digit] = end -= places[digit];
    for (let i = 0; i < count; i++) {
      const place = places[(ranks[i] >>> shift) & 255]++;
      newOrder[place] = order[i];
      newRanks[place] = ranks[i];
    }
    [this.#order, this.#moving, this.#spare, this.#spareMoving] = [
      newOrder,
      newRanks,
      order,
      ranks,
    ];
  }

  #insert(count: number): void {
    const [order, ranks] = [this.#order, this.#moving];
    for (let i = 1; i < count; i++) {
      const position = order[i];
      const rank = ranks[i];
      let place = i;
      for (; place > 0 && ranks[place - 1] > rank; place--) {
        order[place] = order[place - 1];
        ranks[place] = ranks[place - 1];
      }
      order[place] = position;
      ranks[place] = rank;
    }
  }
}

/** The source has no positions. */
export function sortOnHost({ rows, source, target, descending }: Sort): void {
  const words = wordsOf(source.keys);
  const sorter = new RowSorter(source.length, words);
  const sorted = wordsIn(target.keys);
  const keys = source.keys === target.keys ? sorted.slice() : wordsIn(source.keys);
  const positions = target.positions?.host;
  for (let row = 0, place = 0; row < rows; row++) {
    const first = row * source.length;
    sorter.rank(source.keys.dtype, keys, first, descending ? -1 : 0);
    const order = sorter.order(target.length);
    for (let i = 0; i < target.length; i++, place++) {
      for (let word = 0; word < words; word++) {
        sorted[place * words + word] = keys[(first + order[i]) * words + word];
      }
      if (positions) positions[place] = order[i];
    }
  }
}
