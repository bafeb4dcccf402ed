// A radix sort of each row's positions, by the same ranks as on a GPU (kernels/sort/pairs.ts).
import { type Sort, wordsOf } from "../../kernels/sort/pairs.js";
import { range } from "../../kernels/text.js";
import { copied, inPieces, type Paced } from "../../pacing.js";
import { allocateHost, type DType } from "../../tensor/dtype.js";
import type { Storage } from "../../tensor/storage.js";

const SIGN = 0x80000000;
const LONGEST_INSERTED = 40;

function wordsIn({ host }: Storage): Uint32Array {
  return new Uint32Array(host.buffer, host.byteOffset, host.byteLength / 4);
}

function countDigits(
  counts: Uint32Array,
  ranks: Uint32Array,
  shift: number,
  from: number,
  to: number,
): void {
  for (let i = from; i < to; i++) counts[(ranks[i] >>> shift) & 255]++;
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

  rank(
    dtype: DType,
    keys: Uint32Array,
    first: number,
    flip: number,
    from: number,
    to: number,
  ): void {
    const [lows, highs] = [this.#ranks[0], this.#ranks.at(-1)!];
    const infinity = dtype === "f64" ? 0x7ff00000 : 0x7f800000;
    for (let i = from; i < to; i++) {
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
  *order(kept: number): Paced<Uint32Array> {
    const highs = this.#ranks.at(-1)!;
    const limit = kept < this.length / 2 ? yield* this.#highWordAt(kept) : 2 ** 32;
    let count = 0;
    yield* inPieces(this.length, (from, to) => {
      for (let i = from; i < to; i++) if (highs[i] <= limit) this.#order[count++] = i;
    });
    for (const ranks of this.#ranks) {
      yield* inPieces(count, (from, to) => this.#gather(ranks, from, to));
      if (count <= LONGEST_INSERTED) this.#insert(count);
      else for (let shift = 0; shift < 32; shift += 8) yield* this.#pass(count, shift);
    }
    return this.#order;
  }

  /** The same for a short row, all at once. */
  orderOfFew(): Uint32Array {
    for (let i = 0; i < this.length; i++) this.#order[i] = i;
    for (const ranks of this.#ranks) {
      this.#gather(ranks, 0, this.length);
      this.#insert(this.length);
    }
    return this.#order;
  }

  #gather(ranks: Uint32Array, from: number, to: number): void {
    for (let i = from; i < to; i++) this.#moving[i] = ranks[this.#order[i]];
  }

  /** The high word of the k-th rank, found a byte at a time among those that still tie. */
  *#highWordAt(k: number): Paced<number> {
    let [tied, count] = [this.#ranks.at(-1)!, this.length];
    for (let shift = 24; shift >= 0 && count > 1; shift -= 8) {
      const counts = yield* this.#count(tied, count, shift);
      let digit = 0;
      while (k > counts[digit]) k -= counts[digit++];
      let left = 0;
      yield* inPieces(count, (from, to) => {
        for (let i = from; i < to; i++) {
          if (((tied[i] >>> shift) & 255) === digit) this.#spare[left++] = tied[i];
        }
      });
      [tied, count] = [this.#spare, left];
    }
    return tied[0];
  }

  *#count(ranks: Uint32Array, count: number, shift: number): Paced<Uint32Array> {
    const counts = this.#counts.fill(0);
    yield* inPieces(count, (from, to) => countDigits(counts, ranks, shift, from, to));
    return counts;
  }

  *#pass(count: number, shift: number): Paced {
    const [order, ranks] = [this.#order, this.#moving];
    const places = yield* this.#count(ranks, count, shift);
    if (places[(ranks[0] >>> shift) & 255] === count) return;
    for (let digit = 255, end = count; digit >= 0; digit--) places[digit] = end -= places[digit];
    yield* inPieces(count, (from, to) => this.#deal(shift, from, to));
    [this.#order, this.#moving] = [this.#spare, this.#spareMoving];
    [this.#spare, this.#spareMoving] = [order, ranks];
  }

  #deal(shift: number, from: number, to: number): void {
    const [order, ranks, places] = [this.#order, this.#moving, this.#counts];
    const [newOrder, newRanks] = [this.#spare, this.#spareMoving];
    for (let i = from; i < to; i++) {
      const place = places[(ranks[i] >>> shift) & 255]++;
      newOrder[place] = order[i];
      newRanks[place] = ranks[i];
    }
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
export function* sortOnHost({ rows, source, target, descending }: Sort): Paced {
  const [words, { length }] = [wordsOf(source.keys), source];
  const sorter = new RowSorter(length, words);
  const sorted = wordsIn(target.keys);
  const keys =
    source.keys === target.keys
      ? yield* copied(allocateHost("u32", sorted.length), sorted)
      : wordsIn(source.keys);
  const positions = target.positions?.host;
  const rank = (row: number, from: number, to: number): void =>
    sorter.rank(source.keys.dtype, keys, row * length, descending ? -1 : 0, from, to);
  function store(row: number, order: Uint32Array, from: number, to: number): void {
    for (let i = from, place = row * target.length + from; i < to; i++, place++) {
      for (let word = 0; word < words; word++) {
        sorted[place * words + word] = keys[(row * length + order[i]) * words + word];
      }
      if (positions) positions[place] = order[i];
    }
  }
  function sortShortRows(from: number, to: number): void {
    for (let row = from; row < to; row++) {
      rank(row, 0, length);
      store(row, sorter.orderOfFew(), 0, target.length);
    }
  }
  if (length <= LONGEST_INSERTED) return yield* inPieces(rows, sortShortRows, length ** 2);
  for (let row = 0; row < rows; row++) {
    yield* inPieces(length, (from, to) => rank(row, from, to));
    const order = yield* sorter.order(target.length);
    yield* inPieces(target.length, (from, to) => store(row, order, from, to));
  }
}
