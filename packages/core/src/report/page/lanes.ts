// Where the timeline's lanes and bars lie, from top to bottom.

import type { BarColour, PageLane } from "../page-data.js";
import { data } from "./shared.js";

export const AXIS_HEIGHT = 20;
export const ROW_HEIGHT = 18;

export interface Bar {
  readonly start: number;
  readonly end: number;
  readonly box: number;
  readonly colour: BarColour;
  readonly critical: boolean;
  readonly name: string;
  readonly remark: string;
  /** Those of its row. */
  readonly top: number;
  readonly pitch: number;
}

export interface Lane {
  /** The name of its group, if it is the first in it. */
  readonly heading: string | undefined;
  readonly name: string;
  readonly top: number;
  /** From one row to the next. A lane of many rows squeezes them, down to fractions of a pixel. */
  readonly pitch: number;
  readonly rows: readonly (readonly Bar[])[];
}

export function stackLanes(): { lanes: Lane[]; height: number } {
  const roomForTasks = (data.lanes.length > 3 ? 4 : 12) * ROW_HEIGHT;
  let bottom = AXIS_HEIGHT;
  const lanes = data.lanes.map(({ group, name, rows }, index): Lane => {
    const heading = group === data.lanes[index - 1]?.group ? undefined : group;
    const top = bottom + (heading === undefined ? 0 : ROW_HEIGHT + 4);
    const room = name === "tasks" ? roomForTasks : 2 * ROW_HEIGHT;
    const pitch = Math.min(ROW_HEIGHT, room / rows.length);
    bottom = top + pitch * rows.length + 3;
    return { heading, name, top, pitch, rows: unpack(rows, top, pitch) };
  });
  return { lanes, height: Math.ceil(bottom + 3) };
}

function unpack(rows: PageLane["rows"], top: number, pitch: number): Bar[][] {
  return rows.map((row, index) =>
    row.map(([start, duration, box, colour, critical, name, remark]) => ({
      start,
      end: start + duration,
      box,
      colour,
      critical: critical === 1,
      name: data.strings[name],
      remark: data.strings[remark],
      top: top + index * pitch,
      pitch,
    })),
  );
}

/** The index of a row's first bar that ends at `time` or later. */
export function firstAfter(row: readonly Bar[], time: number): number {
  let [low, high] = [0, row.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (row[middle].end < time) low = middle + 1;
    else high = middle;
  }
  return low;
}
