// Finds the loops that a join could bring to a halt. Whether one does depends on what conditions
// pick, so nothing is refused here: a run watches them, in scheduler/loop-watch.ts.

import { isCondition } from "../graph.js";
import type { Loops, Topology } from "../topology.js";
import type { Components } from "./components.js";

/** What is proven of each component, within one pass. */
export interface Repetition {
  readonly components: Components;
  /** 1 where its tasks run at most once. */
  readonly runsOnce: Uint8Array;
  /** 1 where each of its weak edges out is taken at most once. */
  readonly picksOnce: Uint8Array;
}

export function findLoopsWithJoins(topology: Topology, repetition: Repetition): Loops | undefined {
  const { components, runsOnce, picksOnce } = repetition;
  const loopOf = components.componentOf;
  const entries = new Float64Array(components.count);
  const joins = new Set<number>();
  const { origin } = topology.incoming;
  topology.successors.items.forEach((to, edge) => {
    const from = origin[edge];
    const weak = isCondition(topology.kinds[from]);
    if (loopOf[from] !== loopOf[to]) {
      entries[loopOf[to]] += (weak ? picksOnce : runsOnce)[loopOf[from]] === 1 ? 1 : Infinity;
    } else if (!weak && topology.strongCount[to] > 1) {
      joins.add(to);
    }
  });
  return joins.size === 0 ? undefined : { loopOf, entries, joins: [...joins] };
}
