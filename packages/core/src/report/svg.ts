import { warnOfExtras } from "../arguments.js";
import { type Box, type Diagram, diagramOf, ROOT } from "../export/diagram.js";
import type { AnyFlow } from "../graph/flow.js";
import { pictureStyle } from "./bundled.js";
import {
  type Caption,
  shownCaption,
  headerHeight,
  isDiamond,
  labelSize,
  LINE_HEIGHT,
  PADDING,
  shownLines,
} from "./layout/boxes.js";
import type { Frame, Point } from "./layout/geometry.js";
import { layOut } from "./layout/layout.js";
import { escapeMarkup } from "./markup.js";

/** The flow as a picture, with the inside of its modules and captures. It needs no Graphviz. */
export function toSvg(flow: AnyFlow): string {
  warnOfExtras("toSvg", arguments, 1);
  const { frames, pieces } = draw(diagramOf(flow, "toSvg"));
  const [width, height] = [frames[ROOT].width, frames[ROOT].height].map(Math.ceil);
  const start =
    `<svg xmlns="http://www.w3.org/2000/svg" class="flow-graph" xml:space="preserve" ` +
    `width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">`;
  return [start, definitions(), ...pieces.map((piece) => piece.markup), "</svg>\n"].join("\n");
}

/** What the pieces of a picture refer to. */
export function definitions(): string {
  return `<style>${pictureStyle()}</style>\n${arrowhead("flow-arrow")}`;
}

export function arrowhead(id: string): string {
  return (
    `<marker id="${id}" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="9" markerHeight="9" ` +
    `markerUnits="userSpaceOnUse" orient="auto"><path d="M0 1L8 4L0 7z" fill="#6d778b"/></marker>`
  );
}

/** What a report adds to the plain picture. */
export interface Decoration {
  remark(box: number): string;
  boxClasses(box: number): string;
  edgeClasses(from: number, to: number): string;
}

/** One element of a picture. */
export interface Piece {
  readonly markup: string;
  readonly frame: Frame;
  /** For an edge, the boxes that it joins. */
  readonly ends?: readonly [number, number];
}

export interface Picture {
  /** By box. */
  readonly frames: readonly Frame[];
  /** From the back to the front. */
  readonly pieces: readonly Piece[];
}

export function draw(diagram: Diagram, extra?: Decoration): Picture {
  const captions = diagram.boxes.map((box, id) => shownCaption(box, extra?.remark(id)));
  const { frames, edges } = layOut(diagram, captions);
  const clusters: Piece[] = [];
  const leaves: Piece[] = [];
  for (const [id, box] of diagram.boxes.entries()) {
    const isCluster = box.children.length > 0 || id === ROOT;
    const classes = [
      box.kind,
      isCluster && "cluster",
      id === ROOT && "root",
      extra?.boxClasses(id),
    ];
    const body = (isCluster ? drawCluster : drawLeaf)(box, frames[id], captions[id]);
    const markup = `<g class="${classes.filter(Boolean).join(" ")}">${body}</g>`;
    (isCluster ? clusters : leaves).push({ markup, frame: frames[id] });
  }

  // Edges may share a track, so the marked ones go on top.
  const plain: Piece[] = [];
  const marked: Piece[] = [];
  const labels: Piece[] = [];
  for (const { from, to, kind, label, route } of edges) {
    const mark = extra?.edgeClasses(from, to);
    const markup = `<path class="edge ${kind}${mark ? ` ${mark}` : ""}" d="${roundedPath(route.points)}"/>`;
    (mark ? marked : plain).push({ markup, frame: boundsOf(route.points), ends: [from, to] });
    if (label !== "") labels.push(drawLabel(label, route.label));
  }
  return { frames, pieces: [clusters, plain, marked, leaves, labels].flat() };
}

function drawLabel(label: string, centre: Point): Piece {
  const lines = shownLines(label);
  const { width, height } = labelSize(label);
  const top = { x: centre.x, y: centre.y - height / 2 };
  return {
    markup: `<g class="label">${drawLines(lines, top, "halo")}${drawLines(lines, top)}</g>`,
    frame: { x: centre.x - width / 2, y: top.y, width, height },
  };
}

function boundsOf(points: readonly Point[]): Frame {
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

function drawCluster({ kind }: Box, frame: Frame, caption: Caption): string {
  const isTask = kind === "capture" || kind === "module" || kind === "subflow";
  const { x, y, width } = frame;
  const band = { x: x + 2, y: y + 2, width: width - 4, height: headerHeight(caption) - 2 };
  return (
    rectangle("shape", frame, 7) +
    (isTask ? rectangle("band", band, 5) : "") +
    drawCaption(caption, { x: x + PADDING, y: y + 5 })
  );
}

function drawLeaf(box: Box, frame: Frame, caption: Caption): string {
  const { x, y, width, height } = frame;
  const centre = { x: x + width / 2, y: y + height / 2 };
  const corners = [
    { x: centre.x, y },
    { x: x + width, y: centre.y },
    { x: centre.x, y: y + height },
    { x, y: centre.y },
  ];
  const shape = isDiamond(box)
    ? `<polygon class="shape" points="${corners.map(pair).join(" ")}"/>`
    : rectangle("shape", frame, box.kind === "operation" ? 2 : 7);
  const textHeight = (caption.name.length + caption.note.length) * LINE_HEIGHT;
  return shape + drawCaption(caption, { x: centre.x, y: centre.y - textHeight / 2 });
}

function rectangle(name: string, { x, y, width, height }: Frame, radius: number): string {
  const size = `width="${round(width)}" height="${round(height)}"`;
  return `<rect class="${name}" x="${round(x)}" y="${round(y)}" ${size} rx="${radius}"/>`;
}

function drawCaption({ name, note }: Caption, { x, y }: Point): string {
  const below = { x, y: y + name.length * LINE_HEIGHT };
  return drawLines(name, { x, y }) + drawLines(note, below, "note");
}

/** `y` is the top of the first line. */
function drawLines(lines: readonly string[], { x, y }: Point, name?: string): string {
  const start = name === undefined ? "<text" : `<text class="${name}"`;
  const texts = lines.map((line, index) => {
    const baseline = y + (index + 0.77) * LINE_HEIGHT;
    return `${start} x="${round(x)}" y="${round(baseline)}">${escapeMarkup(line)}</text>`;
  });
  return texts.join("");
}

const CORNER = 24;

/** Straight between the points, with the corners rounded. */
function roundedPath(points: readonly Point[]): string {
  const near = (corner: Point, other: Point): Point => {
    const part = Math.min(0.5, CORNER / Math.hypot(other.x - corner.x, other.y - corner.y));
    return { x: corner.x + part * (other.x - corner.x), y: corner.y + part * (other.y - corner.y) };
  };
  const corners = points.slice(1, -1).map((corner, index) => {
    const [before, after] = [near(corner, points[index]), near(corner, points[index + 2])];
    return `L${pair(before)}Q${pair(corner)} ${pair(after)}`;
  });
  return `M${pair(points[0])}${corners.join("")}L${pair(points[points.length - 1])}`;
}

function pair({ x, y }: Point): string {
  return `${round(x)},${round(y)}`;
}

function round(value: number): number {
  return Math.round(value * 10) / 10;
}
