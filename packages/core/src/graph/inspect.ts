// A read-only picture of a flow, for exports and reports. It works on invalid flows too.

import type { QueuedWork } from "../queue.js";
import { type AnyFlow, flowOf, graphOf } from "./flow.js";
import {
  CAPTURE,
  FOR_EACH,
  type ForEachWork,
  type Graph,
  isCondition,
  MODULE,
  type ModuleWork,
  type Rules,
} from "./graph.js";
import { inferEdges } from "./infer.js";
import type { Task } from "./task.js";
import { topologyOf } from "./topology.js";
import { hasCurrentTopology } from "./validate.js";

/** In the order of the kinds' numbers. All later kinds are shown as functions. */
const KINDS = ["function", "condition", "multi-condition", "subflow", "module", "capture"] as const;

export type TaskKind = (typeof KINDS)[number];

export interface FlowDescription {
  readonly name: string;
  /** In the order of their creation. */
  readonly tasks: readonly TaskDescription[];
  /** In the order of their creation, and then the inferred ones. */
  readonly edges: readonly EdgeDescription[];
}

export interface TaskDescription extends Rules {
  readonly task: Task;
  readonly name: string;
  readonly kind: TaskKind;
  /** Set for a `forEach`: how many items may be in flight. */
  readonly itemsAtOnce: number | undefined;
  /** A module's inner flow. Modules may share one, or lead back to a flow above them. */
  readonly flow: AnyFlow | undefined;
  /** A capture's work. */
  readonly work: QueuedWork | undefined;
}

export interface EdgeDescription {
  /** Indices into `tasks`. */
  readonly from: number;
  readonly to: number;
  /** On a weak edge, the index by which the condition picks it. */
  readonly choice: number | undefined;
  readonly inferred?: true;
}

/** `where` names the caller, in case `flow` is no flow. */
export function inspect(flow: AnyFlow, where = "inspect"): FlowDescription {
  const graph = graphOf(flow, where);
  const kinds = graph.kinds.items;
  const tasks = graph.tasks.map((task, index): TaskDescription => {
    const work = graph.works[index];
    return {
      task,
      name: task.name,
      kind: KINDS[kinds[index]] ?? "function",
      itemsAtOnce: kinds[index] === FOR_EACH ? (work as ForEachWork).concurrency : undefined,
      ...graph.rulesOf(index),
      flow: kinds[index] === MODULE ? flowOf((work as ModuleWork).graph) : undefined,
      work: kinds[index] === CAPTURE ? (work as QueuedWork) : undefined,
    };
  });
  const choices = new Int32Array(tasks.length);
  const edges = Array.from({ length: graph.edgeFrom.length }, (_, edge): EdgeDescription => {
    const from = graph.edgeFrom.items[edge];
    const choice = isCondition(kinds[from]) ? choices[from]++ : undefined;
    return { from, to: graph.edgeTo.items[edge], choice };
  });
  return { name: graph.name, tasks, edges: edges.concat(inferredEdgesOf(graph)) };
}

function inferredEdgesOf(graph: Graph): EdgeDescription[] {
  if (!graph.infers) return [];
  const { from, to } = hasCurrentTopology(graph) ? topologyOf(graph).inferred! : inferEdges(graph);
  return Array.from({ length: to.length }, (_, edge) => ({
    from: from.items[edge],
    to: to.items[edge],
    choice: undefined,
    inferred: true,
  }));
}
