// What may keep two unordered tasks from running at once.

import { rowOf } from "../adjacency.js";
import type { Topology } from "../topology.js";
import { isLock } from "../semaphore.js";

/** Semaphores that are locks, and the flows inside a module. "any" stands for too many to follow. */
export type Locks = ReadonlySet<object> | "any";

export const NO_LOCKS: Locks = new Set();
const MOST_LOCKS = 256;

export function shareLock(a: Locks, b: Locks): boolean {
  if (a === NO_LOCKS || b === NO_LOCKS) return false;
  if (a === "any" || b === "any") return true;
  for (const lock of a) if (b.has(lock)) return true;
  return false;
}

export function withLocks(locks: Locks, more: Locks | readonly object[]): Locks {
  if (locks === "any" || more === "any") return "any";
  const added = locks === more ? [] : [...more].filter((lock) => !locks.has(lock));
  if (added.length === 0) return locks;
  return locks.size + added.length > MOST_LOCKS ? "any" : new Set([...locks, ...added]);
}

/** By task, the semaphores that it or a task before it acquires, and none in between releases. */
export function locksHeld(topology: Topology, order: Int32Array): (task: number) => Locks {
  if (topology.usesPermits === undefined) return () => NO_LOCKS;
  const { strong, origin } = topology.incoming;
  const during = new Array<Locks>(topology.size);
  const after = new Array<Locks>(topology.size);
  for (const task of order) {
    const { acquire, release } = topology.graph.rulesOf(task);
    let locks = NO_LOCKS;
    for (const edge of rowOf(strong, task)) {
      const inherited = after[origin[edge]];
      locks = locks === NO_LOCKS ? inherited : withLocks(locks, inherited);
    }
    during[task] = locks = withLocks(locks, acquire.filter(isLock));
    after[task] = release.length === 0 ? locks : withoutLocks(locks, release);
  }
  return (task) => during[task];
}

function withoutLocks(locks: Locks, released: readonly object[]): Locks {
  if (locks === "any") return locks;
  const kept = [...locks].filter((lock) => !released.includes(lock));
  return kept.length === 0 ? NO_LOCKS : new Set(kept);
}
