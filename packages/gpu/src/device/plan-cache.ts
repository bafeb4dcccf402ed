// Spares `device.run` and `perRun` the compiling of a list whose structure they have seen before.
// A first sighting is only noted, so a list that never comes again costs nothing more.
import type { Backend } from "../backends/backend.js";
import type { Operation } from "../operation/operation.js";
import { type Structure, structureOf } from "../operation/structure.js";
import type { Compiled } from "./compile.js";
import { Template } from "./template.js";

const MOST_STRUCTURES = 256;
/** Templates at rest. A structure needs one for each of its runs in flight. */
const MOST_IDLE = 128;
const MOST_IDLE_BYTES = 2 ** 28;

interface Entry {
  /** As they were first seen. Each stays a constant until it is seen to vary. */
  readonly numbers: readonly number[];
  readonly varies: readonly boolean[];
  readonly idle: Template[];
  isForgotten: boolean;
}

export class PlanCache {
  readonly #backend: Backend;
  /** Both begin with what has gone unused longest. */
  readonly #entries = new Map<string, Entry>();
  readonly #idle = new Map<Template, { readonly entry: Entry; readonly bytes: number }>();
  #idleBytes = 0;

  constructor(backend: Backend) {
    this.#backend = backend;
  }

  /** The memory that plans at rest hold, besides their spares. */
  get ownBytes(): number {
    return [...this.#idle.keys()].reduce((sum, { ownBytes }) => sum + ownBytes, 0);
  }

  /** Lends a plan for one run of `operations`, if they have been seen before. */
  lend(operations: readonly Operation[]): Compiled | undefined {
    const structure = structureOf(operations);
    const entry = structure && this.#entryFor(structure);
    if (!entry) return undefined;
    const { idle, varies } = entry;
    const resting = idle.find((each) => each.hasRoomFor(structure.storages)) ?? idle.at(0);
    if (resting) this.#takeOut(resting);
    const template = resting ?? new Template(this.#backend, operations, structure, varies);
    template.bind(structure);
    const { plan, program } = template.compiled;
    return { plan, program, dispose: () => this.#takeBack(template, entry) };
  }

  clear(): void {
    for (const key of this.#entries.keys()) this.#forget(key);
  }

  #entryFor({ key, numbers }: Structure): Entry | undefined {
    const known = this.#entries.get(key);
    const differs = (number: number, i: number): boolean =>
      known !== undefined && !Object.is(number, known.numbers[i]);
    const serves = known && !numbers.some((number, i) => !known.varies[i] && differs(number, i));
    if (serves) {
      this.#entries.delete(key);
      this.#entries.set(key, known);
      return known;
    }
    if (known) this.#forget(key);
    const varies = numbers.map((number, i) => known?.varies[i] === true || differs(number, i));
    const entry = { numbers, varies, idle: [], isForgotten: false };
    this.#entries.set(key, entry);
    if (this.#entries.size > MOST_STRUCTURES) this.#forget(this.#entries.keys().next().value!);
    return known && entry;
  }

  #takeOut(template: Template): Template {
    const { entry, bytes } = this.#idle.get(template)!;
    entry.idle.splice(entry.idle.indexOf(template), 1);
    this.#idle.delete(template);
    this.#idleBytes -= bytes;
    return template;
  }

  #takeBack(template: Template, entry: Entry): void {
    template.unbind();
    const bytes = template.ownBytes + template.spareBytes;
    if (entry.isForgotten || template.hasFailed || bytes > MOST_IDLE_BYTES)
      return template.dispose();
    entry.idle.push(template);
    this.#idle.set(template, { entry, bytes });
    this.#idleBytes += bytes;
    while (this.#idle.size > MOST_IDLE || this.#idleBytes > MOST_IDLE_BYTES) {
      this.#takeOut(this.#idle.keys().next().value!).dispose();
    }
  }

  #forget(key: string): void {
    const entry = this.#entries.get(key)!;
    this.#entries.delete(key);
    entry.isForgotten = true;
    while (entry.idle.length > 0) this.#takeOut(entry.idle[0]).dispose();
  }
}
