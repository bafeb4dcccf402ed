// Shows a part of the picture that svg.ts has drawn. A browser is slow with thousands of SVG
// elements, so only those in view are in the document, and a crowd is sketched on a canvas instead.

import type { PageBox, PageData, PageFrame } from "../page-data.js";
import { colour, freshPen } from "./canvas.js";
import { byId, data } from "./shared.js";

/** The picture's point (x, y) is at the pane's (left + x · scale, top + y · scale). */
export interface Camera {
  left: number;
  top: number;
  scale: number;
}

type Piece = PageData["pieces"][number] & { readonly element: Element };

const MOST_BOXES = 700;
const MOST_EDGES = 1500;
/** Of a box with this many edges, some may be left out. */
const HUB = 40;

export function overlaps(a: PageFrame, b: PageFrame): boolean {
  return a[0] <= b[0] + b[2] && b[0] <= a[0] + a[2] && a[1] <= b[1] + b[3] && b[1] <= a[1] + a[3];
}

export class Scene {
  readonly #canvas = byId<HTMLCanvasElement>("sketch");
  readonly #pieces: readonly Piece[];
  readonly #criticalEdges: readonly (readonly [number, number])[];
  readonly #degrees = new Int32Array(data.boxes.length);
  #shown: readonly Element[] = [];

  constructor() {
    const elements = byId<HTMLTemplateElement>("pieces").content.children[0].children;
    this.#pieces = Array.from(elements, (element, at) => ({ element, ...data.pieces[at] }));
    for (const { ends = [] } of this.#pieces) for (const box of ends) this.#degrees[box]++;
    this.#criticalEdges = this.#pieces.flatMap(({ ends, element }) =>
      ends && element.matches(".critical") ? [ends] : [],
    );
  }

  paint({ left, top, scale }: Camera, picked: number): void {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const visible: PageFrame = [-left / scale, -top / scale, width / scale, height / scale];
    const boxes = data.boxes.filter(({ frame }) => overlaps(frame, visible));
    const pen = freshPen(this.#canvas);
    pen.transform(scale, 0, 0, scale, left, top);
    byId("camera").setAttribute("transform", `translate(${left} ${top}) scale(${scale})`);
    const isCrowd = boxes.length > MOST_BOXES;
    if (isCrowd) this.#sketch(pen, boxes, 1 / scale);
    this.#show(isCrowd ? [] : this.#piecesIn(visible), picked);
  }

  #piecesIn(visible: PageFrame): Piece[] {
    const crossing = this.#pieces.filter(({ frame }) => overlaps(frame, visible));
    if (crossing.filter(({ ends }) => ends).length <= MOST_EDGES) return crossing;
    const anchors = (box: number): boolean =>
      this.#degrees[box] < HUB && overlaps(data.boxes[box].frame, visible);
    let room = MOST_EDGES / 2;
    return crossing.filter(({ ends }) => !ends || ends.some(anchors) || room-- > 0);
  }

  #show(pieces: readonly Piece[], picked: number): void {
    const elements: Element[] = [];
    const raised: Element[] = [];
    for (const { element, ends } of pieces) {
      const isPicked = element.classList.toggle("picked", ends?.includes(picked) ?? false);
      (isPicked ? raised : elements).push(element);
    }
    // Edges may share a track, so the picked task's go on top of the others.
    const afterEdges = elements.findIndex((element) => element.matches("g:not(.cluster)"));
    elements.splice(Math.max(0, afterEdges), 0, ...raised);
    const shown = this.#shown;
    if (elements.length === shown.length && elements.every((each, at) => each === shown[at]))
      return;
    this.#shown = elements;
    byId("scene").replaceChildren(...elements);
  }

  #sketch(pen: CanvasRenderingContext2D, boxes: readonly PageBox[], pixel: number): void {
    for (const { frame, task } of boxes) {
      if (task === undefined) continue;
      const [x, y, width, height] = frame;
      // A sketch has no outlines, so its coolest boxes are grey.
      const heat = task.heat === undefined ? "panel" : task.heat ? `heat-${task.heat}` : "border";
      pen.fillStyle = colour(task.status === "cancelled" ? "bar-cancelled" : heat);
      pen.fillRect(x, y, Math.max(width, pixel), Math.max(height, pixel));
    }

    pen.beginPath();
    for (const ends of this.#criticalEdges) {
      const [[x, y, width, height], [toX, toY, toWidth]] = ends.map((box) => data.boxes[box].frame);
      pen.moveTo(x + width / 2, y + height);
      pen.lineTo(toX + toWidth / 2, toY);
    }
    pen.lineWidth = pixel;
    pen.strokeStyle = colour("critical");
    pen.globalAlpha = this.#criticalEdges.length > boxes.length / 4 ? 0.33 : 1;
    pen.stroke();

    pen.globalAlpha = 1;
    pen.strokeStyle = colour("failed");
    pen.lineWidth = 2 * pixel;
    for (const { frame, task } of boxes) {
      if (task?.status === undefined || task.status === "cancelled") continue;
      const [x, y, width, height] = frame;
      pen.strokeRect(x - 2 * pixel, y - 2 * pixel, width + 4 * pixel, height + 4 * pixel);
    }
  }
}
