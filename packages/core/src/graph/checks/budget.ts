/** Enough that the checks are exact on any graph of a few thousand tasks, in practice. */
const BASE_STEPS = 4_000_000;
const STEPS_PER_ITEM = 32;

/**
 * Keeps a check near-linear. Some graphs would take quadratic time to search in full; there the
 * check gives up on what it has not proven, since only proven mistakes are refused.
 */
export class Budget {
  #steps = BASE_STEPS;

  /** Each part of the work brings its own allowance, so one hard part cannot hide all others. */
  allow(items: number): void {
    this.#steps = Math.max(this.#steps, 0) + STEPS_PER_ITEM * items;
  }

  /** Takes one step, if there is one left. */
  spend(): boolean {
    return this.#steps-- > 0;
  }
}
