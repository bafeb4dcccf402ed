// Walks a topology as a run would, to find the tasks that can run and the tasks that must.

import { isCondition } from "../graph.js";
import type { Topology } from "../topology.js";

/**
 * The tasks that become ready, each after what makes it so, beginning with `seeds`. Conditions pick
 * either all their successors or none.
 */
export function readyOrder(
  topology: Topology,
  seeds: ArrayLike<number>,
  picks: "all" | "none",
): Int32Array {
  const { start, items } = topology.successors;
  const missing = topology.strongCount.slice();
  const listed = new Uint8Array(topology.size);
  const order = new Int32Array(topology.size);
  let count = 0;
  for (; count < seeds.length; count++) listed[(order[count] = seeds[count])] = 1;
  for (let next = 0; next < count; next++) {
    const task = order[next];
    const weak = isCondition(topology.kinds[task]);
    if (weak && picks === "none") continue;
    for (let edge = start[task]; edge < start[task + 1]; edge++) {
      const target = items[edge];
      if ((weak || --missing[target] === 0) && listed[target] === 0) {
        listed[target] = 1;
        order[count++] = target;
      }
    }
  }
  return order.subarray(0, count);
}

/** The tasks that run whatever the conditions pick, each after its strong predecessors. */
export function certainOrder(topology: Topology): Int32Array {
  return readyOrder(topology, topology.sources, "none");
}

/** Each task's place in `order`, or -1. */
export function positionsIn(order: Int32Array, size: number): Int32Array {
  const positions = new Int32Array(size).fill(-1);
  for (let position = 0; position < order.length; position++) positions[order[position]] = position;
  return positions;
}
