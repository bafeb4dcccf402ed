interface MaybeNode {
  readonly process?: {
    getBuiltinModule?(id: "events"): { setMaxListeners(most: number, target: EventTarget): void };
  };
}

/** Lets any number of tasks listen to one signal, where Node would warn of a leak at the eleventh. */
export function forManyListeners(signal: AbortSignal): AbortSignal {
  const events = (globalThis as MaybeNode).process?.getBuiltinModule?.("events");
  events?.setMaxListeners(Infinity, signal);
  return signal;
}

/** As much of an `AbortSignal` as a device needs. A real one costs about as much as a small batch. */
export interface StopSignal {
  readonly aborted: boolean;
  readonly reason: unknown;
  addEventListener(type: "abort", listener: () => void): void;
  removeEventListener(type: "abort", listener: () => void): void;
}

class Callbacks extends Set<() => void> {
  readonly notify = (): void => {
    for (const callback of this) callback();
  };
}

const callbacksOf = new WeakMap<StopSignal, Callbacks>();

/**
 * Calls `callback` when `signal` aborts, until the returned function is called. A signal gets one
 * listener however many runs share it, since Node prints a warning at the eleventh.
 */
export function onAbort(signal: StopSignal, callback: () => void): () => void {
  const callbacks = callbacksOf.get(signal) ?? new Callbacks();
  if (callbacks.size === 0) {
    callbacksOf.set(signal, callbacks);
    signal.addEventListener("abort", callbacks.notify);
  }
  callbacks.add(callback);
  return () => {
    if (callbacks.delete(callback) && callbacks.size === 0) {
      signal.removeEventListener("abort", callbacks.notify);
    }
  };
}
