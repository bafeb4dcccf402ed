// Refuses tasks that wait for each other, and so would be skipped in silence.

import { FlowError } from "../../errors.js";
import { rowOf } from "../adjacency.js";
import type { Topology } from "../topology.js";
import { nameTasks } from "../task.js";
import { positionsIn, readyOrder } from "./order.js";

export function refuseCycles(topology: Topology): void {
  if (topology.leadsForward) return;
  const seeds: number[] = [];
  for (let task = 0; task < topology.size; task++)
    if (topology.strongCount[task] === 0) seeds.push(task);
  const order = readyOrder(topology, seeds, "none");
  if (order.length === topology.size) return;

  const cycle = findStuckCycle(topology, order).map((task) => topology.graph.tasks[task]);
  const advice = topology.graph.infers
    ? "With infer, tasks that touch the same elements go in the order in which they were added, " +
      "so add them in the order that you want."
    : "For a loop, close it with flow.condition, and let a task outside the loop precede the one " +
      "that the condition picks.";
  throw new FlowError(
    "CYCLE",
    `Flow "${topology.graph.name}" has a cycle of strong edges: ${nameTasks(cycle, " → ")} → ` +
      `"${cycle[0].name}". Remove one of them. ${advice}`,
  );
}

export function refuseUnreachable(topology: Topology): void {
  const order = readyOrder(topology, topology.sources, "all");
  if (order.length === topology.size) return;

  const cycle = findStuckCycle(topology, order).map((task) => topology.graph.tasks[task]);
  throw new FlowError(
    "NEVER_READY",
    `In flow "${topology.graph.name}", no task on the loop ${nameTasks(cycle, " → ")} → ` +
      `"${cycle[0].name}" can ever become ready, because each waits for the one before it. ` +
      `A loop needs a way in: a task that only tasks outside the loop precede by strong edges, ` +
      `and that a condition picks for each later pass.`,
  );
}

/** A task left out of `order` waits for another one left out, so walking back finds a cycle. */
function findStuckCycle(topology: Topology, order: Int32Array): number[] {
  const { strong, weak, origin } = topology.incoming;
  const positions = positionsIn(order, topology.size);
  const fromStuck = (edge: number): boolean => positions[origin[edge]] < 0;
  const stepOf = new Map<number, number>();
  let task = positions.indexOf(-1);
  while (!stepOf.has(task)) {
    stepOf.set(task, stepOf.size);
    task = origin[rowOf(strong, task).find(fromStuck) ?? rowOf(weak, task).find(fromStuck)!];
  }
  const backwards = [...stepOf.keys()].slice(stepOf.get(task)! + 1);
  return [task, ...backwards.reverse()];
}
