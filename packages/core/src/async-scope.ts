// One loop calls the functions of many callers, and each must see its own caller's
// `AsyncLocalStorage`. Browsers have no async context to keep.

export interface AsyncScope {
  runInAsyncScope<Result>(action: () => Result): Result;
}

interface MaybeNode {
  readonly process?: {
    getBuiltinModule?(id: "async_hooks"): { AsyncResource: new (type: string) => AsyncScope };
  };
}

const hooks = (globalThis as MaybeNode).process?.getBuiltinModule?.("async_hooks");

const NO_SCOPE: AsyncScope = { runInAsyncScope: (action) => action() };

/** The caller's async context, in which to call its functions later. */
export function currentScope(): AsyncScope {
  return hooks === undefined ? NO_SCOPE : new hooks.AsyncResource("Flow");
}
