import { type Box, Diagram, ROOT } from "../export/diagram.js";
import { linesOf } from "../export/text.js";
import type { AnyFlow } from "../graph/graph.js";
import type { Point } from "./layout/geometry.js";
import {
  type Caption,
  type Frame,
  headerHeight,
  isDiamond,
  type Layout,
  layOut,
  LINE_HEIGHT,
  linesIn,
  PADDING,
} from "./layout/layout.js";
import { escapeMarkup } from "./markup.js";

// Every rule starts at our own class, since the picture may be pasted into a page.
const STYLE = `
.flow-graph { font: 13px system-ui, "Segoe UI", Helvetica, Arial, sans-serif }
.flow-graph text { fill: #1c2330; text-anchor: middle; white-space: pre }
.flow-graph .shape { fill: #fff; stroke: #7b8598 }
.flow-graph .condition .shape, .flow-graph .multi-condition .shape { fill: #fdf3d7 }
.flow-graph .multi-condition .shape { stroke-width: 3 }
.flow-graph .cluster .shape { fill: #f6f7f9; stroke: #a9b1c0 }
.flow-graph .cluster text { text-anchor: start; font-weight: 600 }
.flow-graph .band { fill: #1c2330; fill-opacity: 0.06 }
.flow-graph .root .shape { fill: #fff; stroke: none }
.flow-graph .subflow .shape { stroke-dasharray: 5 3 }
.flow-graph .capture .shape { fill: #edf3fd; stroke: #7f9bcc }
.flow-graph .operation .shape { stroke: #9db0d1 }
.flow-graph .fused .shape { fill: #dcf3e8; stroke: #7cc4a4 }
.flow-graph .repeat .shape { fill: none; stroke: #5f7cb0; stroke-dasharray: 6 3 }
.flow-graph .when .shape { fill: none; stroke: #5f7cb0; stroke-dasharray: 2 3 }
.flow-graph .operation text { font-size: 11px }
.flow-graph .fused text { font-size: 11px; font-weight: 400; fill: #1f6b4a }
.flow-graph .repeat text, .flow-graph .when text { font-size: 11px; font-weight: 400; fill: #35507f }
.flow-graph text.note { font-size: 11px; font-weight: 400; fill: #4a5468 }
.flow-graph .edge { fill: none; stroke: #6d778b; stroke-width: 1.2; marker-end: url(#flow-arrow) }
.flow-graph .edge.weak { stroke-dasharray: 5 4 }
.flow-graph .edge.data { stroke: #8ba0c6; stroke-width: 1 }
.flow-graph .label text { font-size: 11px; fill: #35507f }
.flow-graph .label .halo { fill: #fff; stroke: #fff; stroke-width: 4; stroke-linejoin: round }
`;

export function arrowhead(id: string, colour: string): string {
  return (
    `<marker id="${id}" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="9" markerHeight="9" ` +
    `markerUnits="userSpaceOnUse" orient="auto"><path d="M0 1L8 4L0 7z" fill="${colour}"/></marker>`
  );
}

/** The flow as a picture, with the inside of its modules and captures. It needs no Graphviz. */
export function toSvg(flow: AnyFlow): string {
  const diagram = new Diagram("toSvg", [flow]);
  const { layout, content } = draw(diagram);
  const [width, height] = [layout.frames[ROOT].width, layout.frames[ROOT].height].map(Math.ceil);
  return (
    `<svg xmlns="http://www.w3.org/2000/svg" class="flow-graph" xml:space="preserve" ` +
    `width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">\n${content}\n</svg>\n`
  );
}

/** What a report adds to the plain picture. */
export interface Decoration {
  remark(box: number): string;
  boxClasses(box: number): string;
  edgeClasses(from: number, to: number): string;
}

/** The elements of the picture, without the `svg` around them. */
export function draw(diagram: Diagram, extra?: Decoration): { layout: Layout; content: string } {
  const captions = diagram.boxes.map((box, id) => linesIn(box, extra?.remark(id)));
  const layout = layOut(diagram, captions);
  const clusters: string[] = [];
  const leaves: string[] = [];
  for (const [id, box] of diagram.boxes.entries()) {
    const isCluster = box.children.length > 0 || id === ROOT;
    const classes = [
      box.kind,
      isCluster && "cluster",
      id === ROOT && "root",
      extra?.boxClasses(id),
    ];
    const start = `<g class="${classes.filter(Boolean).join(" ")}"${extra ? ` id="box-${id}"` : ""}>`;
    const body = (isCluster ? drawCluster : drawLeaf)(box, layout.frames[id], captions[id]);
    (isCluster ? clusters : leaves).push(`${start}${body}</g>`);
  }
  const edges = layout.edges.map(({ from, to, kind, route }) => {
    const classes = ["edge", kind, extra?.edgeClasses(from, to)].filter(Boolean).join(" ");
    return `<path class="${classes}" d="${spline(route.points)}"/>`;
  });
  const labels = layout.edges.flatMap(({ label, route }) => {
    if (label === "") return [];
    const lines = linesOf(label);
    const at = { x: route.label.x, y: route.label.y - (lines.length * LINE_HEIGHT) / 2 };
    return `<g class="label">${drawLines(lines, at, "halo")}${drawLines(lines, at)}</g>`;
  });
  const parts = [
    `<style>${STYLE}</style>`,
    arrowhead("flow-arrow", "#6d778b"),
    ...clusters,
    ...edges,
    ...leaves,
    ...labels,
  ];
  return { layout, content: parts.join("\n") };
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
function spline(points: readonly Point[]): string {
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
