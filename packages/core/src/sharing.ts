// Warns when the overlapping runs of a flow, or the items of a pipeline or a forEach, use what another
// of them has written. It sees captures that are tasks, and what a function does before its first `await`.

import type { Access } from "./queue.js";
import { warnOnce } from "./warn.js";

/** One run, or one item. It is remembered after its end, so it holds nothing. */
export interface Sharer {
  inFlight: boolean;
}

export interface Watch {
  readonly active: boolean;
  check(accesses: readonly Access[], sharer: Sharer, locks: readonly unknown[]): void;
}

/** A sharer at the moment of an access. */
export interface Accessor {
  readonly watch: Watch;
  readonly sharer: Sharer;
  /** What it holds that keeps others out. */
  locks(): readonly unknown[];
  /** The run that an item is part of, which may have rivals of its own. */
  readonly outer?: Accessor | undefined;
}

interface Write {
  readonly access: Access;
  readonly sharer: Sharer;
  readonly locks: readonly unknown[];
}

/** The mistake shows at once, so a long-lived flow stops paying for the watch. */
const MOST_ACCESSES = 10_000;
export const ITEMS_WATCHED = 1000;
const WRITES_KEPT = 8;

export class SharingWatch implements Watch {
  readonly #messageFor: (label: string) => string;
  readonly #writes = new WeakMap<object, Write[]>();
  #accessesLeft = MOST_ACCESSES;

  constructor(messageFor: (label: string) => string) {
    this.#messageFor = messageFor;
  }

  get active(): boolean {
    return this.#accessesLeft > 0;
  }

  check(accesses: readonly Access[], sharer: Sharer, locks: readonly unknown[]): void {
    this.#accessesLeft -= accesses.length;
    const isRival = (write: Write): boolean =>
      write.sharer !== sharer &&
      write.sharer.inFlight &&
      !write.locks.some((lock) => locks.includes(lock));
    for (const access of accesses) {
      const writes = this.#writes.get(access.resource) ?? [];
      if (writes.some((write) => isRival(write) && write.access.overlaps(access))) {
        this.#accessesLeft = 0;
        return warnOnce("SHARED_TENSOR", this.#messageFor(access.label));
      }
      if (!access.writes) continue;
      const write = { access, sharer, locks };
      this.#writes.set(access.resource, [...writes.slice(1 - WRITES_KEPT), write]);
    }
  }
}

let accessor: Accessor | undefined = undefined;

/** Says whose functions are being called, until the next call. */
export function setAccessor(next: Accessor | undefined): void {
  accessor = next;
}

/** Calls the function of an item, on behalf of both the item and its run. */
export function callAsItem<T>(watch: Watch, sharer: Sharer, call: () => T): T {
  const outer = accessor;
  accessor = { watch, sharer, locks: () => [], outer };
  try {
    return call();
  } finally {
    accessor = outer;
  }
}

/** Whatever reads or writes a resource says so here. `list` is called only while a watch is on. */
export function noteAccesses(list: () => readonly Access[]): void {
  for (let each = accessor; each !== undefined; each = each.outer) {
    if (each.watch.active) each.watch.check(list(), each.sharer, each.locks());
  }
}
