// Moves through the timeline: across it in time, and down it through the lanes.

import { formatTime } from "../format.js";
import type { Point } from "../layout/geometry.js";
import { perFrame } from "./canvas.js";
import { AXIS_HEIGHT, type Bar, firstAfter, ROW_HEIGHT, stackLanes } from "./lanes.js";
import { byId, type PickTask, clamp, data, ROOT, type Show } from "./shared.js";
import { steer } from "./steering.js";
import {
  GUTTER,
  intersect,
  type Period,
  TimelinePainter,
  timePerPixel,
} from "./timeline-painter.js";

/** In milliseconds. */
const SHORTEST_PERIOD = 0.001;

export function timelineView(pick: PickTask): Show {
  const canvas = byId<HTMLCanvasElement>("timeline");
  const scroller = byId("timeline-scroll");
  const { lanes, height } = stackLanes();
  const bars = lanes.flatMap(({ rows }) => rows.flat());
  const whole = data.duration || 1;
  /** Painted again on top, so that a crowd cannot hide them. */
  const prominent = [
    ...bars.filter(({ critical, start, end }) => critical && end - start > whole / 1000),
    ...bars.filter(({ colour }) => colour === "failed"),
  ];
  let period: Period = { start: 0, end: whole };
  let picked: Bar[] = [];

  const draw = perFrame(() => {
    const painter = new TimelinePainter(canvas, period);
    painter.grid(height);
    for (const lane of lanes) painter.lane(lane);
    for (const bar of prominent) painter.bar(bar, false);
    for (const bar of picked) painter.bar(bar, true);
    painter.axis(scroller.scrollTop);
  });

  const length = (): number => period.end - period.start;
  const perPixel = (): number => timePerPixel(period, canvas);
  const timeAt = (x: number): number => period.start + (x - GUTTER) * perPixel();
  const allowed = (wanted: number): number => Math.min(whole, Math.max(SHORTEST_PERIOD, wanted));

  function look(from: number, wanted: number): void {
    const start = clamp(from, 0, whole - allowed(wanted));
    period = { start, end: start + allowed(wanted) };
    draw();
  }

  function isInScroller({ top, pitch }: Bar): boolean {
    const y = top - scroller.scrollTop;
    return y >= AXIS_HEIGHT && y + pitch <= scroller.clientHeight;
  }

  function bringIntoView(own: readonly Bar[]): void {
    const inPeriod = own.filter((bar) => intersect(bar, period));
    if (inPeriod.some(isInScroller)) return;
    const bar = inPeriod[0] ?? own[0];
    if (inPeriod.length === 0) {
      const wanted = Math.max(length(), 1.5 * (bar.end - bar.start));
      look((bar.start + bar.end - wanted) / 2, wanted);
    }
    if (!isInScroller(bar)) scroller.scrollTop = bar.top - (scroller.clientHeight - ROW_HEIGHT) / 2;
  }

  /** The bar nearest to a point, within two pixels. */
  function barAt({ x, y }: Point): Bar | undefined {
    const lane = lanes.find(({ top, pitch, rows }) => y >= top && y < top + pitch * rows.length);
    if (lane === undefined || x < GUTTER - 2 || y < scroller.scrollTop + AXIS_HEIGHT) return;
    const row = lane.rows[Math.floor((y - lane.top) / lane.pitch)];
    const time = timeAt(x);
    const next = firstAfter(row, time);
    const gap = (bar?: Bar): number =>
      bar ? Math.max(bar.start - time, time - bar.end) : Infinity;
    const nearest = gap(row[next]) <= gap(row[next - 1]) ? row[next] : row[next - 1];
    return gap(nearest) <= 2 * perPixel() ? nearest : undefined;
  }

  const show: Show = (box, reveal) => {
    picked = box === ROOT ? [] : bars.filter((bar) => bar.box === box);
    if (reveal && picked.length > 0) bringIntoView(picked);
    draw();
  };

  steer("timeline", {
    pan(dx, dy) {
      scroller.scrollTop -= dy;
      look(period.start - dx * perPixel(), length());
    },
    zoom(factor, { x }) {
      const wanted = allowed(length() / factor);
      look(timeAt(x) - ((timeAt(x) - period.start) * wanted) / length(), wanted);
    },
    fit: () => look(0, whole),
    click: (point) => pick(barAt(point)?.box ?? ROOT, show),
    describe(point) {
      const bar = barAt(point);
      return bar === undefined ? "" : describe(bar);
    },
  });
  canvas.style.height = `${height}px`;
  scroller.addEventListener("scroll", draw);
  new ResizeObserver(draw).observe(canvas);
  return show;
}

function describe({ start, end, box, name, remark }: Bar): string {
  const { task } = data.boxes[box];
  const when = `${end > start ? `${formatTime(end - start)}, ` : ""}at ${formatTime(start)}`;
  return [task?.name === name ? task.title : name, when, remark].filter(Boolean).join("\n");
}
