import { refuseCycles, refuseUnreachable } from "./checks/readiness.js";
import { Graph } from "./graph.js";
import { Plan } from "./plan.js";

/** The plan of `root`, once it and every flow that it uses as a module have passed the checks. */
export function validPlan(root: Graph): Plan {
  if (root.validAt === Graph.revision) return root.plan!;

  // A set's iteration takes in what is added to it, and modules may lead back to each other.
  const graphs = new Set([root]);
  for (const graph of graphs) {
    graph.plan ??= checkedPlan(graph);
    for (const inner of graph.plan.modules) if (inner.validAt !== Graph.revision) graphs.add(inner);
  }
  for (const graph of graphs) graph.validAt = Graph.revision;
  return root.plan!;
}

function checkedPlan(graph: Graph): Plan {
  const plan = new Plan(graph);
  refuseCycles(plan);
  if (plan.hasConditions) {
    refuseUnreachable(plan);
  }
  return plan;
}
