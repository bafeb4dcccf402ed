// Lays out a diagram from the inside out. Each box's children are arranged on their own, and the
// box is then one node among its siblings.
//
// Neither engine can do the other's job. On 50 random graphs of 20 boxes, dagre ran 7% of the edges
// through a box, and layers.ts 29%. On one of 1,000 boxes, dagre took 2.8 s of CPU time and
// layers.ts 26 ms. Dagre also draws a fan of 1,000 boxes 100,000 pixels wide, and overflows the stack
// on a chain of 10,000.

import { type Box, type Diagram, type Edge, ROOT } from "../../export/diagram.js";
import { type Caption, isDiamond, labelSize, PADDING, sizeOf } from "./boxes.js";
import { arrangeWithDagre, dagreCost } from "./dagre.js";
import type { Arrangement, Frame, Point, Problem, Route, Size } from "./geometry.js";
import { arrangeInLayers } from "./layers.js";
import { rank } from "./ranks.js";
import { edgesBetweenSiblings } from "./siblings.js";

/** How far an edge from a box to itself reaches out. */
const LOOP_REACH = 24;

/** In units of `dagreCost`: for one box, and for a whole diagram. */
const MOST_FOR_DAGRE = 700;
const DAGRE_BUDGET = 6000;

export interface Layout {
  readonly frames: readonly Frame[];
  readonly edges: readonly (Edge & { readonly route: Route })[];
}

export function layOut(diagram: Diagram, captions: readonly Caption[]): Layout {
  const { boxes } = diagram;
  const edgesIn = edgesBetweenSiblings(diagram);
  const places = new Int32Array(boxes.length);
  for (const { children } of boxes) children.forEach((child, place) => (places[child] = place));
  const loops = [...edgesIn.values()].flat().filter(({ from, to }) => from === to);
  const loopRooms = new Map(
    loops.map(({ from, label }) => [from, LOOP_REACH + labelSize(label).width]),
  );
  const linksIn = (id: number): Edge[] => (edgesIn.get(id) ?? []).filter((e) => e.from !== e.to);

  const sizes = new Array<Size>(boxes.length);
  const insides = new Map<number, Arrangement>();
  let budget = DAGRE_BUDGET;
  for (let id = boxes.length - 1; id >= 0; id--) {
    const box = boxes[id];
    if (box.children.length > 0) {
      const problem: Problem = {
        nodes: box.children.map((child) => widen(sizes[child], loopRooms.get(child) ?? 0)),
        links: linksIn(id).map(({ from, to, label }) => {
          return { from: places[from], to: places[to], label: labelSize(label) };
        }),
        gap: box.kind === "fused" ? 14 : 26,
      };
      const ranking = rank(problem);
      const cost = problem.links.length > 0 ? dagreCost(problem, ranking) : Infinity;
      const careful = cost <= (id === ROOT ? MOST_FOR_DAGRE : Math.min(MOST_FOR_DAGRE, budget));
      if (careful) budget -= cost;
      insides.set(id, (careful ? arrangeWithDagre : arrangeInLayers)(problem, ranking));
    }
    sizes[id] = sizeOf(box, captions[id], insides.get(id));
  }

  const frames: Frame[] = [{ x: 0, y: 0, ...sizes[ROOT] }];
  const edges: Layout["edges"][number][] = [];
  for (const [id, { children }] of boxes.entries()) {
    const inside = insides.get(id);
    if (inside === undefined) continue;
    const left = frames[id].x + (frames[id].width - inside.width) / 2;
    const top = frames[id].y + frames[id].height - PADDING - inside.height;
    const move = ({ x, y }: Point): Point => ({ x: x + left, y: y + top });
    for (const [place, child] of children.entries()) {
      const { x, y } = move(inside.centres[place]);
      const { width, height } = sizes[child];
      frames[child] = { x: x - width / 2, y: y - height / 2, width, height };
    }
    for (const [index, edge] of linksIn(id).entries()) {
      const { points, label } = inside.routes[index];
      const path = points.map(move);
      path[0] = onOutline(boxes[edge.from], frames[edge.from], path[0]);
      path.push(onOutline(boxes[edge.to], frames[edge.to], path.pop()!));
      edges.push({ ...edge, route: { points: path, label: move(label) } });
    }
  }
  for (const loop of loops) {
    edges.push({ ...loop, route: loopBeside(boxes[loop.from], frames[loop.from], loop.label) });
  }
  return { frames, edges };
}

function widen({ width, height }: Size, eachSide: number): Size {
  return { width: width + 2 * eachSide, height };
}

/** Where the ray from a box's centre towards `point` meets its outline. */
function onOutline(box: Box, { x, y, width, height }: Frame, point: Point): Point {
  const dx = point.x - x - width / 2;
  const dy = point.y - y - height / 2;
  const across = Math.abs((2 * dx) / width);
  const down = Math.abs((2 * dy) / height);
  const reach = isDiamond(box) ? across + down : Math.max(across, down);
  return { x: x + width / 2 + dx / reach, y: y + height / 2 + dy / reach };
}

function loopBeside(box: Box, frame: Frame, label: string): Route {
  const x = frame.x + frame.width + LOOP_REACH;
  const y = frame.y + frame.height / 2;
  const bends = [-18, 18].map((dy) => ({ x, y: y + dy }));
  const [start, end] = bends.map((bend) => onOutline(box, frame, bend));
  return { points: [start, ...bends, end], label: { x: x + labelSize(label).width / 2, y } };
}
