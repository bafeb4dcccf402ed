// Moves the camera over the scene.

import type { Point } from "../layout/geometry.js";
import type { PageFrame } from "../page-data.js";
import { perFrame } from "./canvas.js";
import { type Camera, overlaps, Scene } from "./scene.js";
import { byId, type PickTask, clamp, data, ROOT, type Show } from "./shared.js";
import { steer } from "./steering.js";

/** The least scale at which names are easy to read. */
const READABLE = 0.8;
const LARGEST_FIT = 1.2;
const LARGEST = 4;

export function graphView(pick: PickTask): Show {
  const pane = byId("graph");
  const scene = new Scene();
  const whole = data.boxes[ROOT].frame;
  const camera: Camera = { left: 0, top: 0, scale: 1 };
  let picked = ROOT;
  let moved = false;

  const draw = perFrame(() => {
    scene.paint(camera, picked);
    placeRing(picked, camera.scale);
  });

  function scaleToFit([, , width, height]: PageFrame, margin = 0): number {
    const across = pane.clientWidth / (width + margin);
    return Math.min(LARGEST_FIT, across, pane.clientHeight / (height + margin)) || 1;
  }

  function centreOn([x, y, width, height]: PageFrame, scale: number): void {
    camera.scale = scale;
    camera.left = pane.clientWidth / 2 - (x + width / 2) * scale;
    camera.top = pane.clientHeight / 2 - (y + height / 2) * scale;
    draw();
  }

  function fit(): void {
    moved = false;
    centreOn(whole, scaleToFit(whole));
  }

  function pan(dx: number, dy: number): void {
    moved = true;
    camera.left += dx;
    camera.top += dy;
    draw();
  }

  function zoom(factor: number, { x, y }: Point): void {
    const change = clamp(camera.scale * factor, scaleToFit(whole) / 2, LARGEST) / camera.scale;
    camera.scale *= change;
    pan((camera.left - x) * (change - 1), (camera.top - y) * (change - 1));
  }

  function bringIntoView(frame: PageFrame): void {
    const [x, y, width, height] = frame;
    const { left, top, scale } = camera;
    const wanted = Math.max(scale, Math.min(READABLE, scaleToFit(frame, 40)));
    const across = left + x * scale >= 0 && left + (x + width) * scale <= pane.clientWidth;
    const down = top + y * scale >= 0 && top + (y + height) * scale <= pane.clientHeight;
    if (across && down && scale > 0.75 * wanted) return;
    moved = true;
    centreOn(frame, wanted);
  }

  /** A box comes after those around it, so the last under the pointer is the innermost. */
  function taskAt({ x, y }: Point): number {
    const { left, top, scale } = camera;
    const spot: PageFrame = [(x - left - 1) / scale, (y - top - 1) / scale, 2 / scale, 2 / scale];
    return data.boxes.findLast(({ frame }) => overlaps(frame, spot))?.picks ?? ROOT;
  }

  const show: Show = (box, reveal) => {
    picked = box;
    if (reveal && box !== ROOT) bringIntoView(data.boxes[box].frame);
    draw();
  };

  steer("graph", {
    pan,
    zoom,
    fit,
    click: (point) => pick(taskAt(point), show),
    describe(point) {
      const { task } = data.boxes[taskAt(point)];
      const error = task?.error && data.strings[task.error[0]];
      return [task?.title, task?.facts, error].filter(Boolean).join("\n");
    },
  });
  fit();
  new ResizeObserver(() => (moved ? draw() : fit())).observe(pane);
  return show;
}

function placeRing(box: number, scale: number): void {
  const ring = byId<SVGElement>("ring");
  const [x, y, width, height] = data.boxes[box].frame;
  const gap = 4 / scale;
  const frame = { x: x - gap, y: y - gap, width: width + 2 * gap, height: height + 2 * gap };
  for (const [name, value] of Object.entries({ ...frame, rx: 2 * gap })) {
    ring.setAttribute(name, String(value));
  }
  ring.style.display = box === ROOT ? "none" : "";
}
