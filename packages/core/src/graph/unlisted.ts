// With `infer`, a function that has no `reads` and no `writes` gets no edges. This warns when one
// uses, before its first `await`, what another task touches, and nothing orders the two.

import type { Access } from "../queue.js";
import { callAsItem, type Sharer, type Watch } from "../sharing.js";
import { warnOnce } from "../warn.js";
import { rowOf } from "./adjacency.js";
import { Footprints } from "./footprint.js";
import type { Graph } from "./graph.js";
import { type Topology, topologyOf } from "./topology.js";

type Use = { readonly task: number; readonly access: Access };

/** Each may cost a walk over the graph. */
const MOST_ACCESSES = 100;

const ALONE: Sharer = { inFlight: false };

export class UnlistedWatch {
  readonly #graph: Graph;
  readonly #uses = new WeakMap<Topology, Map<object, Use[]>>();
  #accessesLeft = MOST_ACCESSES;

  constructor(graph: Graph) {
    this.#graph = graph;
  }

  /** `work`, as a function of `task`, under this watch. */
  watched<Given extends unknown[]>(task: number, work: (...given: Given) => unknown): typeof work {
    const watch: Watch = {
      active: true,
      check: (accesses) => accesses.forEach((access) => this.#check(task, access)),
    };
    return (...given) =>
      this.#accessesLeft > 0 ? callAsItem(watch, ALONE, () => work(...given)) : work(...given);
  }

  #check(task: number, access: Access): void {
    const graph = this.#graph;
    // The flow has changed since this run began.
    if (graph.topology === undefined || this.#accessesLeft-- <= 0) return;
    const topology = topologyOf(graph);
    // A semaphore may keep the two apart on purpose.
    if (topology.usesPermits !== undefined) return;
    const rivals = this.#usesOf(topology, access.resource).filter(
      (use) => (use.access.writes || access.writes) && use.access.overlaps(access),
    );
    if (rivals.length === 0) return;
    const ordered = orderedWith(topology, task);
    const rival = rivals.find((use) => !ordered.has(use.task));
    if (rival === undefined) return;
    this.#accessesLeft = 0;
    const list = access.writes ? "writes" : "reads";
    warnOnce(
      "UNLISTED_TENSOR",
      `Task "${graph.tasks[task].name}" of flow "${graph.name}" ${list} ${access.label}, which ` +
        `"${graph.tasks[rival.task].name}" ${rival.access.writes ? "writes" : "reads"}, and no edge ` +
        `orders the two: infer cannot see into a function. List the tensor in its option ${list}.`,
    );
  }

  #usesOf(topology: Topology, resource: object): readonly Use[] {
    const uses = this.#uses.get(topology) ?? usesByResource(topology);
    this.#uses.set(topology, uses);
    return uses.get(resource) ?? [];
  }
}

function usesByResource({ graph, size }: Topology): Map<object, Use[]> {
  const [footprints, uses] = [new Footprints(), new Map<object, Use[]>()];
  for (let task = 0; task < size; task++) {
    for (const access of footprints.of(graph, task).accesses) {
      if (!uses.has(access.resource)) uses.set(access.resource, []);
      uses.get(access.resource)!.push({ task, access });
    }
  }
  return uses;
}

/** The tasks that a path leads to from `task`, or from which one leads to it. */
function orderedWith({ successors, incoming }: Topology, task: number): Set<number> {
  // A set's iteration takes in what is added to it.
  const [later, earlier] = [new Set([task]), new Set([task])];
  for (const each of later) for (const next of rowOf(successors, each)) later.add(next);
  for (const each of earlier) {
    for (const edge of rowOf(incoming.strong, each)) earlier.add(incoming.origin[edge]);
  }
  return new Set([...later, ...earlier]);
}
