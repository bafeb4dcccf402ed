// Answers whether one task comes after another, among those that certainly run. Tasks are named by
// their places in a topological order, so every edge leads to a higher number.

import { type Adjacency, groupBy } from "../adjacency.js";
import { isCondition } from "../graph.js";
import { IntList } from "../int-list.js";
import type { Topology } from "../topology.js";
import type { Budget } from "./budget.js";
import { positionsIn } from "./order.js";

export class Paths {
  /** By place. Each task of a phase leads to each task of every later one. */
  readonly phases: Int32Array;
  readonly #last: number;
  readonly #forward: Search;
  /** The same search on the mirrored graph, where place p is `last - p`. */
  readonly #backward: Search;
  readonly #budget: Budget;

  constructor(topology: Topology, order: Int32Array, budget: Budget) {
    const positions = positionsIn(order, topology.size);
    const { start, items } = topology.successors;
    const [from, to] = [new IntList(), new IntList()];
    order.forEach((task, position) => {
      if (isCondition(topology.kinds[task])) return;
      for (let edge = start[task]; edge < start[task + 1]; edge++) {
        if (positions[items[edge]] < 0) continue;
        from.push(position);
        to.push(positions[items[edge]]);
      }
    });
    const last = order.length - 1;
    const mirrored = (list: IntList): Int32Array => list.items.map((position) => last - position);
    this.#last = last;
    const edges = groupBy(order.length, from.length, from.items, to.items);
    this.phases = findPhases(edges);
    this.#forward = new Search(edges);
    this.#backward = new Search(groupBy(order.length, from.length, mirrored(to), mirrored(from)));
    this.#budget = budget;
    budget.allow(order.length + from.length);
  }

  /**
   * Whether `from` is `to` or leads to it; undefined once the budget is spent. Searching from both
   * ends in step costs about as much as the cheaper one, which matters at a wide fork or join.
   */
  lead(from: number, to: number): boolean | undefined {
    const [forward, backward] = [this.#forward, this.#backward];
    if (forward.begin(from, to) || backward.begin(this.#last - to, this.#last - from)) return true;
    while (this.#budget.spend()) {
      const answer = forward.step() ?? backward.step();
      if (answer !== undefined) return answer;
    }
    return undefined;
  }
}

/** A phase ends at a task that all before it lead to, and that leads to all after it. */
function findPhases({ start, items }: Adjacency): Int32Array {
  const size = start.length - 1;
  const phases = new Int32Array(size);
  const isTarget = new Uint8Array(size);
  for (const target of items) isTarget[target] = 1;
  const lastSource = isTarget.lastIndexOf(0);
  let [phase, farthest] = [0, 0];
  for (let node = 0; node < size; node++) {
    phases[node] = phase;
    if (node >= lastSource && farthest <= node) phase++;
    // A task with no successor leads to no later one.
    if (start[node] === start[node + 1]) farthest = size;
    for (let edge = start[node]; edge < start[node + 1]; edge++) {
      farthest = Math.max(farthest, items[edge]);
    }
  }
  return phases;
}

/** A depth-first search, one edge at a time. A spanning forest lets it skip long paths at once. */
class Search {
  readonly #edges: Adjacency;
  /** A node's descendants in the forest have the ranks from its own up to `rank + extent`. */
  readonly #rank: Int32Array;
  readonly #extent: Int32Array;
  readonly #visitedIn: Int32Array;
  readonly #cursor: Int32Array;
  readonly #stack: Int32Array;
  #depth = 0;
  #search = 0;
  #goal = 0;

  constructor(edges: Adjacency) {
    const { start, items } = edges;
    const size = start.length - 1;
    // The latest predecessor is the parent, which keeps the longest chains in one piece.
    const parent = new Int32Array(size).fill(-1);
    for (let node = 0; node < size; node++) {
      for (let edge = start[node]; edge < start[node + 1]; edge++) parent[items[edge]] = node;
    }
    const extent = new Int32Array(size).fill(1);
    for (let node = size - 1; node >= 0; node--) {
      if (parent[node] >= 0) extent[parent[node]] += extent[node];
    }
    const rank = new Int32Array(size);
    // Shifted by one, so that the roots have a place too.
    const nextRank = new Int32Array(size + 1);
    for (let node = 0; node < size; node++) {
      rank[node] = nextRank[parent[node] + 1];
      nextRank[parent[node] + 1] += extent[node];
      nextRank[node + 1] = rank[node] + 1;
    }
    this.#edges = edges;
    this.#rank = rank;
    this.#extent = extent;
    this.#visitedIn = new Int32Array(size);
    this.#cursor = new Int32Array(size);
    this.#stack = new Int32Array(size);
  }

  /** Returns true if the forest alone shows a path. */
  begin(from: number, goal: number): boolean {
    this.#search++;
    this.#goal = goal;
    this.#depth = 0;
    return this.#visit(from);
  }

  /** Returns the answer once it is known. */
  step(): boolean | undefined {
    if (this.#depth === 0) return false;
    const node = this.#stack[this.#depth - 1];
    if (this.#cursor[node] === this.#edges.start[node + 1]) {
      this.#depth--;
      return undefined;
    }
    const next = this.#edges.items[this.#cursor[node]++];
    if (next > this.#goal || this.#visitedIn[next] === this.#search) return undefined;
    return this.#visit(next) || undefined;
  }

  #visit(node: number): boolean {
    this.#visitedIn[node] = this.#search;
    this.#cursor[node] = this.#edges.start[node];
    this.#stack[this.#depth++] = node;
    const offset = this.#rank[this.#goal] - this.#rank[node];
    return offset >= 0 && offset < this.#extent[node];
  }
}
