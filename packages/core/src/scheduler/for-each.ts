// Takes a forEach through its items. An item is taken from the source only when there is room for it.

import { invalid, isThenable } from "../arguments.js";
import type { ForEachWork } from "../graph/graph.js";
import { isSource, openSource, type SourceIterator } from "../source.js";
import { turnIsDue } from "../turns.js";
import { Attempts, type Ending, failAt, type Site } from "./attempts.js";
import { RunContext } from "./context.js";
import { ItemWatch } from "./overlaps.js";

export class ForEach {
  readonly #site: Site;
  readonly #work: ForEachWork;
  readonly #ending: Ending;
  readonly #context: RunContext;
  readonly #watch: ItemWatch;
  readonly #hasAttempts: boolean;
  readonly #stopListening: () => void;
  #results: unknown[] = [];
  #started = 0;
  #iterator: SourceIterator | undefined = undefined;
  #source: "opening" | "idle" | "pulling" | "closing" | "done" = "opening";
  #stopPulling: (() => void) | undefined = undefined;
  /** What the source gave, until its item has started. */
  #pulled: IteratorResult<unknown> | undefined = undefined;
  #awaitsSlot = false;
  #inFlight = 0;
  #isDue = false;
  #hasEnded = false;
  #failure: { readonly error: unknown } | undefined = undefined;

  constructor(given: Site, work: ForEachWork, ending: Ending) {
    const { run, task, rules } = given;
    // Where the run goes on after a failure, the other items must stop all the same.
    const cancellation = run.continues ? given.cancellation.branch() : given.cancellation;
    this.#site = { ...given, cancellation };
    this.#work = work;
    this.#ending = ending;
    this.#context = new RunContext(run.context, cancellation, run.cleanups, task);
    this.#watch = new ItemWatch(run.topology.graph, task);
    this.#hasAttempts = rules.retry !== undefined || rules.timeoutMs !== undefined;
    this.#stopListening = cancellation.listen(() => this.#wake());
  }

  /** Needs a slot. */
  start(): void {
    const { run, calls, task } = this.#site;
    const { list } = this.#work;
    const fail = (error: unknown): void => {
      this.#sourceFailed(error);
      this.#wake();
    };
    const open = (items: unknown): void => {
      try {
        if (!isSource(items)) throw notItems(items);
        // Growing a long list would cost as much as all the rest.
        if (Array.isArray(items)) this.#results = new Array(items.length);
        this.#iterator = openSource(items);
        this.#source = "idle";
        this.#wake();
      } catch (error) {
        fail(error);
      }
    };
    run.scheduler.callCount++;
    try {
      const items = list(this.#context);
      if (!isThenable(items)) return open(items);
      void Promise.resolve(items).then(open, fail).then(calls.holdFor(task, items));
    } catch (error) {
      fail(error);
    }
  }

  #wake(): void {
    if (this.#isDue) return;
    this.#isDue = true;
    this.#site.calls.later(() => {
      this.#isDue = false;
      this.#advance(false);
    });
  }

  #advance(hasSlot: boolean): void {
    const { calls, task, cancellation } = this.#site;
    const { concurrency } = this.#work;
    while (cancellation.reason === undefined && !this.#awaitsSlot && this.#inFlight < concurrency) {
      if (this.#pulled === undefined && this.#source === "idle") this.#pull();
      if (this.#pulled === undefined || cancellation.reason !== undefined) break;
      if (!hasSlot && !calls.slotIsFree) {
        this.#awaitsSlot = true;
        return calls.awaitSlot(task, cancellation, () => {
          this.#awaitsSlot = false;
          this.#advance(true);
        });
      }
      const { value } = this.#pulled;
      this.#pulled = undefined;
      hasSlot = false;
      if (this.#hasAttempts) this.#attempt(value);
      else this.#call(value);
      if (turnIsDue()) return this.#wake();
    }
    if (cancellation.reason !== undefined) this.#closeSource();
    if (this.#source === "done" && this.#inFlight === 0) this.#end();
  }

  #pull(): void {
    try {
      const next = this.#iterator!.next();
      if (!isThenable(next)) return this.#receive(next);
      this.#source = "pulling";
      this.#stopPulling = this.#site.calls.hold();
      const settle = (action: () => void): void => {
        if (this.#source !== "pulling") return;
        this.#source = "idle";
        this.#stopPulling!();
        try {
          action();
        } catch (error) {
          this.#sourceFailed(error);
        }
        this.#wake();
      };
      Promise.resolve(next as PromiseLike<IteratorResult<unknown>>).then(
        (result) => settle(() => this.#receive(result)),
        (error: unknown) => settle(() => this.#sourceFailed(error)),
      );
    } catch (error) {
      this.#sourceFailed(error);
    }
  }

  #receive(result: IteratorResult<unknown>): void {
    if (result.done) this.#source = "done";
    else this.#pulled = result;
  }

  #call(item: unknown): void {
    const { run, task, call } = this.#site;
    const { each } = this.#work;
    const index = this.#started++;
    run.report.attemptStart(task, call, index, 1);
    run.scheduler.callCount++;
    try {
      const value = this.#watch.call(each, item, this.#context, index);
      if (isThenable(value)) return this.#await(index, value);
      this.#results[index] = value;
      run.report.attemptEnd(task, call, index, 1, undefined);
    } catch (error) {
      this.#threw(index, error);
    }
    this.#watch.ended(index);
  }

  #await(index: number, promise: PromiseLike<unknown>): void {
    const { run, calls, task, call } = this.#site;
    const succeed = (value: unknown): void => {
      letGo();
      run.report.attemptEnd(task, call, index, 1, undefined);
      this.#itemEnded(index, value);
    };
    const fail = (error: unknown): void => {
      letGo();
      this.#threw(index, error);
      this.#itemEnded(index, undefined);
    };
    Promise.resolve(promise).then(succeed, fail);
    const letGo = calls.holdFor(task, promise);
    this.#results[index] = undefined;
    this.#inFlight++;
  }

  #attempt(item: unknown): void {
    const { each } = this.#work;
    const index = this.#started++;
    this.#results[index] = undefined;
    this.#inFlight++;
    new Attempts(this.#site, (context) => this.#watch.call(each, item, context, index), index, {
      succeeded: (value) => this.#itemEnded(index, value),
      failed: (error) => {
        this.#stop(error);
        this.#itemEnded(index, undefined);
      },
    }).start();
  }

  #itemEnded(index: number, value: unknown): void {
    this.#results[index] = value;
    this.#watch.ended(index);
    this.#inFlight--;
    this.#wake();
  }

  #threw(index: number, error: unknown): void {
    const { run, task, call } = this.#site;
    run.report.attemptEnd(task, call, index, 1, { error });
    failAt(this.#site, error, index);
    this.#stop(error);
  }

  #sourceFailed(error: unknown): void {
    this.#source = "done";
    failAt(this.#site, error);
    this.#stop(error);
  }

  #stop(error: unknown): void {
    this.#failure ??= { error };
    this.#site.cancellation.cancel(error);
  }

  #closeSource(): void {
    if (this.#source !== "idle" && this.#source !== "pulling") return;
    // As in a for-of loop, the error that ended the iteration wins over one from closing.
    const closed = (async () => this.#iterator!.return?.())().catch(() => {});
    if (this.#source === "pulling") {
      // A source that is stuck in `next` may never answer.
      this.#source = "done";
      return this.#stopPulling!();
    }
    this.#source = "closing";
    const letGo = this.#site.calls.hold();
    void closed.then(() => {
      this.#source = "done";
      letGo();
      this.#wake();
    });
  }

  #end(): void {
    if (this.#hasEnded) return;
    const { run, cancellation } = this.#site;
    this.#hasEnded = true;
    this.#stopListening();
    if (run.continues) cancellation.detach();
    this.#results.length = this.#started;
    const failure = this.#failure ?? cancellation.reason;
    if (failure === undefined) this.#ending.succeeded(this.#results);
    else this.#ending.failed(failure.error);
  }
}

function notItems(value: unknown): Error {
  const expected = "an iterable, such as an array, or an async one";
  return invalid("flow.forEach", "what items returns", expected, value);
}
