export interface Ranked {
  readonly priority: number;
  /** From `nextTicket`. Among equal priorities, the earlier goes first. */
  readonly ticket: number;
}

let tickets = 0;

export function nextTicket(): number {
  return tickets++;
}

function before(a: Ranked, b: Ranked): boolean {
  return a.priority > b.priority || (a.priority === b.priority && a.ticket < b.ticket);
}

const FEWEST_SWEPT = 64;

/** A priority queue. */
export class Heap<T extends Ranked> {
  #items: T[] = [];
  readonly #isWanted: ((item: T) => boolean) | undefined;
  #sweepAt = FEWEST_SWEPT;

  /** Items that fail `isWanted` may be dropped, so that they do not pile up behind a long wait. */
  constructor(isWanted?: (item: T) => boolean) {
    this.#isWanted = isWanted;
  }

  /** The first is the next to go; the rest are in no useful order. */
  get items(): readonly T[] {
    return this.#items;
  }

  get size(): number {
    return this.#items.length;
  }

  push(item: T): void {
    if (this.#isWanted !== undefined && this.size >= this.#sweepAt) this.#sweep(this.#isWanted);
    const items = this.#items;
    let hole = items.length;
    while (hole > 0 && before(item, items[(hole - 1) >> 1])) {
      items[hole] = items[(hole - 1) >> 1];
      hole = (hole - 1) >> 1;
    }
    items[hole] = item;
  }

  /** The heap must not be empty. */
  shift(): T {
    const items = this.#items;
    const first = items[0];
    const last = items.pop()!;
    if (items.length === 0) return first;
    let hole = 0;
    for (let child = 1; child < items.length; child = 2 * hole + 1) {
      if (child + 1 < items.length && before(items[child + 1], items[child])) child++;
      if (!before(items[child], last)) break;
      items[hole] = items[child];
      hole = child;
    }
    items[hole] = last;
    return first;
  }

  /** The first always stays, as the heap's owner may be ranked by it. A sorted list is a heap. */
  #sweep(isWanted: (item: T) => boolean): void {
    const kept = this.#items.filter((item, place) => place === 0 || isWanted(item));
    if (kept.length < this.size) this.#items = kept.sort((a, b) => (before(a, b) ? -1 : 1));
    this.#sweepAt = FEWEST_SWEPT + 2 * this.size;
  }
}
