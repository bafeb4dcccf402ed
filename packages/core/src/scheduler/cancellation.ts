import { forManyListeners, type StopSignal } from "../abort.js";
import type { Failure } from "../errors.js";

/** Tells a run, a `forEach` or an attempt to stop. A signal is costly, so it is made on demand. */
export class Cancellation {
  reason: Failure | undefined = undefined;
  #controller: AbortController | undefined = undefined;
  #stopSignal: StopSignal | undefined = undefined;
  #listeners: Set<() => void> | undefined = undefined;
  #stopFollowing: (() => void) | undefined = undefined;

  get signal(): AbortSignal {
    if (this.#controller === undefined) {
      this.#controller = new AbortController();
      forManyListeners(this.#controller.signal);
      if (this.reason !== undefined) this.#controller.abort(this.reason.error);
    }
    return this.#controller.signal;
  }

  /** For a device, which can do without a real signal. */
  get stopSignal(): StopSignal {
    return (this.#stopSignal ??= new PlainSignal(this, (this.#listeners ??= new Set())));
  }

  /** Calls `listener` if this is cancelled between now and the call of the returned function. */
  listen(listener: () => void): () => void {
    (this.#listeners ??= new Set()).add(listener);
    return () => this.#listeners!.delete(listener);
  }

  /** One that is cancelled with this one, until it is detached, and can be cancelled alone. */
  branch(): Cancellation {
    const branch = new Cancellation();
    branch.reason = this.reason;
    branch.#stopFollowing = this.listen(() => branch.cancel(this.reason!.error));
    return branch;
  }

  detach(): void {
    this.#stopFollowing?.();
  }

  cancel(error: unknown): void {
    if (this.reason !== undefined) return;
    this.reason = { error };
    for (const listener of this.#listeners ?? []) listener();
    this.#controller?.abort(error);
  }
}

class PlainSignal implements StopSignal {
  constructor(
    private readonly cancellation: Cancellation,
    private readonly listeners: Set<() => void>,
  ) {}

  get aborted(): boolean {
    return this.cancellation.reason !== undefined;
  }

  get reason(): unknown {
    return this.cancellation.reason?.error;
  }

  addEventListener(_type: "abort", listener: () => void): void {
    this.listeners.add(listener);
  }

  removeEventListener(_type: "abort", listener: () => void): void {
    this.listeners.delete(listener);
  }
}
