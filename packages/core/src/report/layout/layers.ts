// The quick layout, for graphs of any size. Each rank is a row. Wide rows wrap and tall stacks
// of rows fold into columns, like text, so that the whole is roughly the shape of a screen.

import { rowOf } from "../../graph/adjacency.js";
import type { Arrangement, Point, Problem, Route, Size } from "./geometry.js";
import type { Ranking } from "./ranks.js";

/** Rows and columns shorter than this never wrap. */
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
    .flatMap((layer) => wrap(layer, (node) => nodes[node].width + gap, 1.5 * side))
    .map((row): Row => ({
      nodes: row,
      width: row.reduce((sum, node) => sum + nodes[node].width + gap, -gap),
      height: row.reduce((most, node) => Math.max(most, nodes[node].height), 0),
    }));
  const stackHeight = rows.reduce((sum, row) => sum + row.height + rowGap, 0);
  const columnHeight = Math.max(side, Math.sqrt(stackHeight * widest(rows)));
  const columns =
    stackHeight < 3 * columnHeight
      ? [rows]
      : wrap(rows, (row) => row.height + rowGap, columnHeight);

  const centres = new Array<Point>(nodes.length);
  let left = 0;
  let height = 0;
  for (const column of columns) {
    const width = widest(column);
    let top = 0;
    for (const row of column) {
      let x = left + (width - row.width) / 2;
      for (const node of row.nodes) {
        centres[node] = { x: x + nodes[node].width / 2, y: top + row.height / 2 };
        x += nodes[node].width + gap;
      }
      height = Math.max(height, top + row.height);
      top += row.height + rowGap;
    }
    left += width + 2 * gap;
  }

  const routes = links.map(({ from, to }) =>
    route({ ...nodes[from], ...centres[from] }, { ...nodes[to], ...centres[to] }, gap),
  );
  const turnsBack = links.some(({ from, to }) => centres[to].y <= centres[from].y);
  return { width: Math.max(0, left - (turnsBack ? gap : 2 * gap)), height, centres, routes };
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

function wrap<T>(items: readonly T[], lengthOf: (item: T) => number, most: number): T[][] {
  const lines: T[][] = [];
  let used = Infinity;
  for (const item of items) {
    if (used + lengthOf(item) > most) {
      lines.push([]);
      used = 0;
    }
    lines[lines.length - 1].push(item);
    used += lengthOf(item);
  }
  return lines;
}

function widest(rows: readonly Row[]): number {
  return rows.reduce((most, row) => Math.max(most, row.width), 0);
}

/** Straight down if it can, and otherwise out to the right and round. */
function route(from: Point & Size, to: Point & Size, gap: number): Route {
  if (to.y > from.y) {
    const start = { x: from.x, y: from.y + from.height / 2 };
    const end = { x: to.x, y: to.y - to.height / 2 };
    return { points: [start, end], label: { x: (start.x + end.x) / 2, y: (start.y + end.y) / 2 } };
  }
  const start = { x: from.x + from.width / 2, y: from.y };
  const nextColumn = to.x - to.width / 2 > start.x + gap;
  const end = { x: to.x + (nextColumn ? -to.width : to.width) / 2, y: to.y };
  const x = nextColumn ? end.x - gap : Math.max(start.x, end.x) + gap;
  const points = [start, { x, y: start.y }, { x, y: end.y }, end];
  return { points, label: { x, y: (start.y + end.y) / 2 } };
}
