import { Observable, Subject } from "../rxjs.js";
import type { Failure } from "../errors.js";
import type { AnyFlow } from "../graph/flow.js";
import type { Task } from "../graph/task.js";
import type { BatchReport } from "../queue.js";

interface Event<Type extends string> {
  readonly type: Type;
  /** In milliseconds, on the clock of `performance.now()`. */
  readonly time: number;
  /** The run's number in its executor. A subflow or a module is a run of its own. */
  readonly run: number;
}

interface Ending {
  /** Present only if it failed or was aborted. */
  readonly error?: unknown;
}

export interface RunStart extends Event<"run-start"> {
  /** For a subflow, the child flow as it was built. */
  readonly flow: AnyFlow;
  /** For a subflow or a module, the run and the task that wait for it. */
  readonly parent?: { readonly run: number; readonly task: Task };
}

export interface RunEnd extends Event<"run-end">, Ending {
  readonly flow: AnyFlow;
}

/** A capture starts when it joins a batch, and ends with that batch. */
export interface TaskStart extends Event<"task-start"> {
  readonly task: Task;
}

export interface TaskEnd extends Event<"task-end">, Ending {
  readonly task: Task;
}

interface Attempt {
  readonly task: Task;
  /** In a `forEach`, the item's index. */
  readonly item?: number;
  /** 1, and one more for each retry. */
  readonly attempt: number;
}

/** One call of the function of a task with `retry` or `timeoutMs`, or of a `forEach` on an item. */
export interface AttemptStart extends Event<"attempt-start">, Attempt {}

export interface AttemptEnd extends Event<"attempt-end">, Attempt, Ending {}

export interface BatchSubmit extends Event<"batch-submit"> {
  /** The device's name. A run's batches on one device end in the order of their submission. */
  readonly queue: string;
  /** The same array in both events of a batch. */
  readonly tasks: readonly Task[];
}

export interface BatchEnd extends Event<"batch-end">, Ending {
  readonly queue: string;
  readonly tasks: readonly Task[];
}

/** More types may come, so ignore those that you do not know. */
export type FlowEvent =
  | RunStart
  | RunEnd
  | TaskStart
  | TaskEnd
  | AttemptStart
  | AttemptEnd
  | BatchSubmit
  | BatchEnd;

interface Stop {
  /** The reason, if the run has stopped. */
  readonly stop: Failure | undefined;
}

/**
 * What a recording needs beyond each public event. A task can be under way several times at once,
 * so each of its calls has a number. A batch's `calls` and its spans' positions follow its `tasks`,
 * and `calls` is the same array in both its events.
 */
interface Details {
  "run-start": { readonly parentCall: number | undefined };
  "run-end": object;
  /** `index` is the task's place in its flow. */
  "task-start": { readonly call: number; readonly index: number };
  "task-end": Stop & { readonly call: number };
  "attempt-start": { readonly call: number };
  "attempt-end": Stop & { readonly call: number };
  "batch-submit": { readonly calls: readonly number[] };
  "batch-end": Stop &
    Pick<BatchReport, "spans" | "droppedSpans"> & { readonly calls: readonly number[] };
}

export type Profiled<E extends FlowEvent> = E extends unknown ? E & Details[E["type"]] : never;

/** A run that never started, and so has no public event. */
export interface Refusal extends Failure {
  readonly type: "refusal";
  readonly flow: AnyFlow;
}

export type ProfiledEvent = Profiled<FlowEvent> | Refusal;

/** An executor's events. Callers test `observed` first, so that unheard events are never made. */
export class EventHub {
  observed = false;
  readonly #plain = new Subject<FlowEvent>();
  readonly #profiled = new Subject<ProfiledEvent>();
  readonly events = this.#watch(this.#plain);
  /** While this has a subscriber, batches are profiled. */
  readonly profiledEvents = this.#watch(this.#profiled);

  get profiling(): boolean {
    return this.#profiled.observed;
  }

  /** Takes `details` over, since copying both would cost more than all the rest of a task. */
  emit<E extends FlowEvent>(event: E, details: Details[E["type"]]): void {
    if (this.profiling) this.#profiled.next(Object.assign(details, event) as ProfiledEvent);
    this.#plain.next(event);
  }

  emitRefusal(flow: AnyFlow, error: unknown): void {
    this.#profiled.next({ type: "refusal", flow, error });
  }

  #watch<T>(subject: Subject<T>): Observable<T> {
    return new Observable((subscriber) => {
      const subscription = subject.subscribe(subscriber);
      this.observed = true;
      return () => {
        subscription.unsubscribe();
        this.observed = this.#plain.observed || this.#profiled.observed;
      };
    });
  }
}
