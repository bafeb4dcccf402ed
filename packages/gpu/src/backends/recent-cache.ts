const CAPACITY = 1024;

/** Compiled code by its source. It forgets what has gone unused longest, so memory stays flat. */
export class RecentCache<T> {
  readonly #entries = new Map<string, T>();

  get(source: string, make: () => T): T {
    const entry = this.#entries.get(source) ?? make();
    this.#entries.delete(source);
    this.#entries.set(source, entry);
    if (this.#entries.size > CAPACITY) this.#entries.delete(this.#entries.keys().next().value!);
    return entry;
  }

  forget(source: string): void {
    this.#entries.delete(source);
  }

  clear(): void {
    this.#entries.clear();
  }
}
