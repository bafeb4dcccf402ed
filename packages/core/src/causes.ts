// Looks into what was thrown. Nothing here throws, whatever getters or proxies do.

import type { Failure } from "./errors.js";

const MOST_CAUSES = 16;

/** Whether a task only did what its signal asked. */
export function obeys(error: unknown, stop: Failure): boolean {
  return chainOf(error).some((each) => each === stop.error || field(each, "name") === "AbortError");
}

/** An error, its cause, the cause of that, and so on. */
export function chainOf(error: unknown): unknown[] {
  const chain = [error];
  while (chain.length < MOST_CAUSES) {
    const cause = field(chain.at(-1), "cause");
    if (cause === undefined) break;
    chain.push(cause);
  }
  return chain;
}

export function field(value: unknown, key: string | number): unknown {
  try {
    return (value as Record<string, unknown> | undefined)?.[key];
  } catch {
    return undefined;
  }
}
