import { requireFunction, warnOfExtras } from "../arguments.js";
import type { RunResult, TaskContext } from "../graph/task.js";
import type { Cancellation } from "./cancellation.js";
import { type Cleanups, disposerOf } from "./cleanups.js";

/**
 * A run's plain tasks share one context, which saves making one for each call. A `forEach` and each
 * attempt have their own.
 */
export class RunContext implements TaskContext<unknown> {
  // These go on each context, not on the prototype, so that `{ ...context }` keeps them.
  static readonly #lazySignal = {
    enumerable: true,
    get(this: RunContext): AbortSignal {
      return this.#cancellation.signal;
    },
  };

  // A task takes these two as it is called, and so before it is hidden by an `await`.
  static readonly #lazyDefer = {
    enumerable: true,
    get(this: RunContext): TaskContext["defer"] {
      const [cleanups, task] = [this.#cleanups, this.#task];
      return function defer(action) {
        warnOfExtras("defer", arguments, 1, "Call it once for each cleanup.");
        requireFunction("defer", "cleanup", action);
        cleanups.add({ action, task });
      };
    },
  };

  static readonly #lazyUse = {
    enumerable: true,
    get(this: RunContext): TaskContext["use"] {
      const [cleanups, task] = [this.#cleanups, this.#task];
      return function use(value) {
        warnOfExtras("use", arguments, 1, "Call it once for each.");
        if (value !== undefined && value !== null)
          cleanups.add({ action: disposerOf(value), task });
        return value;
      };
    },
  };

  readonly input: unknown;
  readonly get: RunResult["get"];
  readonly has: RunResult["has"];
  readonly attempt: number;
  declare readonly signal: AbortSignal;
  declare readonly defer: TaskContext["defer"];
  declare readonly use: TaskContext["use"];
  readonly #cancellation: Cancellation;
  readonly #cleanups: Cleanups;
  #task: number | undefined;

  constructor(
    { input, get, has }: RunResult & { readonly input: unknown },
    cancellation: Cancellation,
    cleanups: Cleanups,
    task?: number,
    attempt = 1,
  ) {
    this.input = input;
    this.get = get;
    this.has = has;
    this.attempt = attempt;
    this.#cancellation = cancellation;
    this.#cleanups = cleanups;
    this.#task = task;
    Object.defineProperty(this, "signal", RunContext.#lazySignal);
    Object.defineProperty(this, "defer", RunContext.#lazyDefer);
    Object.defineProperty(this, "use", RunContext.#lazyUse);
  }

  /** Says whose function is being called with a shared context, so that a cleanup has an owner. */
  static lend(context: RunContext, task: number | undefined): RunContext {
    context.#task = task;
    return context;
  }

  get [Symbol.toStringTag](): string {
    return "Context";
  }
}
