// The quick layout, for graphs of any size. Each rank is a row. Wide rows wrap and tall stacks
// of rows fold into columns, like text, so that the whole is roughly the shape of a screen.

import { rowOf } from "../../graph/adjacency.js";
import type { Arrangement, Problem, Size } from "./geometry.js";
import type { Ranking } from "./ranks.js";
import { routesOf, type Spot } from "./routes.js";

/** The shortest that a wrapped row or column gets. */
const LEAST_EXTENT = 900;

interface Row extends Size {
  readonly nodes: readonly number[];
}

export function arrangeInLayers(problem: Problem, ranking: Ranking): Arrangement {
  const { nodes, links, gap } = problem;
  const rowGap = gap + links.reduce((most, { label }) => Math.max(most, label.height), 0);
  const area = nodes.reduce((sum, node) => sum + (node.width + gap) * (node.height + rowGap), 0);
  const side = Math.max(LEAST_EXTENT, Math.sqrt(area));

  const rows = layersOf(ranking)
    .flatMap((layer) => wrap(layer, (node) => nodes[node].width + gap, side))
    .map((row): Row => ({
      nodes: row,
      width: row.reduce((sum, node) => sum + nodes[node].width + gap, -gap),
      height: row.reduce((most, node) => Math.max(most, nodes[node].height), 0),
    }));
  const stackHeight = rows.reduce((sum, row) => sum + row.height + rowGap, 0);
  const columnHeight = Math.max(side, Math.sqrt(stackHeight * widest(rows)));
  const columns = wrap(rows, (row) => row.height + rowGap, columnHeight);

  // Links may run down either side of a column.
  const margin = links.length > 0 ? gap : 0;
  const spots = new Array<Spot>(nodes.length);
  let right = -gap;
  let height = 0;
  for (const column of columns) {
    const left = right + gap;
    right = left + widest(column) + 2 * margin;
    let top = 0;
    for (const { nodes: members, width, height: rowHeight } of column) {
      const bottom = top + rowHeight;
      const row = { left, right, above: top - rowGap / 2, below: bottom + rowGap / 4 };
      let x = (left + right - width) / 2;
      for (const node of members) {
        spots[node] = { ...nodes[node], x: x + nodes[node].width / 2, y: (top + bottom) / 2, row };
        x += nodes[node].width + gap;
      }
      height = Math.max(height, bottom);
      top = bottom + rowGap;
    }
  }
  return { width: right, height, centres: spots, routes: routesOf(problem, spots, rowGap) };
}

/** Each node stands near the mean of its predecessors, which avoids most crossings. */
function layersOf({ ranks, predecessors }: Ranking): number[][] {
  const layers: number[][] = [];
  for (const [node, rank] of ranks.entries()) (layers[rank] ??= []).push(node);
  const places = new Float64Array(ranks.length);
  for (const layer of layers) {
    for (const node of layer) {
      const above = rowOf(predecessors, node).filter((other) => ranks[other] < ranks[node]);
      places[node] = above.reduce((sum, other) => sum + places[other], 0) / (above.length || 1);
    }
    layer.sort((a, b) => places[a] - places[b]);
    for (const [index, node] of layer.entries()) places[node] = (index + 0.5) / layer.length;
  }
  return layers;
}

/** Wrapping tangles the links, so it starts only at three times the length `most`. */
function wrap<T>(items: T[], lengthOf: (item: T) => number, most: number): T[][] {
  if (items.reduce((sum, item) => sum + lengthOf(item), 0) < 3 * most) return [items];
  const groups: T[][] = [];
  let used = Infinity;
  for (const item of items) {
    if (used + lengthOf(item) > most) {
      groups.push([]);
      used = 0;
    }
    groups[groups.length - 1].push(item);
    used += lengthOf(item);
  }
  return groups;
}

function widest(rows: readonly Row[]): number {
  return rows.reduce((most, row) => Math.max(most, row.width), 0);
}
