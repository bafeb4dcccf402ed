import type { Failure } from "../errors.js";
import type { RunResult } from "../graph/task.js";
import type { Topology } from "../graph/topology.js";
import type { ReturnedWork } from "../unrun.js";
import type { Cancellation } from "./cancellation.js";
import type { Cleanups } from "./cleanups.js";
import type { RunContext } from "./context.js";
import type { Permits } from "./permits.js";
import type { Holder } from "./pool.js";
import type { Reporter } from "./reporter.js";
import type { Runnable, Scheduler } from "./scheduler.js";
import type { Values } from "./values.js";

export type OnEnd = (result: RunResult, failure: Failure | undefined) => void;

/** A run, as its dispatcher and the search for deadlocks know it. */
export interface RunState extends Holder, Runnable {
  readonly scheduler: Scheduler;
  readonly topology: Topology;
  readonly parent: RunState | undefined;
  readonly parentTask: number;
  readonly children: readonly RunState[];
  /** The runs whose promises its tasks returned. What a task merely awaits cannot be seen. */
  readonly returnedRuns: ReadonlySet<{ readonly run: RunState; readonly task: number }>;
  readonly returnedWork: ReturnedWork;
  readonly permits: Permits;
  readonly values: Values;
  readonly context: RunContext;
  readonly cancellation: Cancellation;
  readonly cleanups: Cleanups;
  readonly report: Reporter;
  /** Whether a failed task stops only what depends on it. */
  readonly continues: boolean;
  /** The first failure of a task, here or further inside. */
  readonly firstFailure: Failure | undefined;
  /** Why the run has stopped: an error, or the abort's reason. Once it is set, nothing new starts. */
  readonly stopReason: Failure | undefined;
  /** Whether the run will move on without help from any other. */
  readonly atWork: boolean;
  /** Starts a subflow or a module. */
  spawn(task: number, call: number, topology: Topology, input: unknown, onEnd: OnEnd): void;
  /** `task` has returned `promise`. If that is a run's, this waits for it until the result is called. */
  noteReturned(task: number, promise: object): (() => void) | undefined;
  /** `place` follows "failed" in the message. Stops the run, unless it continues. */
  fail(tasks: readonly number[], cause: unknown, place?: string): void;
  /** As `fail`, for what no run can continue after. */
  halt(tasks: readonly number[], cause: unknown): void;
  cleanupFailed(error: unknown, task: number | undefined): void;
  /** Stops the outermost run and all that are inside it. */
  stop(error: unknown): void;
}
