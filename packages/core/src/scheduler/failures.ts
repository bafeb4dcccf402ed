// The failures of a run and of all the runs inside it.

import { field } from "../causes.js";
import { describe, readError } from "../describe.js";
import type { Graph } from "../graph/graph.js";
import type { RunResult } from "../graph/task.js";
import { warnOnce } from "../warn.js";
import { type TaskError, taskErrorWith, type TaskFailure } from "./task-error.js";

export class Failures {
  readonly #errors: TaskFailure[] = [];
  readonly #result: RunResult;

  /** `result` is the outermost run's. */
  constructor(result: RunResult) {
    this.#result = result;
  }

  add({ tasks: handles }: Graph, tasks: readonly number[], error: unknown): void {
    for (const task of tasks) this.#errors.push({ task: handles[task], error });
  }

  /** An error about this failure, which lists all the others too, later ones among them. */
  errorFor(graph: Graph, tasks: readonly number[], cause: unknown, place: string): TaskError {
    const details = { place, errors: this.#errors, result: this.#result };
    const blamed = tasks.map((task) => graph.tasks[task]);
    return taskErrorWith(details, graph.name, blamed, cause);
  }

  /** Whether `error` is one that shows this list. */
  areListedIn(error: unknown): boolean {
    return field(error, "errors") === this.#errors;
  }
}

/** For a cleanup's error that no `TaskError` can carry any more. */
export function warnOfLostCleanup({ name }: Graph, error: unknown): void {
  const reason = readError(error)?.message ?? `it threw ${describe(error)}.`;
  warnOnce(
    "CLEANUP_FAILED",
    `A cleanup in flow "${name}" failed after its run had ended or was aborted: ${reason}`,
  );
}
