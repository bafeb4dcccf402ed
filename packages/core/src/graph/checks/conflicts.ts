// Finds two accesses to one resource that race, without comparing every pair. Accesses with the
// same range form a group, and only groups that may meet are compared. A group's accesses fall
// into chains that edges put in order, and only the stretch of a chain beside an access can race it.

import type { Access, Stride } from "../../queue.js";
import type { Budget } from "./budget.js";
import { type Locks, shareLock } from "./locks.js";
import type { Paths } from "./paths.js";
import { type Region, sweep } from "./sweep.js";

export interface Touch {
  readonly access: Access;
  /** Its task's place in the topological order. */
  readonly position: number;
  readonly locks: Locks;
  /** The task that touches it, which may be inside a module. */
  readonly name: string;
}

export type Race = readonly [Touch, Touch];
type Chain = readonly Touch[];

interface Group extends Region {
  written: boolean;
  readonly layouts: (readonly Stride[] | undefined)[];
  readonly writes: Touch[];
  readonly reads: Touch[];
  writeChains?: Chain[];
  readChains?: Chain[];
}

/** Ends a search early: with a race, or with the budget spent. */
type Verdict = Race | "gave up" | undefined;

export class ConflictSearch {
  readonly #paths: Paths;
  readonly #budget: Budget;

  constructor(paths: Paths, budget: Budget) {
    this.#paths = paths;
    this.#budget = budget;
  }

  /** `touches` are those of one resource, by position. */
  findRace(touches: readonly Touch[]): Race | undefined {
    const phaseAt = (i: number): number => this.#paths.phases[touches[i].position];
    for (let start = 0, end = 1; end <= touches.length; end++) {
      if (end < touches.length && phaseAt(end) === phaseAt(start)) continue;
      const race = this.#findInPhase(touches.slice(start, end));
      if (race !== undefined) return race;
      start = end;
    }
    return undefined;
  }

  #findInPhase(touches: Touch[]): Race | undefined {
    if (touches[0].position === touches[touches.length - 1].position) return undefined;
    this.#budget.allow(touches.length);
    if (this.#inOrder(touches)) return undefined;

    this.#budget.allow(touches.length);
    const groups = groupByRange(touches);
    let verdict: Verdict;
    for (const group of groups) verdict ??= this.#within(group);
    verdict ??= sweep<Group, Verdict>(
      groups,
      (a, b) => this.#between(a, b),
      () => (this.#budget.spend() ? undefined : "gave up"),
    );
    return verdict === "gave up" ? undefined : verdict;
  }

  /** Whether each write is ordered with everything, so that ranges do not matter. */
  #inOrder(touches: readonly Touch[]): boolean {
    let lastWrite = -1;
    for (let i = 0; i < touches.length; i++) {
      const { position, access } = touches[i];
      if (lastWrite >= 0 && !this.#paths.lead(touches[lastWrite].position, position)) return false;
      if (!access.writes) continue;
      for (let read = lastWrite + 1; read < i; read++) {
        if (!this.#paths.lead(touches[read].position, position)) return false;
      }
      lastWrite = i;
    }
    return true;
  }

  #within(group: Group): Verdict {
    if (group.writes.length === 0 || group.writes.length + group.reads.length === 1)
      return undefined;
    const writes = this.#writeChains(group);
    let verdict = this.#compareAll(writes, this.#readChains(group));
    for (let i = 0; i < writes.length && verdict === undefined; i++) {
      for (let j = i + 1; j < writes.length && verdict === undefined; j++) {
        verdict = this.#compare(writes[i], writes[j]);
      }
    }
    return verdict;
  }

  #between(a: Group, b: Group): Verdict {
    const [writesOfA, writesOfB] = [this.#writeChains(a), this.#writeChains(b)];
    return (
      this.#compareAll(writesOfA, writesOfB) ??
      this.#compareAll(writesOfA, this.#readChains(b)) ??
      this.#compareAll(writesOfB, this.#readChains(a))
    );
  }

  #compareAll(some: readonly Chain[], others: readonly Chain[]): Verdict {
    if (others.length === 0) return undefined;
    for (const chain of some) {
      for (const other of others) {
        const verdict = this.#compare(chain, other);
        if (verdict !== undefined) return verdict;
      }
    }
    return undefined;
  }

  #compare(a: Chain, b: Chain): Verdict {
    if (a.length > b.length) return this.#compare(b, a);
    for (const touch of a) {
      const split = firstFrom(b, touch.position);
      const verdict = this.#scan(touch, b, split - 1, -1) ?? this.#scan(touch, b, split, 1);
      if (verdict !== undefined) return verdict;
    }
    return undefined;
  }

  /** Goes along the chain, away from `touch`, until one is ordered with it: then all the rest are. */
  #scan(touch: Touch, chain: Chain, from: number, direction: 1 | -1): Verdict {
    for (let i = from; i >= 0 && i < chain.length; i += direction) {
      const early = direction < 0 ? chain[i] : touch;
      const late = direction < 0 ? touch : chain[i];
      if (!this.#budget.spend()) return "gave up";
      const ordered = this.#paths.lead(early.position, late.position);
      if (ordered !== false) return ordered ? undefined : "gave up";
      if (shareLock(early.locks, late.locks)) continue;
      if (early.access.overlaps(late.access)) return [early, late];
    }
    return undefined;
  }

  #writeChains(group: Group): Chain[] {
    return (group.writeChains ??= this.#chains(group.writes));
  }

  #readChains(group: Group): Chain[] {
    return (group.readChains ??= this.#chains(group.reads));
  }

  #chains(touches: readonly Touch[]): Chain[] {
    const chains: Touch[][] = [];
    touches.forEach((touch, i) => {
      const follows = i > 0 && this.#paths.lead(touches[i - 1].position, touch.position);
      if (follows) chains[chains.length - 1].push(touch);
      else chains.push([touch]);
    });
    return chains;
  }
}

/** The sort is stable, so each group's accesses stay in order of position. */
function groupByRange(touches: Touch[]): Group[] {
  touches.sort((a, b) => a.access.first - b.access.first || a.access.last - b.access.last);
  const groups: Group[] = [];
  for (const touch of touches) {
    const { first, last, writes, strides } = touch.access;
    let group = groups.at(-1);
    if (group?.first !== first || group.last !== last) {
      groups.push((group = { first, last, written: false, layouts: [], writes: [], reads: [] }));
    }
    group.written ||= writes;
    group.layouts.push(strides);
    (writes ? group.writes : group.reads).push(touch);
  }
  return groups;
}

function firstFrom(chain: Chain, position: number): number {
  let [low, high] = [0, chain.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (chain[middle].position < position) low = middle + 1;
    else high = middle;
  }
  return low;
}
