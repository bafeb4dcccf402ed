// A read-only picture of a flow, for exports and reports. It works on invalid flows too.

import type { QueuedWork } from "../queue.js";
import { type AnyFlow, flowOf, graphOf } from "./flow.js";
import { CAPTURE, isCondition, MODULE, type ModuleWork } from "./graph.js";
import type { Semaphore } from "./semaphore.js";
import type { Task } from "./task.js";

/** In the order of the kinds' numbers. */
const KINDS = ["function", "condition", "multi-condition", "subflow", "module", "capture"] as const;

export type TaskKind = (typeof KINDS)[number];

export interface FlowDescription {
  readonly name: string;
  /** In the order of their creation. */
  readonly tasks: readonly TaskDescription[];
  /** In the order of their creation. */
  readonly edges: readonly EdgeDescription[];
}

export interface TaskDescription {
  readonly task: Task;
  readonly name: string;
  readonly kind: TaskKind;
  readonly priority: number;
  readonly acquire: readonly Semaphore[];
  readonly release: readonly Semaphore[];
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
      kind: KINDS[kinds[index]],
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
  return { name: graph.name, tasks, edges };
}
