import { ROOT } from "../export/diagram.js";
import { Analysis } from "./analysis.js";
import { escapeMarkup } from "./markup.js";
import { pageDataOf } from "./page/data.js";
import { decorationOf, hottestTime } from "./page/decoration.js";
import { formatCount, formatTime } from "./page/format.js";
import { SCRIPT } from "./page/script/index.js";
import { STYLE } from "./page/style.js";
import type { Table } from "./page/tables.js";
import { logOf, type Recording } from "./recording.js";
import { arrowhead, DEFINITIONS } from "./svg-style.js";
import { draw } from "./svg.js";

const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'";

/** The recording as one page, which needs no other file and no network. */
export function toHtml(recording: Recording): string {
  const analysis = new Analysis(logOf(recording, "toHtml"));
  const picture = draw(analysis.diagram, decorationOf(analysis));
  const data = pageDataOf(analysis, picture);
  const title = escapeMarkup(analysis.diagram.boxes[ROOT].name || "Flow report");
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${STYLE}</style>
</head>
<body>
<header>
  <h1>${title}</h1>
  <p>${summaryOf(analysis)}</p>
  <input id="search" type="search" placeholder="Find a task" aria-label="Find a task">
  <small id="matches" aria-live="polite"></small>
</header>
<div id="notices">${[...failuresOf(analysis), ...warningsOf(analysis)].join("")}</div>
<main>
  <section id="graph-pane">
    ${toolbar("graph", "Graph")}
    <div id="graph" role="img" aria-label="Graph">
      <canvas id="sketch"></canvas>
      <svg class="flow-graph" xml:space="preserve">
        ${DEFINITIONS}
        ${arrowhead("critical-arrow", "var(--critical)")}
        ${arrowhead("picked-arrow", "var(--picked)")}
        <g id="camera"><g id="scene"></g><rect id="ring"/></g>
      </svg>
    </div>
    <p class="legend">
      <span>0<i class="heat"></i>${formatTime(hottestTime(analysis))}</span>
      <span><i class="critical"></i>critical path</span>
      <span><i class="failed"></i>failed</span>
      <span><i class="absent"></i>did not run</span>
    </p>
  </section>
  <section>
    ${toolbar("timeline", "Timeline")}
    <div id="timeline-scroll"><canvas id="timeline" role="img" aria-label="Timeline"></canvas></div>
  </section>
  <p id="picked" aria-live="polite"><b id="picked-title"></b><span id="picked-facts"></span><span id="picked-error"></span></p>
  <div id="tables">${data.tables.map(tableSection).join("")}</div>
</main>
<div id="tooltip" hidden></div>
<template id="pieces"><svg>${picture.pieces.map((piece) => piece.markup).join("\n")}</svg></template>
<script id="data" type="application/json">${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>
<script type="module">${SCRIPT}</script>
</body>
</html>
`;
}

function toolbar(id: string, title: string): string {
  return `<div class="toolbar">
      <h2>${title} <small>drag to pan, scroll to zoom</small></h2>
      <button id="${id}-out" aria-label="Zoom out">−</button>
      <button id="${id}-in" aria-label="Zoom in">+</button>
      <button id="${id}-fit">Fit</button>
    </div>`;
}

function tableSection({ id, title, summary, names, numbers, footnote = "" }: Table): string {
  const heads = [
    ...names.map((name) => `<th class="name">${name}</th>`),
    ...numbers.map((name) => `<th>${name}</th>`),
  ];
  return `<section id="${id}">
    <h2>${title} <small>${summary}</small></h2>
    <div class="scroll"><table><thead><tr>${heads.join("")}</tr></thead><tbody></tbody></table></div>
    <small>${footnote}</small>
  </section>`;
}

function summaryOf({ log, timeline }: Analysis): string {
  const parts = [
    formatTime(timeline.duration),
    formatCount(log.runs.filter((run) => run.parent === undefined).length, "run"),
    formatCount(log.calls.length, "task call"),
    log.batches.length > 0 && formatCount(log.batches.length, "batch", "batches"),
  ];
  return parts.filter(Boolean).join(" · ");
}

const MOST_FAILURES = 5;

/** The tasks that failed by themselves, then the runs that stopped for another reason. */
function failuresOf(analysis: Analysis): string[] {
  const { calls, runs } = analysis.log;
  const notices = new Set<string>();
  for (const call of calls.filter(({ failure }) => failure).sort((a, b) => a.endTick - b.endTick)) {
    if (call.failure!.status === "cancelled" || call.child) continue;
    const box = analysis.boxOf(call);
    const task = `<button value="${box}">${escapeMarkup(analysis.titles.get(box)!)}</button>`;
    notices.add(`${task} failed. ${escapeMarkup(call.failure!.summary)}`);
  }
  for (const run of runs) {
    if (run.failure === undefined || run.parent !== undefined || run.culprit) continue;
    notices.add(escapeMarkup(`A run of ${run.flow.name} stopped. ${run.failure.summary}`));
  }
  const shown = [...notices].slice(0, MOST_FAILURES);
  const more = notices.size - shown.length;
  if (more > 0) shown.push(`And ${formatCount(more, "more failure")}.`);
  return shown.map((notice) => `<p class="notice failure">${notice}</p>`);
}

function warningsOf({ log }: Analysis): string[] {
  const warnings = [
    log.runs.length === 0 && "Nothing was recorded. Call record(executor) before executor.run.",
    log.dropped > 0 &&
      `The recording dropped ${formatCount(log.dropped, "entry", "entries")}, so times and counts ` +
        "cover only what it kept. It keeps the runs that start after it does, up to its limit, " +
        "and the first kernels of a long batch.",
    log.runs.some((run) => run.end === undefined) && "A run was still under way.",
  ];
  return warnings.flatMap((warning) => (warning ? `<p class="notice">${warning}</p>` : []));
}
