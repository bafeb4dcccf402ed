import { refuseJoinedArms } from "./checks/arms.js";
import { findLoopsWithJoins } from "./checks/loops.js";
import { refuseRaces } from "./checks/races.js";
import { refuseCycles, refuseUnreachable } from "./checks/readiness.js";
import { Graph, NEVER } from "./graph.js";
import { Plan } from "./plan.js";

/** The plan of `root`, once it and every flow that it uses as a module have passed the checks. */
export function validPlan(root: Graph): Plan {
  if (root.validAt === Graph.revision) return root.plan!;

  // A set's iteration takes in what is added to it, and modules may lead back to each other.
  const graphs = new Set([root]);
  for (const graph of graphs) {
    if (graph.plan === undefined) graph.validAt = NEVER;
    graph.plan ??= checkedPlan(graph);
    for (const inner of graph.plan.modules) if (inner.validAt !== Graph.revision) graphs.add(inner);
  }
  for (const { plan, validAt } of [...graphs].reverse()) {
    // A graph that is as it was can gain a race only through a module.
    if (validAt === NEVER || plan!.modules.length > 0) refuseRaces(plan!);
  }
  for (const graph of graphs) graph.validAt = Graph.revision;
  return root.plan!;
}

function checkedPlan(graph: Graph): Plan {
  const plan = new Plan(graph);
  refuseCycles(plan);
  if (!plan.hasConditions) return plan;
  refuseUnreachable(plan);
  if (plan.strongCount.some((count) => count > 1)) {
    const repetition = refuseJoinedArms(plan);
    plan.loops = findLoopsWithJoins(plan, repetition);
  }
  return plan;
}
