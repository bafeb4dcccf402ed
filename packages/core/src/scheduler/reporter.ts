import type { Failure } from "../errors.js";
import { flowOf } from "../graph/flow.js";
import type { Graph } from "../graph/graph.js";
import type { Task } from "../graph/task.js";
import type { BatchReport, Queue } from "../queue.js";
import type { EventHub, RunStart } from "./events.js";

/** The captures in a batch, by position: their tasks, and the numbers of those calls. */
export interface Members {
  readonly tasks: number[];
  readonly calls: number[];
}

/** Makes one run's events, if anybody listens. */
export class Reporter {
  readonly #hub: EventHub;
  readonly #run: number;
  readonly #graph: Graph;
  #calls = 0;
  #stop: Failure | undefined = undefined;

  constructor(hub: EventHub, run: number, graph: Graph) {
    this.#hub = hub;
    this.#run = run;
    this.#graph = graph;
  }

  get profiling(): boolean {
    return this.#hub.profiling;
  }

  runStart(parent: Reporter | undefined, parentTask: number, parentCall?: number): void {
    if (!this.#hub.observed) return;
    const event: RunStart = { ...this.#stamp("run-start"), flow: flowOf(this.#graph) };
    const above = parent && { run: parent.#run, task: parent.#graph.tasks[parentTask] };
    this.#hub.emit(above === undefined ? event : { ...event, parent: above }, { parentCall });
  }

  /** The run's signal is about to abort, for this reason. */
  runStop(reason: Failure): void {
    this.#stop = reason;
  }

  runEnd(failure: Failure | undefined): void {
    if (!this.#hub.observed) return;
    this.#hub.emit({ ...this.#stamp("run-end"), flow: flowOf(this.#graph), ...failure }, {});
  }

  /** Returns the number of this call within the run, or 0 if nobody listens. */
  taskStart(task: number): number {
    if (!this.#hub.observed) return 0;
    this.#hub.emit(this.#taskEvent("task-start", task), { call: ++this.#calls, index: task });
    return this.#calls;
  }

  taskEnd(task: number, call: number, failure: Failure | undefined): void {
    if (!this.#hub.observed) return;
    const event = this.#taskEvent("task-end", task);
    const details = { call, stop: this.#stop };
    this.#hub.emit(failure === undefined ? event : { ...event, ...failure }, details);
  }

  attemptStart(task: number, call: number, item: number | undefined, attempt: number): void {
    if (!this.#hub.observed) return;
    this.#hub.emit(this.#attemptEvent("attempt-start", task, item, attempt), { call });
  }

  attemptEnd(
    task: number,
    call: number,
    item: number | undefined,
    attempt: number,
    failure: Failure | undefined,
  ): void {
    if (!this.#hub.observed) return;
    const event = this.#attemptEvent("attempt-end", task, item, attempt);
    this.#hub.emit(Object.assign(event, failure), { call, stop: this.#stop });
  }

  /** Returns the function that reports this batch's end. */
  batchSubmit({ name: queue }: Queue, members: Members): (outcome: BatchReport) => void {
    let handles: Task[] | undefined;
    const tasks = (): Task[] => (handles ??= members.tasks.map((task) => this.#graph.tasks[task]));
    if (this.#hub.observed) {
      const event = { ...this.#stamp("batch-submit"), queue, tasks: tasks() };
      this.#hub.emit(event, { calls: members.calls });
    }
    return ({ failure, spans, droppedSpans }) => {
      if (!this.#hub.observed) return;
      const ending = failure && { error: failure.error };
      const event = { ...this.#stamp("batch-end"), queue, tasks: tasks(), ...ending };
      this.#hub.emit(event, { spans, droppedSpans, calls: members.calls, stop: this.#stop });
    };
  }

  #taskEvent<Type extends string>(type: Type, index: number) {
    return { type, time: performance.now(), run: this.#run, task: this.#graph.tasks[index] };
  }

  #attemptEvent<Type extends string>(
    type: Type,
    task: number,
    item: number | undefined,
    attempt: number,
  ) {
    return Object.assign(
      this.#taskEvent(type, task),
      item === undefined ? { attempt } : { item, attempt },
    );
  }

  #stamp<Type extends string>(type: Type): { type: Type; time: number; run: number } {
    return { type, time: performance.now(), run: this.#run };
  }
}
