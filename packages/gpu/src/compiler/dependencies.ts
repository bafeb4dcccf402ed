// The edges of a capture's dependency graph: when must a statement wait for earlier ones?
import { extentOf } from "../tensor/layout.js";
import { overlapOf } from "../tensor/overlap.js";
import type { Storage, View } from "../tensor/storage.js";
import type { Touch } from "./statement.js";

/**
 * `aligned`: each element depends only on the same position of the earlier work, so one kernel can
 * do both. `ordered`: all of the earlier work must end first.
 */
export type Dependence = "none" | "aligned" | "ordered";

export function mayOverlap(a: View, b: View): boolean {
  return a === b || (a.storage === b.storage && overlapOf(a, b) !== "no");
}

interface Touched {
  first: number;
  last: number;
  written: boolean;
  readonly touches: Touch[];
}

/** Everything that some statements touch. */
export class Footprint {
  readonly #byStorage = new Map<Storage, Touched>();

  get storages(): Iterable<Storage> {
    return this.#byStorage.keys();
  }

  add(touches: readonly Touch[]): void {
    for (const touch of touches) {
      const { view, writes, aligned } = touch;
      const { first, last } = extentOf(view);
      let touched = this.#byStorage.get(view.storage);
      if (!touched) {
        this.#byStorage.set(view.storage, (touched = { first, last, written: false, touches: [] }));
      }
      touched.first = Math.min(touched.first, first);
      touched.last = Math.max(touched.last, last);
      touched.written ||= writes;
      const isKnown = touched.touches.some(
        (old) => old.view === view && old.writes === writes && old.aligned === aligned,
      );
      if (!isKnown) touched.touches.push(touch);
    }
  }

  /** How work that comes later and makes `touches` depends on these statements. */
  dependenceOf(touches: readonly Touch[]): Dependence {
    let dependence: Dependence = "none";
    for (const later of touches) {
      const touched = this.#byStorage.get(later.view.storage);
      if (!touched || !(touched.written || later.writes)) continue;
      const { first, last } = extentOf(later.view);
      if (last < touched.first || first > touched.last) continue;
      for (const earlier of touched.touches) {
        if (!(earlier.writes || later.writes) || !mayOverlap(earlier.view, later.view)) continue;
        if (earlier.view !== later.view || !earlier.aligned || !later.aligned) return "ordered";
        dependence = "aligned";
      }
    }
    return dependence;
  }
}
