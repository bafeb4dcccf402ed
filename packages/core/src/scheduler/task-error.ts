import { describe, readError } from "../describe.js";
import { FlowError } from "../errors.js";
import { nameTasks, type RunResult, type Task } from "../graph/task.js";

export interface TaskFailure {
  readonly task: Task;
  readonly error: unknown;
}

interface Details {
  /** Such as " on item 3". */
  readonly place: string;
  /** The run goes on adding to these until it ends. */
  readonly errors: readonly TaskFailure[];
  readonly result: RunResult;
}

const NO_RESULT: RunResult = {
  has: () => false,
  get() {
    throw new FlowError("NOT_RUN", "get: no run made this TaskError, so it has no values.");
  },
};

/** How a run fails. `cause` is what was thrown, however deep in subflows and modules. */
export class TaskError extends FlowError {
  override name = "TaskError";
  /** The task that failed, or all that may have: a device cannot always tell a batch's apart. */
  readonly tasks: readonly Task[];
  /** Every failure of the run, in order, without those of tasks that only obeyed their signal. */
  declare readonly errors: readonly TaskFailure[];
  /** The values of the tasks that did finish. */
  declare readonly result: RunResult;

  constructor(flowName: string, tasks: readonly Task[], cause: unknown);
  constructor(flowName: string, tasks: readonly Task[], cause: unknown, details?: Details) {
    const subject = `${tasks.length === 1 ? "Task" : "Tasks"} ${nameTasks(tasks)}`;
    const reason = readError(cause)?.message ?? `it threw ${describe(cause)}.`;
    const message = `${subject} of flow "${flowName}" failed${details?.place ?? ""}: ${reason}`;
    super("TASK_FAILED", message, { cause });
    this.tasks = tasks;
    // Not enumerable, as with an AggregateError, so that logs stay short.
    Object.defineProperties(this, {
      errors: { value: details?.errors ?? tasks.map((task) => ({ task, error: cause })) },
      result: { value: details?.result ?? NO_RESULT },
    });
  }
}

export function taskErrorWith(
  details: Details,
  ...rest: ConstructorParameters<typeof TaskError>
): TaskError {
  return Reflect.construct(TaskError, [...rest, details]);
}
