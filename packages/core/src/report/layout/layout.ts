// Lays out a diagram from the inside out. Each box's children are arranged on their own, and the
// box is then one node among its siblings.

import { type Box, type Diagram, type Edge, ROOT } from "../../export/diagram.js";
import { linesOf, widthOf } from "../../export/text.js";
import { arrangeWithDagre, dagreCost } from "./dagre.js";
import type { Arrangement, Point, Problem, Route, Size } from "./geometry.js";
import { arrangeInLayers } from "./layers.js";
import { rank } from "./ranks.js";

export const LINE_HEIGHT = 15;
export const PADDING = 10;
const FONT_SIZE = 13;
const SMALL_FONT_SIZE = 11;
/** Beside a box with an edge to itself. */
const LOOP_ROOM = 36;

/** In units of `dagreCost`: for one box, and for a whole diagram. */
const MOST_FOR_DAGRE = 700;
const DAGRE_BUDGET = 6000;

/** `x` and `y` are the top left corner. */
export type Frame = Point & Size;

export interface Layout {
  readonly frames: readonly Frame[];
  readonly edges: readonly (Edge & { readonly route: Route })[];
}

export interface Caption {
  readonly name: readonly string[];
  readonly note: readonly string[];
}

export function isDiamond({ kind }: Box): boolean {
  return kind === "condition" || kind === "multi-condition";
}

/** `remark` is added to the box's note. */
export function linesIn({ name, note }: Box, remark = ""): Caption {
  const notes = [note, remark].filter(Boolean).join(" · ");
  return { name: linesOf(name), note: notes === "" ? [] : linesOf(notes) };
}

export function layOut(diagram: Diagram, captions: readonly Caption[]): Layout {
  const { boxes } = diagram;
  const edgesIn = edgesBetweenSiblings(diagram);
  const places = new Int32Array(boxes.length);
  for (const { children } of boxes) children.forEach((child, place) => (places[child] = place));
  const looped = new Set(diagram.edges.flatMap(({ from, to }) => (from === to ? from : [])));
  const linksIn = (id: number): Edge[] => (edgesIn.get(id) ?? []).filter((e) => e.from !== e.to);

  const sizes = new Array<Size>(boxes.length);
  const insides = new Map<number, Arrangement>();
  let budget = DAGRE_BUDGET;
  for (let id = boxes.length - 1; id >= 0; id--) {
    const box = boxes[id];
    if (box.children.length > 0) {
      const problem: Problem = {
        nodes: box.children.map((child) => widen(sizes[child], looped.has(child) ? LOOP_ROOM : 0)),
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
      path[0] = touch(boxes[edge.from], frames[edge.from], path[0]);
      path.push(touch(boxes[edge.to], frames[edge.to], path.pop()!));
      edges.push({ ...edge, route: { points: path, label: move(label) } });
    }
    for (const edge of edgesIn.get(id)?.filter(({ from, to }) => from === to) ?? []) {
      edges.push({ ...edge, route: loopBeside(boxes[edge.from], frames[edge.from]) });
    }
  }
  return { frames, edges };
}

/**
 * Groups the edges by the box that they lie in. One that crosses a border ends at that border,
 * and those that then have the same ends become one, with all their labels.
 */
function edgesBetweenSiblings({ boxes, edges }: Diagram): Map<number, Edge[]> {
  const merged = new Map<number, { edge: Edge; labels: Set<string> }>();
  for (const edge of edges) {
    let { from, to } = edge;
    while (boxes[from].parent !== boxes[to].parent) {
      // A parent comes before its children, so the later parent cannot be the common one.
      if (boxes[from].parent > boxes[to].parent) from = boxes[from].parent;
      else to = boxes[to].parent;
    }
    const key = from * boxes.length + to;
    if (!merged.has(key)) merged.set(key, { edge: { ...edge, from, to }, labels: new Set() });
    merged.get(key)!.labels.add(edge.label);
  }
  const grouped = new Map<number, Edge[]>();
  for (const { edge, labels } of merged.values()) {
    const { parent } = boxes[edge.from];
    if (!grouped.has(parent)) grouped.set(parent, []);
    grouped.get(parent)!.push({ ...edge, label: joinLabels([...labels]) });
  }
  return grouped;
}

/** Each label is a list already, and they may have items in common. */
function joinLabels(labels: readonly string[]): string {
  if (labels.length === 1) return labels[0];
  return [...new Set(labels.flatMap((label) => label.split(", ")))].join(", ");
}

export function labelSize(label: string): Size {
  if (label === "") return { width: 0, height: 0 };
  const lines = linesOf(label);
  return { width: widthOf(lines, SMALL_FONT_SIZE) + 4, height: lines.length * LINE_HEIGHT };
}

function widen({ width, height }: Size, eachSide: number): Size {
  return { width: width + 2 * eachSide, height };
}

/** The height of the band at the top of a box with children. */
export function headerHeight({ name, note }: Caption): number {
  return (name.length + note.length) * LINE_HEIGHT + 8;
}

function sizeOf(box: Box, caption: Caption, inside: Size | undefined): Size {
  const isSmall = ["operation", "fused", "repeat", "when"].includes(box.kind);
  const text = Math.max(
    widthOf(caption.name, isSmall ? SMALL_FONT_SIZE : FONT_SIZE * (inside ? 1.1 : 1)),
    widthOf(caption.note, SMALL_FONT_SIZE),
  );
  const height = headerHeight(caption);
  if (inside !== undefined) {
    return {
      width: Math.max(text, inside.width) + 2 * PADDING,
      height: height + (isSmall ? 0 : PADDING) + inside.height + PADDING,
    };
  }
  if (isDiamond(box)) return { width: 1.6 * text + 36, height: 1.8 * height };
  return { width: Math.max(text + 2 * PADDING, 40), height: height + (isSmall ? 0 : 6) };
}

/** Where the line from a box's centre towards `point` meets its outline. */
function touch(box: Box, { x, y, width, height }: Frame, point: Point): Point {
  const dx = point.x - x - width / 2;
  const dy = point.y - y - height / 2;
  const across = Math.abs((2 * dx) / width);
  const down = Math.abs((2 * dy) / height);
  const reach = isDiamond(box) ? across + down : Math.max(across, down);
  return { x: x + width / 2 + dx / reach, y: y + height / 2 + dy / reach };
}

function loopBeside(box: Box, frame: Frame): Route {
  const x = frame.x + frame.width + LOOP_ROOM - 12;
  const y = frame.y + frame.height / 2;
  const bends = [-18, 18].map((dy) => ({ x, y: y + dy }));
  const [start, end] = bends.map((bend) => touch(box, frame, bend));
  return { points: [start, ...bends, end], label: { x, y } };
}
