import type { Failure } from "../errors.js";
import type { RunResult } from "../graph/task.js";
import type { Topology } from "../graph/topology.js";
import type { ReturnedWork } from "../unrun.js";
import type { Permits } from "./permits.js";
import type { Holder } from "./pool.js";
import type { Reporter } from "./reporter.js";
import type { Runnable, Scheduler } from "./scheduler.js";
import type { RunContext, Values } from "./values.js";

export type OnEnd = (result: RunResult, failure: Failure | undefined) => void;

/** A run, as its dispatcher and the search for deadlocks know it. */
export interface RunState extends Holder, Runnable {
  readonly scheduler: Scheduler;
  readonly topology: Topology;
  readonly parent: RunState | undefined;
  readonly parentTask: number;
  readonly children: readonly RunState[];
  /** The runs whose promises its tasks returned. What a task merely awaits cannot be seen. */
  readonly returnedRuns: ReadonlySet<{ readonly run: RunState }>;
  readonly returnedWork: ReturnedWork;
  readonly permits: Permits;
  readonly values: Values;
  readonly context: RunContext;
  readonly report: Reporter;
  /** The first error, or the abort's reason. Once it is set, nothing new starts. */
  readonly failure: Failure | undefined;
  /** Whether the run will move on without help from any other. */
  readonly atWork: boolean;
  /** Starts a subflow or a module. */
  spawn(task: number, call: number, topology: Topology, input: unknown, onEnd: OnEnd): void;
  /** A task has returned `promise`. If that is a run's, this waits for it until the result is called. */
  noteReturned(promise: object): (() => void) | undefined;
  fail(tasks: readonly number[], cause: unknown): void;
  /** Stops the outermost run and all that are inside it. */
  stop(error: unknown): void;
}
