// What the page's views have in common.

import type { PageData } from "../page-data.js";

/** The box around everything. Picking it picks no task. */
export const ROOT = 0;

/** Marks the picked task. With `reveal`, the view also moves to it. */
export type Show = (box: number, reveal: boolean) => void;

/** Shows a task in every view. The one that it was picked in keeps still. */
export type PickTask = (box: number, source?: Show) => void;

export function byId<T extends Element = HTMLElement>(id: string): T {
  return document.querySelector<T>(`#${id}`)!;
}

export const data: PageData = JSON.parse(byId("data").textContent);

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}
