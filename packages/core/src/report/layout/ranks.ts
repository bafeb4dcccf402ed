import { type Adjacency, groupBy, rowLength, rowOf } from "../../graph/adjacency.js";
import type { Problem } from "./geometry.js";

export interface Ranking {
  /** Every link leads forward in this order, but those that close a loop. */
  readonly order: readonly number[];
  /** The length of the longest forward path to each node. */
  readonly ranks: Int32Array;
  readonly predecessors: Adjacency;
}

export function rank({ nodes, links }: Problem): Ranking {
  const tails = links.map((link) => link.from);
  const heads = links.map((link) => link.to);
  const successors = groupBy(nodes.length, links.length, tails, heads);
  const predecessors = groupBy(nodes.length, links.length, heads, tails);
  const all = nodes.map((_, node) => node);
  // Searching from the sources first finds each loop at its entry.
  const sources = all.filter((node) => rowLength(predecessors, node) === 0);
  const order = finishOrder([...sources, ...all], successors).reverse();

  const ranks = new Int32Array(nodes.length);
  const placed = new Uint8Array(nodes.length);
  for (const node of order) {
    placed[node] = 1;
    for (const next of rowOf(successors, node)) {
      if (!placed[next]) ranks[next] = Math.max(ranks[next], ranks[node] + 1);
    }
  }
  return { order, ranks, predecessors };
}

/** The order in which a depth-first search leaves the nodes. */
function finishOrder(roots: readonly number[], { start, items }: Adjacency): number[] {
  const cursor = start.slice();
  const seen = new Uint8Array(start.length);
  const finished: number[] = [];
  for (const root of roots) {
    const path = seen[root] ? [] : [root];
    while (path.length > 0) {
      const node = path[path.length - 1];
      seen[node] = 1;
      if (cursor[node] === start[node + 1]) finished.push(path.pop()!);
      else if (!seen[items[cursor[node]++]]) path.push(items[cursor[node] - 1]);
    }
  }
  return finished;
}
