// Turns drags, pinches, the wheel, keys and a view's buttons into calls.

import type { Point } from "../layout/geometry.js";
import { byId, clamp } from "./shared.js";

/** Points are in pixels from the view's top left corner. */
export interface Steerable {
  pan(dx: number, dy: number): void;
  zoom(factor: number, about: Point): void;
  fit(): void;
  click(point: Point): void;
  /** The tooltip's text, if there is one. */
  describe(point: Point): string;
}

const ZOOM_STEP = 1.6;
const PAN_STEP = 60;
/** A pointer that moves further than this drags, and does not click. */
const LONGEST_CLICK = 5;

export function steer(id: string, view: Steerable): void {
  const element = byId(id);
  followPointers(element, view);
  followWheel(element, view);

  const zoom = (factor: number): void =>
    view.zoom(factor, { x: element.clientWidth / 2, y: element.clientHeight / 2 });
  const keys: Partial<Record<string, () => void>> = {
    ArrowLeft: () => view.pan(PAN_STEP, 0),
    ArrowRight: () => view.pan(-PAN_STEP, 0),
    ArrowUp: () => view.pan(0, PAN_STEP),
    ArrowDown: () => view.pan(0, -PAN_STEP),
    "+": () => zoom(ZOOM_STEP),
    "=": () => zoom(ZOOM_STEP),
    "-": () => zoom(1 / ZOOM_STEP),
    "0": () => view.fit(),
  };
  element.addEventListener("keydown", (event) => {
    const action = keys[event.key];
    // With a modifier, these keys are the browser's.
    if (action === undefined || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
  byId(`${id}-in`).addEventListener("click", () => zoom(ZOOM_STEP));
  byId(`${id}-out`).addEventListener("click", () => zoom(1 / ZOOM_STEP));
  byId(`${id}-fit`).addEventListener("click", () => view.fit());
}

function followPointers(element: HTMLElement, view: Steerable): void {
  const pointers = new Map<number, MouseEvent>();
  let travel = 0;
  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    if (pointers.size === 0) travel = 0;
    pointers.set(event.pointerId, event);
    element.setPointerCapture(event.pointerId);
    showTooltip("", event);
  });
  element.addEventListener("pointermove", (now) => {
    const last = pointers.get(now.pointerId);
    if (last === undefined) return showTooltip(view.describe(pointIn(element, now)), now);
    const other = [...pointers.values()].find((each) => each !== last);
    pointers.set(now.pointerId, now);
    travel += distance(now, last);
    if (other === undefined) view.pan(now.clientX - last.clientX, now.clientY - last.clientY);
    else
      view.zoom((distance(now, other) + 1) / (distance(last, other) + 1), pointIn(element, other));
  });
  element.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && travel < LONGEST_CLICK) {
      view.click(pointIn(element, event));
    }
  });
  element.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  element.addEventListener("pointerleave", (event) => showTooltip("", event));
}

function followWheel(element: HTMLElement, view: Steerable): void {
  const onWheel = (event: WheelEvent): void => {
    event.preventDefault();
    const { deltaX, deltaY, deltaMode, ctrlKey } = event;
    // A touchpad's pinch comes as small turns of the wheel with Ctrl.
    const speed = deltaMode !== WheelEvent.DOM_DELTA_PIXEL ? 0.04 : ctrlKey ? 0.01 : 0.002;
    if (Math.abs(deltaX) > Math.abs(deltaY)) view.pan(-deltaX, 0);
    else view.zoom(Math.exp(clamp(-deltaY * speed, -0.7, 0.7)), pointIn(element, event));
  };
  element.addEventListener("wheel", onWheel, { passive: false });
}

function pointIn(element: Element, { clientX, clientY }: MouseEvent): Point {
  const { left, top } = element.getBoundingClientRect();
  return { x: clientX - left, y: clientY - top };
}

function distance(a: MouseEvent, b: MouseEvent): number {
  return Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
}

function showTooltip(text: string, { clientX, clientY }: MouseEvent): void {
  const tooltip = byId("tooltip");
  tooltip.hidden = text === "";
  if (text === "") return;
  tooltip.textContent = text;
  // Near the right edge it would wrap, and be measured too narrow.
  tooltip.style.left = "0";
  const { offsetWidth, offsetHeight } = tooltip;
  tooltip.style.left = `${clamp(clientX + 14, 0, innerWidth - offsetWidth - 8)}px`;
  tooltip.style.top = `${clamp(clientY + 16, 0, innerHeight - offsetHeight - 8)}px`;
}
