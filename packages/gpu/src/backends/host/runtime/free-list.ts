// Keeps track of the vacant stretches of a memory, and joins those that touch.

/** How many of a class's stretches, which may be too small, are tried before the next class. */
const MOST_TRIED = 16;

/** Four classes to each doubling of the size. */
function classOf(size: number): number {
  return Math.floor(4 * Math.log2(size));
}

export class FreeList {
  /** All from here on is vacant. */
  top = 0;
  readonly #endOf = new Map<number, number>();
  readonly #startOf = new Map<number, number>();
  /** The starts of the stretches of each class. */
  readonly #classes: Set<number>[] = [];

  /** Gives the start of `size` vacant bytes, from the top if no stretch below will do. */
  take(size: number): number {
    const start = this.#find(size);
    if (start === undefined) return (this.top += size) - size;
    const end = this.#remove(start);
    if (start + size < end) this.#add(start + size, end);
    return start;
  }

  give(start: number, size: number): void {
    let end = start + size;
    if (this.#endOf.has(end)) end = this.#remove(end);
    if (this.#startOf.has(start)) this.#remove((start = this.#startOf.get(start)!));
    if (end === this.top) this.top = start;
    else this.#add(start, end);
  }

  #find(size: number): number | undefined {
    for (let index = classOf(size); index < this.#classes.length; index++) {
      let tried = 0;
      for (const start of this.#classes[index] ?? []) {
        if (this.#endOf.get(start)! - start >= size) return start;
        if (++tried === MOST_TRIED) break;
      }
    }
    return undefined;
  }

  #add(start: number, end: number): void {
    this.#endOf.set(start, end);
    this.#startOf.set(end, start);
    (this.#classes[classOf(end - start)] ??= new Set()).add(start);
  }

  /** Gives its end. */
  #remove(start: number): number {
    const end = this.#endOf.get(start)!;
    this.#endOf.delete(start);
    this.#startOf.delete(end);
    this.#classes[classOf(end - start)].delete(start);
    return end;
  }
}
