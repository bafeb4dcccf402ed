import { refuseJoinedArms } from "./checks/arms.js";
import { findLoopsWithJoins } from "./checks/loops.js";
import { refuseRaces } from "./checks/races.js";
import { refuseCycles, refuseUnreachable } from "./checks/readiness.js";
import { Graph, NEVER } from "./graph.js";
import { Topology, topologyOf } from "./topology.js";

/** The topology of `root`, once it and every flow that it uses as a module have passed the checks. */
export function validTopology(root: Graph): Topology {
  if (root.validAt === Graph.revision) return topologyOf(root);

  // A set's iteration takes in what is added to it, and modules may lead back to each other.
  const graphs = new Set([root]);
  for (const graph of graphs) {
    if (!hasCurrentTopology(graph)) graph.topology = undefined;
    if (graph.topology === undefined) graph.validAt = NEVER;
    graph.topology ??= checkedTopology(graph);
    for (const inner of topologyOf(graph).modules)
      if (inner.validAt !== Graph.revision) graphs.add(inner);
  }
  for (const graph of [...graphs].reverse()) {
    const topology = topologyOf(graph);
    if (graph.infers) continue;
    // A graph that is as it was can gain a race only through a module.
    if (graph.validAt === NEVER || topology.modules.length > 0) refuseRaces(topology);
  }
  for (const graph of graphs) graph.validAt = Graph.revision;
  return topologyOf(root);
}

/** Inferred edges depend on what modules touch, which may have changed. */
export function hasCurrentTopology(graph: Graph): boolean {
  if (graph.topology === undefined) return false;
  return (
    !graph.infers || graph.validAt === Graph.revision || topologyOf(graph).modules.length === 0
  );
}

function checkedTopology(graph: Graph): Topology {
  const topology = new Topology(graph);
  refuseCycles(topology);
  if (!topology.hasConditions) return topology;
  refuseUnreachable(topology);
  if (topology.strongCount.some((count) => count > 1)) {
    const repetition = refuseJoinedArms(topology);
    topology.loops = findLoopsWithJoins(topology, repetition);
  }
  return topology;
}
