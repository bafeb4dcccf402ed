import { invalid, isRecord, requireFunction, requireOptions } from "../arguments.js";
import { FlowError } from "../errors.js";
import { type Access, accessTo, type Resource } from "../queue.js";
import { NO_RULES, type RetryRule, type Rules } from "./graph.js";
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
  /** The tensors that the task reads, for `infer` and the race check. A capture knows its own. */
  readonly reads?: readonly Resource[];
  /** The tensors that it writes or updates. */
  readonly writes?: readonly Resource[];
}

export interface FunctionOptions extends TaskOptions {
  /** How many further attempts may follow a failed one. */
  readonly retry?:
    | number
    | {
        readonly times: number;
        /** The wait before the first retry, 0 by default. It doubles for each further one. */
        readonly delayMs?: number;
        /** Whether this error is worth a retry. By default each is. */
        when?(error: unknown): boolean;
      };
  /** An attempt that takes longer has its `signal` aborted, and fails with `TIMEOUT` at once. */
  readonly timeoutMs?: number;
}

export interface ForEachOptions extends FunctionOptions {
  /** How many items may be in flight. By default there is no limit. */
  readonly concurrency?: number;
}

export const TASK_OPTIONS = ["after", "priority", "acquire", "release", "reads", "writes"];
export const FUNCTION_OPTIONS = [...TASK_OPTIONS, "retry", "timeoutMs"];
export const FOR_EACH_OPTIONS = [...FUNCTION_OPTIONS, "concurrency"];
export const MODULE_OPTIONS = [...TASK_OPTIONS, "input"];

/** Timers fire at once when they are given more. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** `known` are the options that this kind of task takes. */
export function readRules(
  where: string,
  name: string,
  options: FunctionOptions,
  known: readonly string[],
): Rules {
  requireOptions(where, options, known, adviceOn);
  const isPlain =
    (options.priority === undefined || options.priority === 0) &&
    options.acquire === undefined &&
    options.release === undefined &&
    options.reads === undefined &&
    options.writes === undefined &&
    options.retry === undefined &&
    options.timeoutMs === undefined;
  return isPlain ? NO_RULES : readRareRules(where, name, options);
}

function readRareRules(where: string, name: string, options: FunctionOptions): Rules {
  const { priority = 0, acquire, release, reads, writes, retry, timeoutMs } = options;
  if (typeof priority !== "number" || Number.isNaN(priority)) {
    throw invalid(where, "priority", "a number", priority);
  }
  const rules = {
    priority,
    acquire: readSemaphores(where, "acquire", acquire),
    release: readSemaphores(where, "release", release),
    accesses:
      reads === undefined && writes === undefined
        ? undefined
        : [...readAccesses(where, "reads", reads), ...readAccesses(where, "writes", writes)],
    retry: retry === undefined ? undefined : readRetry(where, retry),
    timeoutMs: readTimeout(where, timeoutMs),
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

function adviceOn(option: string): string {
  if (option !== "retry" && option !== "timeoutMs") return "";
  return ` Only flow.task with a function, and flow.forEach, take ${option}: do that work in one.`;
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

function readAccesses(where: string, name: "reads" | "writes", list: unknown = []): Access[] {
  if (!Array.isArray(list)) throw invalid(where, name, "an array of tensors", list);
  return Array.from(list).flatMap((item: Partial<Resource> | undefined, position) => {
    if (item?.[accessTo]) return item[accessTo](name === "writes") ?? [];
    throw invalid(where, `${name}[${position}]`, "a tensor", item);
  });
}

function readRetry(where: string, retry: unknown): RetryRule {
  const isRule = isRecord(retry);
  if (isRule) requireOptions(`${where}: retry`, retry, ["times", "delayMs", "when"]);
  const {
    times = NaN,
    delayMs = 0,
    when,
  } = (isRule ? retry : { times: retry }) as Partial<RetryRule>;
  if (times !== Infinity && !(Number.isSafeInteger(times) && times >= 0)) {
    const count = "a whole number of further attempts, 0 or more";
    if (isRule) throw invalid(where, "retry.times", count, retry.times);
    throw invalid(where, "retry", `${count}, or { times, delayMs, when }`, retry);
  }
  if (typeof delayMs !== "number" || !(delayMs >= 0 && delayMs <= LONGEST_TIMER_MS)) {
    throw invalid(where, "retry.delayMs", `milliseconds, from 0 to ${LONGEST_TIMER_MS}`, delayMs);
  }
  if (when !== undefined) requireFunction(where, "retry.when", when);
  return { times, delayMs, when: when?.bind(retry) };
}

function readTimeout(where: string, ms: unknown): number | undefined {
  if (ms === undefined || ms === Infinity) return undefined;
  if (typeof ms === "number" && ms > 0 && ms <= LONGEST_TIMER_MS) return ms;
  const expected = `milliseconds, above 0 and at most ${LONGEST_TIMER_MS}, or Infinity for no limit`;
  throw invalid(where, "timeoutMs", expected, ms);
}
