// Spares `device.run` and `perRun` the compiling of a list whose structure they have seen before.
// A first sighting is only noted, so a list that never comes again costs nothing more.
import type { Backend } from "../backends/backend.js";
import type { Operation } from "../operation/operation.js";
import { type Structure, structureOf } from "../operation/structure.js";
import type { Compiled } from "./compile.js";
import { Shelf } from "./shelf.js";
import { Template } from "./template.js";

const MOST_SIGHTINGS = 1024;
const MOST_ENTRIES = 256;
/** Templates at rest, and the memory that they hold. */
const MOST_RESTING = 256;
const MOST_RESTING_BYTES = 2 ** 28;
/** Each costs an upload for a run, and an argument of a kernel. */
const MOST_VARIABLES = 32;

interface Entry {
  readonly key: string;
  /** As they were first seen. Each stays a constant until it is seen to vary. */
  readonly numbers: readonly number[];
  readonly varies: readonly boolean[];
  readonly shelf: Shelf;
}

function firstKeyOf(map: ReadonlyMap<string, unknown>): string {
  return map.keys().next().value!;
}

export class PlanCache {
  readonly #backend: Backend;
  /** Both begin with what has gone unused longest. */
  readonly #sightings = new Map<string, readonly number[]>();
  readonly #entries = new Map<string, Entry>();
  #latest: Entry | undefined;
  #resting = 0;
  #restingBytes = 0;

  constructor(backend: Backend) {
    this.#backend = backend;
    backend.onShortage?.(() => this.clear());
  }

  /** The memory that plans at rest hold, besides their spares. */
  get ownBytes(): number {
    return [...this.#entries.values()].reduce((sum, { shelf }) => sum + shelf.ownBytes, 0);
  }

  /** Lends a plan for one run of `operations`, if they have been seen before. */
  lend(operations: readonly Operation[]): Compiled | undefined {
    const structure = structureOf(operations);
    const entry = structure && this.#entryFor(structure);
    if (!entry) return undefined;
    const template =
      this.#changing(entry, (shelf) => shelf.take(structure.storages)) ??
      new Template(this.#backend, operations, structure, entry.varies);
    template.bind(structure);
    const { plan, program } = template.compiled;
    return { plan, program, dispose: () => this.#takeBack(template, entry) };
  }

  /** A plan that is lent out is disposed of when it comes back. */
  clear(): void {
    for (const key of this.#entries.keys()) this.#forget(key);
    this.#sightings.clear();
  }

  #entryFor(structure: Structure): Entry | undefined {
    const { key, numbers, anchors } = structure;
    const known = key === this.#latest?.key ? this.#latest : this.#entries.get(key);
    if (known && numbers.every((n, i) => known.varies[i] || Object.is(n, known.numbers[i]))) {
      return known === this.#latest ? known : this.#putLast(known);
    }
    const earlier = known?.numbers ?? this.#sightings.get(key);
    if (!earlier) return this.#noteSighting(structure);
    const varies = numbers.map((n, i) => known?.varies[i] === true || !Object.is(n, earlier[i]));
    if (varies.filter(Boolean).length > MOST_VARIABLES) return this.#noteSighting(structure);
    this.#sightings.delete(key);
    if (known) this.#forget(key);
    if (this.#entries.size === MOST_ENTRIES) this.#forget(firstKeyOf(this.#entries));
    return this.#putLast({ key, numbers, varies, shelf: new Shelf(anchors) });
  }

  #noteSighting({ key, numbers }: Structure): undefined {
    this.#sightings.set(key, numbers);
    if (this.#sightings.size > MOST_SIGHTINGS) this.#sightings.delete(firstKeyOf(this.#sightings));
  }

  #putLast(entry: Entry): Entry {
    this.#entries.delete(entry.key);
    this.#entries.set(entry.key, entry);
    return (this.#latest = entry);
  }

  #takeBack(template: Template, entry: Entry): void {
    template.unbind();
    const bytes = template.ownBytes + template.spareBytes;
    const isWanted = this.#entries.get(entry.key) === entry && !template.hasFailed;
    if (!isWanted || bytes > MOST_RESTING_BYTES) return template.dispose();
    this.#changing(entry, (shelf) => shelf.put(template, bytes));
    while (this.#resting > MOST_RESTING || this.#restingBytes > MOST_RESTING_BYTES) {
      const oldest = firstKeyOf(this.#entries);
      // Many runs of one structure at once should not cost it all its templates.
      if (oldest !== entry.key || entry.shelf.count === 0) this.#forget(oldest);
      else this.#changing(entry, (shelf) => shelf.dropOldest());
    }
  }

  #forget(key: string): void {
    const entry = this.#entries.get(key)!;
    this.#entries.delete(key);
    if (entry === this.#latest) this.#latest = undefined;
    this.#changing(entry, (shelf) => shelf.clear());
  }

  /** Keeps the totals in step with what `change` does to a shelf. */
  #changing<T>({ shelf }: Entry, change: (shelf: Shelf) => T): T {
    const { count, bytes } = shelf;
    const result = change(shelf);
    this.#resting += shelf.count - count;
    this.#restingBytes += shelf.bytes - bytes;
    return result;
  }
}
