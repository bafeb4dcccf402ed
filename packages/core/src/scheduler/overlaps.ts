// Puts the runs of a flow that lets them overlap under one watch for shared tensors.

import type { Graph } from "../graph/graph.js";
import { type Accessor, SharingWatch } from "../sharing.js";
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
      `values. Give each run its own: make the tensors and their captures inside flow.subflow. ` +
      `Or acquire a Semaphore(1) before the first write, and release it after the last read.`,
  );
}
