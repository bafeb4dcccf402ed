import { requireCount } from "../arguments.js";

/** Limits how many tasks are between `acquire` and `release`, across flows, runs and executors. */
export class Semaphore {
  readonly #permits: number;

  constructor(permits: number) {
    requireCount("new Semaphore", "permits", permits, 1);
    this.#permits = permits;
  }

  /** How many permits there are, held or not. */
  get permits(): number {
    return this.#permits;
  }
}
