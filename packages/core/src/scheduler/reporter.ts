import type { Failure } from "../errors.js";
import type { Graph } from "../graph/graph.js";
import type { Task } from "../graph/task.js";
import type { BatchReport, Queue } from "../queue.js";
import type { EventHub, RunStart } from "./events.js";

/** Makes one run's events, if anybody listens. */
export class Reporter {
  readonly #hub: EventHub;
  readonly #run: number;
  readonly #graph: Graph;

  constructor(hub: EventHub, run: number, graph: Graph) {
    this.#hub = hub;
    this.#run = run;
    this.#graph = graph;
  }

  get profiling(): boolean {
    return this.#hub.profiling;
  }

  runStart(parent: Reporter | undefined, parentTask: number): void {
    if (!this.#hub.observed) return;
    const event: RunStart = { ...this.#stamp("run-start"), flow: this.#graph.flow };
    const above = parent && { run: parent.#run, task: parent.#graph.tasks[parentTask] };
    this.#hub.emit(above === undefined ? event : { ...event, parent: above });
  }

  runEnd(failure: Failure | undefined): void {
    if (!this.#hub.observed) return;
    this.#hub.emit({ ...this.#stamp("run-end"), flow: this.#graph.flow, ...failure });
  }

  taskStart(task: number): void {
    if (this.#hub.observed) this.#emitTask("task-start", task, undefined);
  }

  taskEnd(task: number, failure: Failure | undefined): void {
    if (this.#hub.observed) this.#emitTask("task-end", task, failure);
  }

  /** Returns the function that reports this batch's end. */
  batchSubmit({ name: queue }: Queue, indices: readonly number[]): (outcome: BatchReport) => void {
    let handles: Task[] | undefined;
    const tasks = (): Task[] => (handles ??= indices.map((task) => this.#graph.tasks[task]));
    if (this.#hub.observed)
      this.#hub.emit({ ...this.#stamp("batch-submit"), queue, tasks: tasks() });
    return (outcome) => {
      if (!this.#hub.observed) return;
      const failure = outcome.failure && { error: outcome.failure.error };
      const event = { ...this.#stamp("batch-end"), queue, tasks: tasks(), ...failure };
      this.#hub.emitBatchEnd(event, outcome);
    };
  }

  #emitTask(type: "task-start" | "task-end", index: number, failure: Failure | undefined): void {
    const event = { type, time: performance.now(), run: this.#run, task: this.#graph.tasks[index] };
    this.#hub.emit(failure === undefined ? event : { ...event, ...failure });
  }

  #stamp<Type extends string>(type: Type): { type: Type; time: number; run: number } {
    return { type, time: performance.now(), run: this.#run };
  }
}
