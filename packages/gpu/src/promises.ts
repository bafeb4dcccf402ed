/** Like `Promise.all`, but it waits for all even when one fails, and then throws the first's error. */
export async function allInOrder(promises: readonly Promise<unknown>[]): Promise<void> {
  for (const result of await Promise.allSettled(promises)) {
    if (result.status === "rejected") throw result.reason;
  }
}

/** Starts each item's work when that of the one before has ended. */
export async function oneByOne<T>(
  items: readonly T[],
  work: (item: T) => Promise<void>,
): Promise<void> {
  for (const item of items) await work(item);
}
