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

const callbacksOf = new WeakMap<AbortSignal, Set<() => void>>();

/**
 * Calls `callback` when `signal` aborts, until the returned function is called. A signal gets one
 * listener however many runs share it, since Node prints a warning at the eleventh.
 */
export function onAbort(signal: AbortSignal, callback: () => void): () => void {
  const callbacks = callbacksOf.get(signal) ?? new Set();
  if (callbacks.size === 0) {
    callbacksOf.set(signal, callbacks);
    signal.addEventListener("abort", notify);
  }
  callbacks.add(callback);
  return () => {
    if (callbacks.delete(callback) && callbacks.size === 0) {
      signal.removeEventListener("abort", notify);
    }
  };
}

function notify(this: AbortSignal): void {
  for (const callback of callbacksOf.get(this)!) callback();
}
