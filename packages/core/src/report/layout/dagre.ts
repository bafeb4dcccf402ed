// The careful layout, for graphs small enough for dagre's recursion and its running time.

import { Graph, layout } from "@dagrejs/dagre";
import type { Arrangement, Point, Problem } from "./geometry.js";
import type { Ranking } from "./ranks.js";

/** What dagre's time grows with: it puts a node of its own wherever a link crosses a rank. */
export function dagreCost({ nodes, links }: Problem, { ranks }: Ranking): number {
  const spans = links.map(({ from, to }) => Math.abs(ranks[to] - ranks[from]));
  return nodes.length + 2 * spans.reduce((sum, span) => sum + span, 0);
}

export function arrangeWithDagre({ nodes, links, gap }: Problem, { order }: Ranking): Arrangement {
  const graph = new Graph().setGraph({ nodesep: gap, ranksep: gap, edgesep: gap / 2 });
  // In this order, dagre turns round the same links as the ranking did. Bare numbers would be sorted.
  for (const node of order) graph.setNode(`n${node}`, { ...nodes[node] });
  for (const { from, to, label } of links) {
    graph.setEdge(`n${from}`, `n${to}`, { ...label, labelpos: "c" });
  }
  layout(graph, { useDynamic: false });

  const centres = nodes.map((_, node) => graph.node(`n${node}`));
  const routes = links.map(({ from, to }) => {
    const { points, x, y } = graph.edge(`n${from}`, `n${to}`);
    return { points, label: x === undefined ? points[1] : { x, y } };
  });
  // Dagre's own bounds leave out the bends of unlabelled links.
  const bends = routes.flatMap((route) => route.points.map((point: Point) => point.x));
  const left = Math.min(0, ...bends);
  const width = Math.max(graph.graph().width, ...bends) - left;
  // It puts what was made first on the right, so that a condition's arms would read 2, 1, 0.
  const mirror = ({ x, y }: Point): Point => ({ x: width - (x - left), y });
  return {
    width,
    height: graph.graph().height,
    centres: centres.map(mirror),
    routes: routes.map(({ points, label }) => ({
      points: points.map(mirror),
      label: mirror(label),
    })),
  };
}
