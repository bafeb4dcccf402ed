// Puts the overlapping runs of a flow, or the items of a forEach, under one watch for shared tensors.

import type { Graph } from "../graph/graph.js";
import { type Accessor, callAsItem, ITEMS_WATCHED, type Sharer, SharingWatch } from "../sharing.js";
import type { Permits } from "./permits.js";

const watches = new WeakMap<Graph, SharingWatch>();

/** For a new run of `graph`. A subflow or a module acts for the run `above` it. */
export function watchOverlaps(
  graph: Graph,
  permits: Permits,
  above: Accessor | undefined,
): Accessor | undefined {
  if (graph.concurrency === 1) {
    return above && { ...above, locks: () => [...above.locks(), ...permits.locks()] };
  }
  const watch = watches.get(graph) ?? newWatch(graph.name);
  watches.set(graph, watch);
  return { watch, sharer: { inFlight: true }, locks: () => permits.locks() };
}

function newWatch(flow: string): SharingWatch {
  return new SharingWatch(
    (label) =>
      `Overlapping runs of flow "${flow}" share ${label} and write it, so one may get another's ` +
      `values. Give each run its own: make the tensors in a task, and use them by device.perRun. ` +
      `Or acquire a Semaphore(1) before the first write, and release it after the last read.`,
  );
}

/** For one execution of a forEach. */
export class ItemWatch {
  readonly #watch: SharingWatch;
  readonly #sharers: Sharer[] = [];

  constructor(graph: Graph, task: number) {
    this.#watch = new SharingWatch(
      (label) =>
        `Items of "${graph.tasks[task].name}" in flow "${graph.name}" overlap, and share ${label} ` +
        `and write it, so one may get another's values. Make the tensors inside the item's ` +
        `function, or give forEach { concurrency: 1 }.`,
    );
  }

  call<Item, Context>(
    each: (item: Item, context: Context, index: number) => unknown,
    item: Item,
    context: Context,
    index: number,
  ): unknown {
    if (index >= ITEMS_WATCHED) return each(item, context, index);
    const sharer = (this.#sharers[index] ??= { inFlight: true });
    return callAsItem(this.#watch, sharer, () => each(item, context, index));
  }

  ended(index: number): void {
    if (index < ITEMS_WATCHED) this.#sharers[index].inFlight = false;
  }
}
