// Marks times, failures and the critical path in the graph.

import type { Analysis, Totals } from "../analysis.js";
import type { RecordedFailure } from "../failures.js";
import { formatCount, formatTime } from "../format.js";
import { HOTTEST } from "../page-data.js";
import type { Decoration } from "../svg.js";

/** The time of the hottest colour, which neither subflows, modules nor cancelled tasks take. */
export function hottestTime({ totals }: Analysis): number {
  return [...totals.values()]
    .filter(({ nested, failure }) => !nested && failure?.status !== "cancelled")
    .reduce((most, { time }) => Math.max(most, time), 0);
}

/** The square root spreads the colours over the short tasks, which are most of them. */
export function heatOf(time: number, hottest: number): number {
  return Math.round(Math.sqrt(Math.min(1, time / (hottest || 1))) * HOTTEST);
}

export function colourOf({ status }: RecordedFailure): "failed" | "cancelled" {
  return status === "cancelled" ? status : "failed";
}

export function repetitionsIn({ items, retries }: Totals): string[] {
  return [
    ...(items > 0 ? [formatCount(items, "item")] : []),
    ...(retries > 0 ? [formatCount(retries, "retry", "retries")] : []),
  ];
}

export function decorationOf(analysis: Analysis): Decoration {
  const { totals, path, titles } = analysis;
  const hottest = hottestTime(analysis);
  const criticalBoxes = new Set(path.map(({ call }) => analysis.boxOf(call)));
  const criticalEdges = new Set(
    path.map(({ call, after }) => `${analysis.boxOf(after)} ${analysis.boxOf(call)}`),
  );
  return {
    remark(box) {
      const own = totals.get(box);
      if (own === undefined) return "";
      const calls = own.calls > 1 && `×${formatCount(own.calls)}`;
      const time = (own.caveat === "estimated" ? "≈ " : "") + formatTime(own.time);
      return [own.failure?.status, time, calls, ...repetitionsIn(own)].filter(Boolean).join(" · ");
    },
    boxClasses(box) {
      const own = totals.get(box);
      if (own === undefined) return titles.has(box) ? "absent" : "";
      const classes = [
        !own.nested && `heat-${heatOf(own.time, hottest)}`,
        criticalBoxes.has(box) && "critical",
        own.failure && colourOf(own.failure),
      ];
      return classes.filter(Boolean).join(" ");
    },
    edgeClasses: (from, to) => (criticalEdges.has(`${from} ${to}`) ? "critical" : ""),
  };
}
