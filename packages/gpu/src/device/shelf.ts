import type { Storage } from "../tensor/storage.js";
import type { Template } from "./template.js";

interface Resting {
  readonly template: Template;
  readonly bytes: number;
}

/** Holds `value` for as long as all the anchors live, though it may itself refer to them. */
function heldBy(anchors: readonly object[], value: object): object {
  return anchors.reduce((held, anchor) => new WeakMap([[anchor, held]]), value);
}

/** The templates of one structure that are at rest. It needs one for each of its runs in flight. */
export class Shelf {
  /** These still count what has gone with an anchor, until the shelf is cleared. */
  count = 0;
  bytes = 0;
  /** Never read. */
  readonly hold: object;
  readonly #resting: WeakRef<Resting[]>;

  constructor(anchors: readonly object[]) {
    const resting: Resting[] = [];
    this.hold = heldBy(anchors, resting);
    this.#resting = new WeakRef(resting);
  }

  get ownBytes(): number {
    return this.#resting.deref()?.reduce((sum, { template }) => sum + template.ownBytes, 0) ?? 0;
  }

  /** Prefers one in which `storages` would lie where its program is already bound. */
  take(storages: readonly Storage[]): Template | undefined {
    const resting = this.#resting.deref()!;
    if (resting.length === 0) return undefined;
    const fitting = resting.findIndex(({ template }) => template.hasRoomFor(storages));
    const [{ template, bytes }] = resting.splice(Math.max(0, fitting), 1);
    this.count--;
    this.bytes -= bytes;
    return template;
  }

  put(template: Template, bytes: number): void {
    this.#resting.deref()?.push({ template, bytes });
    this.count++;
    this.bytes += bytes;
  }

  dropOldest(): void {
    const oldest = this.#resting.deref()?.shift();
    if (!oldest) return this.clear();
    oldest.template.dispose();
    this.count--;
    this.bytes -= oldest.bytes;
  }

  clear(): void {
    for (const { template } of this.#resting.deref()?.splice(0) ?? []) template.dispose();
    this.count = this.bytes = 0;
  }
}
