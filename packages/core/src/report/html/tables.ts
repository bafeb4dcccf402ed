// The page's tables, as text that its script only has to show.

import type { Span } from "../../queue.js";
import type { Analysis } from "../analysis.js";
import { formatBytes, formatCount, formatNumber, formatTime } from "../format.js";
import type { Table, TableRow } from "../page-data.js";

export function tablesOf(analysis: Analysis): Table[] {
  const tables = [pathTable, taskTable, kernelTable, transferTable].map((make) => make(analysis));
  return tables.filter(({ rows }) => rows.length > 0);
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

function slowestFirst(rows: TableRow[]): TableRow[] {
  return rows.sort((a, b) => b.time - a.time);
}

function pathTable(analysis: Analysis): Table {
  const visits = new Map<number, number[]>();
  for (const { call, time } of analysis.path) {
    const box = analysis.boxOf(call);
    if (!visits.has(box)) visits.set(box, []);
    visits.get(box)!.push(time);
  }
  const total = sum(analysis.path.map(({ time }) => time));
  return {
    id: "path",
    title: "Critical path",
    summary: `${formatTime(total)} in ${formatCount(analysis.path.length, "call")}`,
    lists: "tasks",
    names: ["Task"],
    numbers: ["Calls", "Time", "Share"],
    rows: Array.from(visits, ([box, times]) => {
      const time = sum(times);
      const share = `${Math.round((100 * time) / (total || 1))}%`;
      const cells = [analysis.titles.get(box)!, formatCount(times.length), formatTime(time), share];
      return { box, time, cells };
    }),
  };
}

function taskTable(analysis: Analysis): Table {
  const rows = Array.from(analysis.totals, ([box, { calls, time, longest }]) => {
    const cells = [
      analysis.titles.get(box)!,
      formatCount(calls),
      formatTime(time),
      formatTime(longest),
    ];
    return { box, time, cells };
  });
  return {
    id: "tasks",
    title: "Tasks",
    summary: `${formatCount(rows.length)} ran`,
    lists: "tasks",
    names: ["Task"],
    numbers: ["Calls", "Time", "Longest"],
    rows: slowestFirst(rows),
  };
}

/** The spans of each task, grouped by `keyOf`. */
function groupSpans(
  analysis: Analysis,
  keyOf: (span: Span) => string | false,
): { box: number; spans: Span[] }[] {
  const groups = new Map<string, { box: number; spans: Span[] }>();
  for (const { spans, calls } of analysis.log.batches) {
    for (const span of spans) {
      const own = keyOf(span);
      if (own === false) continue;
      const box = analysis.boxOf(calls[span.position]);
      const key = `${box} ${own}`;
      if (!groups.has(key)) groups.set(key, { box, spans: [] });
      groups.get(key)!.spans.push(span);
    }
  }
  return [...groups.values()];
}

const NOTHING = "–";

/** In thousands of millions a second. */
function rate(amount: number, ms: number | undefined, prefix = ""): string {
  return amount > 0 && ms ? prefix + formatNumber(amount / ms / 1e6) : NOTHING;
}

function kernelTable(analysis: Analysis): Table {
  const groups = groupSpans(
    analysis,
    ({ kind, name, bytes, flops, conditional }) =>
      kind === "kernel" && [bytes, flops, conditional, name].join(),
  );
  const rows = groups.map(({ box, spans }): TableRow => {
    const [{ name, bytes, flops, conditional }] = spans;
    const durations = spans.flatMap((span) => span.duration ?? []);
    const time = sum(durations);
    // Browsers round timestamps to about 0.1 ms. That averages out, but would ruin a median.
    const mean = durations.length > 0 ? time / durations.length : undefined;
    const times = mean === undefined ? [NOTHING, NOTHING] : [time, mean].map(formatTime);
    const rates = [bytes, flops].map((amount) => rate(amount, mean, conditional ? "≤ " : ""));
    const cells = [name, analysis.titles.get(box)!, formatCount(spans.length), ...times, ...rates];
    return { box, time, cells };
  });
  const notes = [
    groups.some(({ spans }) => spans[0].conditional) &&
      "≤: it runs under a flag, and calls that found nothing to do are counted too.",
    groups.some(({ spans }) => spans[0].duration === undefined) &&
      "Kernels have no times on an adapter without timestamp queries.",
  ];
  return {
    id: "kernels",
    title: "Kernels",
    summary: formatCount(sum(groups.map(({ spans }) => spans.length)), "call"),
    lists: "spans",
    names: ["Kernel", "Task"],
    numbers: ["Calls", "Time", "Mean", "GB/s", "GFLOP/s"],
    rows: slowestFirst(rows),
    footnote: notes.filter(Boolean).join(" "),
  };
}

function transferTable(analysis: Analysis): Table {
  const groups = groupSpans(analysis, ({ kind, name }) => kind !== "kernel" && `${kind} ${name}`);
  const bytesIn = (spans: readonly Span[]): number => sum(spans.map((span) => span.bytes));
  const rows = groups.map(({ box, spans }): TableRow => {
    const time = sum(spans.map((span) => span.duration ?? 0));
    const names = [`${spans[0].kind} ${spans[0].name}`, analysis.titles.get(box)!];
    const numbers = [formatCount(spans.length), formatTime(time), formatBytes(bytesIn(spans))];
    return { box, time, cells: [...names, ...numbers] };
  });
  return {
    id: "transfers",
    title: "Transfers",
    summary: formatBytes(bytesIn(groups.flatMap(({ spans }) => spans))),
    lists: "spans",
    names: ["Transfer", "Task"],
    numbers: ["Calls", "Time", "Size"],
    rows: slowestFirst(rows),
  };
}
