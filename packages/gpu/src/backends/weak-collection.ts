/** A set that can be listed, and keeps none of its members alive. */
export class WeakCollection<T extends object> {
  readonly #references = new Set<WeakRef<T>>();
  readonly #collected = new FinalizationRegistry<WeakRef<T>>((reference) =>
    this.#references.delete(reference),
  );

  add(member: T): void {
    const reference = new WeakRef(member);
    this.#references.add(reference);
    this.#collected.register(member, reference);
  }

  *[Symbol.iterator](): Iterator<T> {
    for (const reference of this.#references) {
      const member = reference.deref();
      if (member) yield member;
    }
  }
}
