// Calls a task's function, or a forEach's on one item, until it succeeds or may not try again.

import { invalid, isThenable } from "../arguments.js";
import { obeys } from "../causes.js";
import { type Failure, FlowError } from "../errors.js";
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

interface Attempt {
  readonly cancellation: Cancellation;
  readonly cleanups: Cleanups;
}

export class Attempts {
  readonly #site: Site;
  readonly #work: FunctionWork;
  readonly #item: number | undefined;
  readonly #ending: Ending;
  #number = 0;
  /** Set while a failed attempt's cleanups run, whose errors must come after its own. */
  #cleanupErrors: unknown[] | undefined = undefined;

  constructor(site: Site, work: FunctionWork, item: number | undefined, ending: Ending) {
    this.#site = site;
    this.#work = work;
    this.#item = item;
    this.#ending = ending;
  }

  /** Needs a slot. */
  start(): void {
    const { run, task, call, rules, cancellation: outer } = this.#site;
    const work = this.#work;
    const cancellation = rules.timeoutMs === undefined ? outer : outer.branch();
    const cleanups = new Cleanups((error) => {
      if (this.#cleanupErrors === undefined) run.cleanupFailed(error, task);
      else this.#cleanupErrors.push(error);
    });
    const attempt = { cancellation, cleanups };
    run.report.attemptStart(task, call, this.#item, ++this.#number);
    run.scheduler.callCount++;
    const started = performance.now();
    let value: unknown;
    try {
      value = work(new RunContext(run.context, cancellation, cleanups, task, this.#number));
      if (isThenable(value)) return this.#await(attempt, value, started);
    } catch (error) {
      return this.#fail(attempt, error);
    }
    this.#succeed(attempt, value);
  }

  #await(attempt: Attempt, promise: PromiseLike<unknown>, started: number): void {
    const { calls, task, rules } = this.#site;
    const { timeoutMs } = rules;
    let isOver = false;
    const endWith = (ending: () => void): void => {
      if (isOver) return;
      isOver = true;
      clearTimeout(timer);
      letGo();
      ending();
    };
    const expire = (): void => {
      const error = new FlowError("TIMEOUT", `It took longer than its timeoutMs of ${timeoutMs}.`);
      attempt.cancellation.cancel(error);
      this.#fail(attempt, error);
    };
    Promise.resolve(promise).then(
      (value) => endWith(() => this.#succeed(attempt, value)),
      (error: unknown) => endWith(() => this.#fail(attempt, error)),
    );
    const letGo = calls.holdFor(task, promise);
    const leftMs = timeoutMs && Math.max(1, Math.ceil(started + timeoutMs - performance.now()));
    const timer = leftMs && setTimeout(() => endWith(expire), leftMs);
  }

  #end({ cancellation }: Attempt, failure: Failure | undefined): void {
    const { run, task, call, cancellation: outer } = this.#site;
    if (cancellation !== outer) cancellation.detach();
    run.report.attemptEnd(task, call, this.#item, this.#number, failure);
  }

  #succeed(attempt: Attempt, value: unknown): void {
    this.#end(attempt, undefined);
    attempt.cleanups.leaveTo(this.#site.run.cleanups);
    this.#ending.succeeded(value);
  }

  #fail(attempt: Attempt, error: unknown): void {
    this.#end(attempt, { error });
    const errors = [error];
    if (this.#mayRetry(errors)) {
      void this.#cleanUpAndRetry(attempt, errors).then(this.#site.calls.hold());
    } else {
      attempt.cleanups.leaveTo(this.#site.run.cleanups);
      this.#giveUp(errors);
    }
  }

  async #cleanUpAndRetry({ cleanups }: Attempt, errors: readonly unknown[]): Promise<void> {
    const cleanupErrors = (this.#cleanupErrors = []);
    await cleanups.close();
    this.#cleanupErrors = undefined;
    if (cleanupErrors.length > 0) this.#giveUp(errors, cleanupErrors);
    else await this.#retry();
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
    for (const error of errors) failAt(this.#site, error, this.#item, this.#number);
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
