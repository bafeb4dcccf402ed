import { invalid } from "../arguments.js";
import { FlowError } from "../errors.js";
import type { Graph } from "./graph.js";

declare const valueType: unique symbol;

/** A task of one flow. `T` is the value that it gives. */
export interface Task<T = unknown> {
  readonly name: string;
  /** Adds an edge from this task to each of `tasks`. A condition numbers them in this order. */
  precede(...tasks: Task[]): this;
  /** Adds an edge from each of `tasks` to this task. */
  succeed(...tasks: Task[]): this;
  readonly [valueType]: T;
}

/** The values of one run. */
export interface RunResult {
  /** The task's latest value in this run. Throws if it has not run. */
  readonly get: <T>(task: Task<T>) => T;
  /** Whether the task has finished at least once in this run. */
  readonly has: (task: Task) => boolean;
}

/** What a task's function is given. */
export interface Context<Input = void> extends RunResult {
  readonly input: Input;
  /** Aborts when the run fails or is aborted. */
  readonly signal: AbortSignal;
}

/** A task is only a place in its graph's columns, which keeps it small. */
export class TaskHandle<T = unknown> implements Task<T> {
  declare readonly [valueType]: T;
  readonly name: string;
  readonly #graph: Graph;
  readonly #index: number;

  constructor(name: string, graph: Graph, index: number) {
    this.name = name;
    this.#graph = graph;
    this.#index = index;
  }

  /** The task's index in `graph`, or -1 for anything that is no task of it. */
  static indexIn(graph: Graph, task: unknown): number {
    return task instanceof TaskHandle && task.#graph === graph ? task.#index : -1;
  }

  /** Refuses anything that cannot be one end of an edge in `graph`. */
  static requireIn(graph: Graph, where: string, name: string, task: unknown, peer: string): void {
    if (!(task instanceof TaskHandle)) throw invalid(where, name, "a task", task);
    if (task.#graph === graph) return;
    throw new FlowError(
      "FOREIGN_TASK",
      `${where}: "${peer}" is in flow "${graph.name}" but "${task.name}" is in another flow, ` +
        `"${task.#graph.name}". An edge stays within one flow; compose flows with flow.module.`,
    );
  }

  precede(...tasks: Task[]): this {
    this.#requirePeers("task.precede", tasks);
    for (const task of tasks) this.#graph.addEdge(this.#index, (task as TaskHandle).#index);
    return this;
  }

  succeed(...tasks: Task[]): this {
    this.#requirePeers("task.succeed", tasks);
    for (const task of tasks) this.#graph.addEdge((task as TaskHandle).#index, this.#index);
    return this;
  }

  #requirePeers(where: string, tasks: readonly Task[]): void {
    for (const task of tasks) {
      TaskHandle.requireIn(this.#graph, where, "each argument", task, this.name);
    }
  }
}

const MOST_NAMES = 12;

/** Quoted names for a message, cut short where there are many. */
export function nameTasks(tasks: readonly Task[], separator = ", "): string {
  const names = tasks.slice(0, MOST_NAMES).map((task) => `"${task.name}"`);
  if (tasks.length > MOST_NAMES) names.push(`… (${tasks.length - MOST_NAMES} more)`);
  return names.join(separator);
}
