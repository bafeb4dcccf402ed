// Calls a task's function, or a forEach's on one item, until it succeeds or may not try again.

import { invalid, isThenable } from "../arguments.js";
import { obeys } from "../causes.js";
import { FlowError } from "../errors.js";
import type { FunctionWork, Rules } from "../graph/graph.js";
import { LONGEST_TIMER_MS } from "../graph/task-options.js";
import type { Calls } from "./calls.js";
import type { Cancellation } from "./cancellation.js";
import { Cleanups } from "./cleanups.js";
import { RunContext } from "./context.js";
import type { RunState } from "./run-state.js";

/** One execution of a task. */
export interface Site {
  readonly run: RunState;
  readonly calls: Calls;
  readonly task: number;
  /** The number that the reporter gave it. */
  readonly call: number;
  readonly rules: Rules;
  readonly cancellation: Cancellation;
}

/** Exactly one is called. By then the run has been told of the error. */
export interface Ending {
  succeeded(value: unknown): void;
  failed(error: unknown): void;
}

export class Attempts {
  readonly #site: Site;
  readonly #work: FunctionWork;
  readonly #item: number | undefined;
  readonly #ending: Ending;
  #number = 0;

  constructor(site: Site, work: FunctionWork, item: number | undefined, ending: Ending) {
    this.#site = site;
    this.#work = work;
    this.#item = item;
    this.#ending = ending;
  }

  /** Needs a slot. */
  start(): void {
    const { run, calls, task, call, rules, cancellation: outer } = this.#site;
    const { timeoutMs } = rules;
    const work = this.#work;
    const number = ++this.#number;
    const cancellation = timeoutMs === undefined ? outer : outer.branch();
    const cleanupErrors: unknown[] = [];
    let onCleanupError = (error: unknown): unknown => cleanupErrors.push(error);
    const cleanups = new Cleanups((error) => onCleanupError(error));
    let timer: ReturnType<typeof setTimeout> | undefined;

    const end = (failure?: { error: unknown }): void => {
      clearTimeout(timer);
      if (cancellation !== outer) cancellation.detach();
      run.report.attemptEnd(task, call, this.#item, number, failure);
    };
    const succeed = (value: unknown): void => {
      end();
      cleanups.leaveTo(run.cleanups);
      this.#ending.succeeded(value);
    };
    const fail = (error: unknown): void => {
      end({ error });
      const errors = [error];
      if (!this.#mayRetry(errors)) {
        cleanups.leaveTo(run.cleanups);
        return this.#giveUp(errors);
      }
      const letGo = calls.hold();
      void Promise.resolve(cleanups.close()).then(async () => {
        onCleanupError = (late) => run.cleanupFailed(late, task);
        if (cleanupErrors.length > 0) this.#giveUp(errors, cleanupErrors);
        else await this.#retry();
        letGo();
      });
    };

    run.report.attemptStart(task, call, this.#item, number);
    run.scheduler.callCount++;
    const deadline = timeoutMs === undefined ? 0 : performance.now() + timeoutMs;
    let value: unknown;
    try {
      value = work(new RunContext(run.context, cancellation, cleanups, task, number));
      if (isThenable(value)) {
        const abandon = calls.awaitResult(task, value, succeed, fail);
        if (timeoutMs === undefined) return;
        const expire = (): void => {
          const error = timedOut(timeoutMs);
          abandon();
          cancellation.cancel(error);
          fail(error);
        };
        timer = setTimeout(expire, Math.max(0, Math.ceil(deadline - performance.now())));
        return;
      }
    } catch (error) {
      return fail(error);
    }
    succeed(value);
  }

  /** `errors` holds the attempt's, and gains any that `when` throws. */
  #mayRetry(errors: unknown[]): boolean {
    const { rules, cancellation } = this.#site;
    const { times = 0, when } = rules.retry ?? {};
    if (this.#number > times || cancellation.reason !== undefined) return false;
    try {
      const verdict: unknown = when === undefined || when(errors[0]);
      if (isThenable(verdict)) throw invalid("retry.when", "its result", "true or false", verdict);
      return Boolean(verdict);
    } catch (error) {
      errors.push(error);
      return false;
    }
  }

  async #retry(): Promise<void> {
    const { calls, task, rules, cancellation } = this.#site;
    const { delayMs } = rules.retry!;
    if (delayMs > 0 && cancellation.reason === undefined) {
      await pause(Math.min(delayMs * 2 ** (this.#number - 1), LONGEST_TIMER_MS), cancellation);
    }
    const resume = (): void => {
      if (cancellation.reason === undefined) this.start();
      else this.#ending.failed(cancellation.reason.error);
    };
    calls.later(() => {
      if (calls.slotIsFree || cancellation.reason !== undefined) resume();
      else calls.awaitSlot(task, cancellation, resume);
    });
  }

  #giveUp(errors: readonly unknown[], cleanupErrors: readonly unknown[] = []): void {
    const { run, task } = this.#site;
    for (const error of errors) {
      failAt(this.#site, error, this.#item, this.#number);
    }
    for (const error of cleanupErrors) run.cleanupFailed(error, task);
    this.#ending.failed(errors[0]);
  }
}

/** Tells the run of an error, unless that only answers the site's own cancellation. */
export function failAt(site: Site, error: unknown, item?: number, attempts = 1): void {
  const { run, task, cancellation } = site;
  if (cancellation.reason !== undefined && obeys(error, cancellation.reason)) return;
  const onItem = item === undefined ? "" : ` on item ${item}`;
  run.fail([task], error, attempts > 1 ? `${onItem} after ${attempts} attempts` : onItem);
}

function timedOut(ms: number): FlowError {
  return new FlowError("TIMEOUT", `It took longer than its timeoutMs of ${ms}.`);
}

function pause(ms: number, cancellation: Cancellation): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      stopListening();
      resolve();
    };
    const timer = setTimeout(end, ms);
    const stopListening = cancellation.listen(end);
  });
}
