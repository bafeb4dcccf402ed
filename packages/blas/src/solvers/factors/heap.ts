/** A binary heap of integers, each with a number for a key. */
export class MinHeap {
  size = 0;
  readonly #items: number[] = [];
  readonly #keys: number[] = [];

  get least(): number {
    return this.#items[0];
  }

  get leastKey(): number {
    return this.#keys[0];
  }

  clear(): void {
    this.size = 0;
  }

  push(item: number, key: number): void {
    let hole = this.size++;
    for (; hole > 0 && this.#keys[(hole - 1) >> 1] > key; hole = (hole - 1) >> 1) {
      this.#move((hole - 1) >> 1, hole);
    }
    this.#items[hole] = item;
    this.#keys[hole] = key;
  }

  pop(): number {
    const { least } = this;
    const keys = this.#keys;
    const last = --this.size;
    let hole = 0;
    for (let child = 1; child < last; hole = child, child = 2 * child + 1) {
      if (child + 1 < last && keys[child + 1] < keys[child]) child++;
      if (keys[child] >= keys[last]) break;
      this.#move(child, hole);
    }
    this.#move(last, hole);
    return least;
  }

  #move(from: number, to: number): void {
    this.#items[to] = this.#items[from];
    this.#keys[to] = this.#keys[from];
  }
}
