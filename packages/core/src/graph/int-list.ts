/** A growing list of 32-bit integers, which the garbage collector never has to scan. */
export class IntList {
  #items = new Int32Array(16);
  length = 0;

  push(value: number): void {
    if (this.length === this.#items.length) {
      const larger = new Int32Array(2 * this.length);
      larger.set(this.#items);
      this.#items = larger;
    }
    this.#items[this.length++] = value;
  }

  /** The items of both, in a new array. */
  concat(other: IntList): Int32Array {
    const both = new Int32Array(this.length + other.length);
    both.set(this.#items.subarray(0, this.length));
    both.set(other.#items.subarray(0, other.length), this.length);
    return both;
  }

  /** The first `length` items are the list. They never change, so a reader may keep them. */
  get items(): Int32Array {
    return this.#items;
  }
}
