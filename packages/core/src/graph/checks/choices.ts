// What must have been chosen for a task to run: for some decisions, the arms of which one was taken.
// It is an immutable trie on the decision's bits, so tasks share nearly all of it with their
// predecessors, and merging costs only as much as two differ.

import type { Budget } from "./budget.js";

interface Leaf {
  readonly decision: number;
  readonly arms: readonly number[];
}

interface Branch {
  readonly even: Choices;
  readonly odd: Choices;
}

/** Undefined when nothing is known. Forgetting a choice is always safe: it proves less. */
export type Choices = Leaf | Branch | undefined;

const MOST_ARMS = 64;

export function chosen(decision: number, arm: number): Choices {
  return { decision, arms: [arm] };
}

export class ChoiceLogic {
  /** The decision on which the last `both` found its two sides at odds, or -1. */
  contradiction = -1;
  readonly #budget: Budget;

  constructor(budget: Budget) {
    this.#budget = budget;
  }

  /** What is known when `a` and `b` both hold. */
  both(a: Choices, b: Choices): Choices {
    this.contradiction = -1;
    return this.#merge(a, b, true, 0);
  }

  /** What is known when at least one of them holds. */
  either(a: Choices, b: Choices): Choices {
    return this.#merge(a, b, false, 0);
  }

  exclusive(a: Choices, b: Choices): boolean {
    this.both(a, b);
    return this.contradiction >= 0;
  }

  #merge(a: Choices, b: Choices, both: boolean, bit: number): Choices {
    if (a === b) return a;
    if (a === undefined || b === undefined || !this.#budget.spend()) {
      return both ? (a ?? b) : undefined;
    }
    if ("arms" in a && "arms" in b && a.decision === b.decision) return this.#mergeArms(a, b, both);
    const even = this.#merge(half(a, bit, 0), half(b, bit, 0), both, bit + 1);
    const odd = this.#merge(half(a, bit, 1), half(b, bit, 1), both, bit + 1);
    if ("even" in a && a.even === even && a.odd === odd) return a;
    if ("even" in b && b.even === even && b.odd === odd) return b;
    return (even ?? odd) && { even, odd };
  }

  #mergeArms(a: Leaf, b: Leaf, both: boolean): Choices {
    const arms = both
      ? a.arms.filter((arm) => b.arms.includes(arm))
      : [...a.arms, ...b.arms.filter((arm) => !a.arms.includes(arm))];
    if (arms.length === 0) this.contradiction = a.decision;
    if (arms.length === a.arms.length) return a;
    if (arms.length === b.arms.length) return b;
    return arms.length > MOST_ARMS ? undefined : { decision: a.decision, arms };
  }
}

function half(node: Leaf | Branch, bit: number, parity: 0 | 1): Choices {
  if ("arms" in node) return ((node.decision >> bit) & 1) === parity ? node : undefined;
  return parity === 0 ? node.even : node.odd;
}
