/// <reference lib="esnext.disposable" preserve="true" />

import { invalid } from "../arguments.js";
import { FlowError } from "../errors.js";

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

/** What a task knows of its run. */
export interface Context<Input = void> extends RunResult {
  readonly input: Input;
  /** Aborts when the run fails or is aborted. */
  readonly signal: AbortSignal;
}

/** What a task's function is given. */
export interface TaskContext<Input = void> extends Context<Input> {
  /** 1, and one more for each retry. */
  readonly attempt: number;
  /** Leaves `cleanup` for the end of the run, however it ends, or for before this attempt's retry. */
  readonly defer: (cleanup: () => unknown) => void;
  /** Defers the disposal of `disposable`, and returns it. */
  readonly use: <T extends Disposable | AsyncDisposable | null | undefined>(disposable: T) => T;
}

/** The graph that a task is in. */
interface TaskOwner {
  readonly name: string;
  addEdge(from: number, to: number): void;
}

/** A task is only a place in its graph's columns, which keeps it small. */
export class TaskHandle<T = unknown> implements Task<T> {
  declare readonly [valueType]: T;
  readonly name: string;
  readonly #graph: TaskOwner;
  readonly #index: number;

  constructor(name: string, graph: TaskOwner, index: number) {
    this.name = name;
    this.#graph = graph;
    this.#index = index;
  }

  get [Symbol.toStringTag](): string {
    return "Task";
  }

  /** The task's index in `graph`, or -1 for anything that is no task of it. */
  static indexIn(graph: TaskOwner, task: unknown): number {
    return task instanceof TaskHandle && task.#graph === graph ? task.#index : -1;
  }

  /** Refuses `tasks` unless each can share an edge with `peer`, a task of `graph`. */
  static requirePeers(
    graph: TaskOwner,
    peer: string,
    tasks: readonly unknown[],
    where: string,
  ): void {
    for (let i = 0; i < tasks.length; i++) {
      const task = tasks[i];
      if (!(task instanceof TaskHandle)) throw invalid(where, `item ${i + 1}`, "a task", task);
      if (task.#graph !== graph) throw foreignEdge(where, peer, graph, task.name, task.#graph);
    }
  }

  /** `tasks` must have passed `requirePeers`. */
  static addEdgesFrom(graph: TaskOwner, tasks: readonly Task[], to: number): void {
    for (let i = 0; i < tasks.length; i++) graph.addEdge((tasks[i] as TaskHandle).#index, to);
  }

  precede(...tasks: Task[]): this {
    const graph = this.#graph;
    TaskHandle.requirePeers(graph, this.name, tasks, "task.precede");
    for (let i = 0; i < tasks.length; i++)
      graph.addEdge(this.#index, (tasks[i] as TaskHandle).#index);
    return this;
  }

  succeed(...tasks: Task[]): this {
    TaskHandle.requirePeers(this.#graph, this.name, tasks, "task.succeed");
    TaskHandle.addEdgesFrom(this.#graph, tasks, this.#index);
    return this;
  }
}

function foreignEdge(
  where: string,
  ours: string,
  home: TaskOwner,
  theirs: string,
  away: TaskOwner,
): FlowError {
  return new FlowError(
    "FOREIGN_TASK",
    `${where}: "${ours}" is in flow "${home.name}" but "${theirs}" is in another flow, ` +
      `"${away.name}". An edge stays within one flow. Run the one inside the other, with ` +
      `flow.module or flow.subflow, and give the edge to that task.`,
  );
}

const MOST_NAMES = 12;

/** Quoted names for a message, cut short where there are many. */
export function nameTasks(tasks: readonly Task[], separator = ", "): string {
  const names = tasks.slice(0, MOST_NAMES).map((task) => `"${task.name}"`);
  if (tasks.length > MOST_NAMES) names.push(`… (${tasks.length - MOST_NAMES} more)`);
  return names.join(separator);
}
