// Who holds and who waits for each semaphore. A flow's limit on runs in flight is kept in the same
// way, as permits that whole runs take, so that one search finds a deadlock through either.

import { FlowError } from "../errors.js";
import type { Graph } from "../graph/graph.js";
import { Semaphore } from "../graph/semaphore.js";
import { Heap, nextTicket, type Ranked } from "./heap.js";

/** In place of a task: the run itself waits, for its turn at its flow. */
export const WHOLE_RUN = -1;

/** What permits need to know of a run. */
export interface Claimant {
  readonly permits: Permits;
  readonly parent: Claimant | undefined;
  readonly stopped: boolean;
  /** What `task` waited for is now held. */
  granted(task: number): void;
  wake(): void;
}

interface Claim extends Ranked {
  readonly owner: Permits;
  readonly task: number;
  /** A pool for each permit. */
  readonly pools: readonly Pool[];
}

export class Pool {
  free: number;
  readonly holders = new Set<Claimant>();
  readonly claims = new Heap<Claim>();

  constructor(permits: number) {
    this.free = permits;
  }
}

const pools = new WeakMap<Semaphore | Graph, Pool>();

export function poolOf(limit: Semaphore | Graph): Pool {
  let pool = pools.get(limit);
  if (pool === undefined) {
    pool = new Pool(limit instanceof Semaphore ? limit.permits : limit.concurrency);
    pools.set(limit, pool);
  }
  return pool;
}

/** One run's permits. */
export class Permits {
  readonly #run: Claimant;
  readonly #held = new Map<Pool, number>();
  /** How many of the run's claims wait at each pool. */
  readonly awaited = new Map<Pool, number>();

  constructor(run: Claimant) {
    this.#run = run;
  }

  /** Takes all the permits and returns true, or takes none and calls `granted` when it has. */
  acquire(task: number, pools: readonly Pool[], priority: number): boolean {
    const lacking = this.#takeAll(pools);
    if (lacking === undefined) return true;
    lacking.claims.push({ owner: this, task, pools, priority, ticket: nextTicket() });
    addTo(this.awaited, lacking, 1);
    return false;
  }

  /** Gives back permits that this run holds, or one above it. */
  release(pools: readonly Pool[]): void {
    try {
      for (const pool of pools) this.#holderOf(pool).#giveBack(pool, 1);
    } finally {
      for (const pool of pools) Permits.#serve(pool);
    }
  }

  releaseAll(): void {
    const held = [...this.#held];
    for (const [pool, count] of held) this.#giveBack(pool, count);
    for (const [pool] of held) Permits.#serve(pool);
  }

  /** The run's tasks that wait for a permit. */
  waitingTasks(): number[] {
    return [...this.awaited.keys()]
      .flatMap((pool) => pool.claims.items.filter((claim) => claim.owner === this))
      .map((claim) => claim.task)
      .filter((task) => task !== WHOLE_RUN)
      .sort((a, b) => a - b);
  }

  /** Returns a pool that has too few, if there is one, and then takes nothing. */
  #takeAll(pools: readonly Pool[]): Pool | undefined {
    const lacking = pools.findIndex((pool) => --pool.free < 0);
    if (lacking >= 0) {
      for (let i = 0; i <= lacking; i++) pools[i].free++;
      return pools[lacking];
    }
    for (const pool of pools) {
      addTo(this.#held, pool, 1);
      pool.holders.add(this.#run);
    }
    return undefined;
  }

  #giveBack(pool: Pool, count: number): void {
    pool.free += count;
    if (addTo(this.#held, pool, -count) === 0) pool.holders.delete(this.#run);
  }

  #holderOf(pool: Pool): Permits {
    for (let run: Claimant | undefined = this.#run; run !== undefined; run = run.parent) {
      if (run.permits.#held.has(pool)) return run.permits;
    }
    throw new FlowError(
      "PERMIT_NOT_HELD",
      "It releases a permit that its run does not hold. Acquire one in this task or an earlier one.",
    );
  }

  /** A claim that still lacks something must not hold up those behind it that lack nothing. */
  static #serve(pool: Pool): void {
    const unmet: [Claim, Pool][] = [];
    while (pool.free > 0 && pool.claims.size > 0) {
      const claim = pool.claims.shift();
      const { owner } = claim;
      if (owner.#run.stopped) continue;
      addTo(owner.awaited, pool, -1);
      const lacking = owner.#takeAll(claim.pools);
      if (lacking === undefined) owner.#run.granted(claim.task);
      else unmet.push([claim, lacking]);
    }
    for (const [claim, lacking] of unmet) {
      lacking.claims.push(claim);
      addTo(claim.owner.awaited, lacking, 1);
      // It now waits for other holders, so it must look again for a deadlock.
      claim.owner.#run.wake();
    }
  }
}

function addTo(counts: Map<Pool, number>, pool: Pool, change: number): number {
  const count = (counts.get(pool) ?? 0) + change;
  if (count === 0) counts.delete(pool);
  else counts.set(pool, count);
  return count;
}
