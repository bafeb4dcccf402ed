// Who holds and who waits for each semaphore. A flow's limit on runs in flight is kept in the same
// way, as permits that whole runs take, so that one search finds a deadlock through either.

import type { Graph } from "../graph/graph.js";
import { Semaphore } from "../graph/semaphore.js";
import { Heap, nextTicket, type Ranked } from "./heap.js";
import type { Run } from "./run.js";

export class Pool {
  readonly id = nextTicket();
  free: number;
  readonly holders = new Set<Run>();
  /** The demands that wait here, each ranked as its first claim. */
  readonly waiting = new Heap<Demand>();
  /** The demands that name this pool first, wherever they wait. */
  readonly demands = new Map<string, Demand>();

  constructor(permits: number) {
    this.free = permits;
  }
}

const poolsByLimit = new WeakMap<Semaphore | Graph, Pool>();

export function poolOf(limit: Semaphore | Graph): Pool {
  let pool = poolsByLimit.get(limit);
  if (pool === undefined) {
    pool = new Pool(limit instanceof Semaphore ? limit.permits : limit.concurrency);
    poolsByLimit.set(limit, pool);
  }
  return pool;
}

/** A pool that has too few permits for `pools`, which names a pool for each permit. */
export function findLacking(pools: readonly Pool[]): Pool | undefined {
  let lacking: Pool | undefined;
  for (const pool of pools) if (--pool.free < 0) lacking ??= pool;
  for (const pool of pools) pool.free++;
  return lacking;
}

export interface Claim extends Ranked {
  readonly run: Run;
  readonly task: number;
}

/**
 * All the claims for the same permits at the same priority. They wait as one, at a pool that they
 * lack: moving thousands of them one by one, at each release, would take quadratic time.
 */
export class Demand implements Ranked {
  readonly pools: readonly Pool[];
  readonly priority: number;
  readonly claims = new Heap<Claim>(({ run }) => !run.stopped);
  waitsAt: Pool;
  readonly #key: string;

  /** Adds a claim to the demand that it belongs to, which is made if there is none. */
  static join(claim: Claim, pools: readonly Pool[], lacking: Pool): Demand {
    const key = `${claim.priority} ${pools.map((pool) => pool.id).join()}`;
    const known = pools[0].demands.get(key);
    const demand = known ?? new Demand(key, pools, claim.priority, lacking);
    demand.claims.push(claim);
    if (known === undefined) demand.waitAt(lacking);
    return demand;
  }

  private constructor(key: string, pools: readonly Pool[], priority: number, lacking: Pool) {
    this.#key = key;
    this.pools = pools;
    this.priority = priority;
    this.waitsAt = lacking;
    pools[0].demands.set(key, this);
  }

  get ticket(): number {
    return this.claims.items[0].ticket;
  }

  waitAt(pool: Pool): void {
    this.waitsAt = pool;
    pool.waiting.push(this);
  }

  /** Removes the first claim of a demand that was just taken off its pool, and puts back the rest. */
  takeClaim(): Claim {
    const claim = this.claims.shift();
    if (this.claims.size > 0) this.waitAt(this.waitsAt);
    else this.pools[0].demands.delete(this.#key);
    return claim;
  }
}
