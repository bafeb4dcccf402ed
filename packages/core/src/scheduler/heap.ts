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

/** A priority queue. */
export class Heap<T extends Ranked> {
  readonly #items: T[] = [];

  /** The first is the next to go; the rest are in no useful order. */
  get items(): readonly T[] {
    return this.#items;
  }

  get size(): number {
    return this.#items.length;
  }

  push(item: T): void {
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
}
