import { describe, readError } from "../describe.js";
import { FlowError } from "../errors.js";
import { nameTasks, type Task } from "../graph/task.js";

/** How a run fails. `cause` is what was thrown, however deep in subflows and modules. */
export class TaskError extends FlowError {
  override name = "TaskError";
  /** The task that failed, or all that may have: a device cannot always tell a batch's apart. */
  readonly tasks: readonly Task[];

  constructor(flowName: string, tasks: readonly Task[], cause: unknown) {
    const subject = `${tasks.length === 1 ? "Task" : "Tasks"} ${nameTasks(tasks)}`;
    const reason = readError(cause)?.message ?? `it threw ${describe(cause)}.`;
    super("TASK_FAILED", `${subject} of flow "${flowName}" failed: ${reason}`, { cause });
    this.tasks = tasks;
  }
}
