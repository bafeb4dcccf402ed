import { invalid } from "../arguments.js";
import { FlowError } from "../errors.js";
import { NO_RULES, type Rules } from "./graph.js";
import { Semaphore, takenInBulk } from "./semaphore.js";
import type { Task } from "./task.js";

export interface TaskOptions {
  /** Adds an edge from each of these to the new task. */
  readonly after?: readonly Task[];
  /** Among ready tasks, higher goes first. The default is 0. */
  readonly priority?: number;
  /** The task starts once it has a permit of each, which it gets all at once. */
  readonly acquire?: readonly Semaphore[];
  /** When the task finishes, the run gives back a permit of each. */
  readonly release?: readonly Semaphore[];
}

export const TASK_OPTIONS = ["after", "priority", "acquire", "release"];

export function readRules(where: string, name: string, options: TaskOptions): Rules {
  const { priority = 0, acquire, release } = options;
  if (priority === 0 && acquire === undefined && release === undefined) return NO_RULES;
  if (typeof priority !== "number" || Number.isNaN(priority)) {
    throw invalid(where, "priority", "a number", priority);
  }
  const rules = {
    priority,
    acquire: readSemaphores(where, "acquire", acquire),
    release: readSemaphores(where, "release", release),
  };
  for (const [semaphore, count] of countEach(rules.acquire)) {
    if (count > semaphore.permits) {
      throw new FlowError(
        "INVALID_ARGUMENT",
        `${where}: "${name}" would acquire ${count} permits of a semaphore that has only ` +
          `${semaphore.permits}, so it could never start. Each entry of acquire takes a permit: ` +
          `list the semaphore fewer times, or give it more permits.`,
      );
    }
    if (count > 1) takenInBulk.add(semaphore);
  }
  return rules;
}

function countEach<T>(items: readonly T[]): Map<T, number> {
  const counts = new Map<T, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

function readSemaphores(where: string, name: string, list: unknown): readonly Semaphore[] {
  if (list === undefined) return NO_RULES.acquire;
  if (!Array.isArray(list)) throw invalid(where, name, "an array of semaphores", list);
  return Array.from(list, (item: unknown, position) => {
    if (item instanceof Semaphore) return item;
    throw invalid(where, `${name}[${position}]`, "a Semaphore", item);
  });
}
