// The links of the quick layout. It avoids no obstacle, but keeps the worst tangles out.

import type { Point, Problem, Route, Size } from "./geometry.js";

/** A node's centre and size, and the free channels around its row. */
export interface Spot extends Point, Size {
  readonly row: { left: number; right: number; above: number; below: number };
}

/** With this many links at one end, straight paths would hide everything between. */
const FAN = 12;

export function routesOf({ links }: Problem, spots: readonly Spot[], rowGap: number): Route[] {
  const outgoing = new Int32Array(spots.length);
  const incoming = new Int32Array(spots.length);
  for (const { from, to } of links) {
    outgoing[from]++;
    incoming[to]++;
  }
  return links.map((link) => {
    const [from, to] = [spots[link.from], spots[link.to]];
    if (to.y <= from.y) return turnBack(from, to);
    const start = { x: from.x, y: from.y + from.height / 2 };
    const end = { x: to.x, y: to.y - to.height / 2 };
    const [fansOut, fansIn] = [outgoing[link.from] >= FAN, incoming[link.to] >= FAN];
    if (!fansOut && !fansIn) {
      return {
        points: [start, end],
        label: { x: (start.x + end.x) / 2, y: (start.y + end.y) / 2 },
      };
    }

    // A fan's links share one track, down the left of the rows if it opens, else the right.
    const [{ below }, { above }] = [from.row, to.row];
    const side = fansOut ? from.row.left + 4 : to.row.right - 4;
    const track =
      above - below < rowGap
        ? [start.x, end.x].map((x) => ({ x, y: fansOut ? above : below }))
        : [
            { x: start.x, y: below },
            { x: side, y: below },
            { x: side, y: above },
            { x: end.x, y: above },
          ];
    return { points: [start, ...track, end], label: fansOut ? track.at(-1)! : track[0] };
  });
}

/** Out to the right, and up to an earlier row or to the next column. */
function turnBack(from: Spot, to: Spot): Route {
  const x = from.row.right - 10;
  const start = { x: from.x + from.width / 2, y: from.y };
  const end = { x: to.x + (to.x > x ? -to.width : to.width) / 2, y: to.y };
  const points = [start, { x, y: start.y }, { x, y: end.y }, end];
  return { points, label: { x, y: (start.y + end.y) / 2 } };
}
