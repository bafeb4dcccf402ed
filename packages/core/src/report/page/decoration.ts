// Marks times, failures and the critical path in the graph.

import type { Analysis } from "../analysis.js";
import type { Decoration } from "../svg.js";
import { formatCount, formatTime } from "./format.js";

export const HEAT_COLOURS = ["#fffdf7", "#fff3cf", "#ffe29e", "#fec96f", "#fbab55", "#f58b47"];

/** The time of the hottest colour. A subflow or a module takes none: the tasks in it do. */
export function hottestTime({ totals }: Analysis): number {
  return [...totals.values()].reduce((most, own) => Math.max(most, own.nested ? 0 : own.time), 0);
}

/** The square root spreads the colours over the short tasks, which are most of them. */
function heatOf(time: number, hottest: number): number {
  return Math.round(Math.sqrt(time / (hottest || 1)) * (HEAT_COLOURS.length - 1));
}

/** A sketch has no outlines, so its palest boxes are grey. */
export function sketchColours(analysis: Analysis): (box: number) => string {
  const hottest = hottestTime(analysis);
  return (box) => {
    const own = analysis.totals.get(box);
    if (own === undefined || own.nested) return "#f0f2f5";
    const heat = heatOf(own.time, hottest);
    return heat === 0 ? "#dedbd2" : HEAT_COLOURS[heat];
  };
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
      return [own.failure?.status, time, calls].filter(Boolean).join(" · ");
    },
    boxClasses(box) {
      const own = totals.get(box);
      if (own === undefined) return titles.has(box) ? "absent" : "";
      const classes = [
        !own.nested && `heat-${heatOf(own.time, hottest)}`,
        criticalBoxes.has(box) && "critical",
        own.failure && (own.failure.status === "cancelled" ? "cancelled" : "failed"),
      ];
      return classes.filter(Boolean).join(" ");
    },
    edgeClasses: (from, to) => (criticalEdges.has(`${from} ${to}`) ? "critical" : ""),
  };
}
