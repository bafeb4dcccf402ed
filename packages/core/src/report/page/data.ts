// What the page's script is given, as JSON.

import type { Analysis, Totals } from "../analysis.js";
import type { Frame } from "../layout/geometry.js";
import { taskOf } from "../log.js";
import type { Picture } from "../svg.js";
import type { Bar } from "../timeline.js";
import { sketchColours } from "./decoration.js";
import { formatBytes, formatCount, formatTime } from "./format.js";
import { type Table, tablesOf } from "./tables.js";

/** Bars are many, so each is a tuple. `name` and `remark` are indices into `strings`. */
type PageBar = [
  start: number,
  duration: number,
  box: number,
  kind: Bar["kind"] | "failed",
  critical: 0 | 1,
  name: number,
  remark: number,
];

type PageFrame = [x: number, y: number, width: number, height: number];

interface PageBox {
  readonly frame: PageFrame;
  /** Its fill in the sketch, where it has one. */
  readonly colour?: string;
  /** The box that a click on this one picks: itself, or an operation's capture, or else the root. */
  readonly task: number;
  readonly title?: string;
  readonly facts?: string;
  readonly error?: string;
}

export interface PageData {
  readonly duration: number;
  readonly strings: readonly string[];
  readonly lanes: readonly { group: string; name: string; rows: PageBar[][] }[];
  readonly boxes: readonly PageBox[];
  readonly pieces: readonly { frame: PageFrame; ends?: readonly [number, number] }[];
  readonly tables: readonly Table[];
}

const CAVEATS = {
  unfinished: "not finished",
  estimated: "estimated: an even share of its batch",
  "not timed": "not timed",
};

export function pageDataOf(analysis: Analysis, { frames, pieces }: Picture): PageData {
  const { timeline, path } = analysis;
  const strings = new Map<string, number>();
  const intern = (text: string): number =>
    strings.get(text) ?? strings.set(text, strings.size).size - 1;
  const critical = new Set(path.map((step) => step.call));
  const pageBar = (bar: Bar): PageBar => [
    trim(bar.start),
    trim(bar.duration),
    analysis.boxOf(bar.call),
    bar.failure === undefined ? bar.kind : "failed",
    bar.call && !bar.span && critical.has(bar.call) ? 1 : 0,
    intern(bar.name),
    intern(remarkOn(bar)),
  ];
  const lanes = timeline.lanes.map(({ queue, name, rows }) => ({
    group: queue === undefined ? "Host" : `Queue: ${queue}`,
    name,
    rows: rows.map((row) => row.map(pageBar)),
  }));
  return {
    duration: timeline.duration,
    strings: [...strings.keys()],
    lanes,
    boxes: boxesOf(analysis, frames),
    pieces: pieces.map(({ frame, ends }) => ({ frame: pageFrame(frame), ends })),
    tables: tablesOf(analysis),
  };
}

/** Rounds milliseconds to nanoseconds, which shortens the JSON. */
function trim(ms: number): number {
  return Math.round(ms * 1e6) / 1e6;
}

function remarkOn({ span, call, caveat, failure }: Bar): string {
  const work = span && `${span.kind} of ${taskOf(call!).name}, ${formatBytes(span.bytes)}`;
  return [work, caveat && CAVEATS[caveat], failure?.summary].filter(Boolean).join("\n");
}

function pageFrame({ x, y, width, height }: Frame): PageFrame {
  return [Math.round(x), Math.round(y), Math.round(width), Math.round(height)];
}

function boxesOf(analysis: Analysis, frames: readonly Frame[]): PageBox[] {
  const colourOf = sketchColours(analysis);
  const { boxes } = analysis.diagram;
  const critical = new Set(analysis.path.map((step) => analysis.boxOf(step.call)));
  const absent = analysis.log.dropped > 0 ? "did not run, or was dropped" : "did not run";
  const result: PageBox[] = [];
  for (const [id, { kind, parent }] of boxes.entries()) {
    const frame = pageFrame(frames[id]);
    if (!analysis.titles.has(id)) {
      result.push({ frame, task: result[parent]?.task ?? id });
      continue;
    }
    const totals = analysis.totals.get(id);
    const facts = [
      totals?.queue === undefined ? kind : `${kind} on ${totals.queue}`,
      totals === undefined ? absent : timesIn(totals),
      critical.has(id) && "on the critical path",
    ];
    const title = analysis.titles.get(id);
    const error = totals?.failure?.summary;
    result.push({
      frame,
      colour: colourOf(id),
      task: id,
      title,
      facts: facts.filter(Boolean).join(" · "),
      error,
    });
  }
  return result;
}

function timesIn({ calls, time, longest, caveat }: Totals): string {
  const spread = calls > 1 ? ` in ${formatCount(calls)} calls, at most ${formatTime(longest)}` : "";
  return formatTime(time) + spread + (caveat ? ` (${CAVEATS[caveat]})` : "");
}
