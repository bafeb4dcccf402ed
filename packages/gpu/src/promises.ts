/** Like `Promise.all`, but it waits for all even when one fails, and then throws the first's error. */
export async function allInOrder(promises: readonly Promise<unknown>[]): Promise<void> {
  for (const result of await Promise.allSettled(promises)) {
    if (result.status === "rejected") throw result.reason;
  }
}
