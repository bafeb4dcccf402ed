import { requireCount, warnOfExtras } from "../arguments.js";

/** Limits how many tasks are between `acquire` and `release`, across flows, runs and executors. */
export class Semaphore {
  readonly #permits: number;

  constructor(permits: number) {
    warnOfExtras("new Semaphore", arguments, 1);
    requireCount("new Semaphore", "permits", permits, 1);
    this.#permits = permits;
  }

  /** How many permits there are, held or not. */
  get permits(): number {
    return this.#permits;
  }
}

/** Those of which some task takes several permits, as a writer does to shut out readers. */
export const takenInBulk = new WeakSet<Semaphore>();

/** Whether it may keep two tasks that acquire it from running at once. */
export function isLock(semaphore: Semaphore): boolean {
  return semaphore.permits === 1 || takenInBulk.has(semaphore);
}
