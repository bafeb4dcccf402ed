// The report's markup. Its script and style sheets are in ../page.

import { warnOfExtras } from "../../arguments.js";
import { ROOT } from "../../export/diagram.js";
import { Analysis } from "../analysis.js";
import { pageScript, pageStyle } from "../bundled.js";
import { formatCount, formatTime } from "../format.js";
import { escapeMarkup } from "../markup.js";
import type { Table } from "../page-data.js";
import { logOf, type Recording } from "../recording.js";
import { arrowhead, definitions, draw } from "../svg.js";
import { pageDataOf } from "./data.js";
import { decorationOf, hottestTime } from "./decoration.js";
import { noticesOf } from "./notices.js";

const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'";

/** The recording as one page, which needs no other file and no network. */
export function toHtml(recording: Recording): string {
  warnOfExtras("toHtml", arguments, 1);
  const analysis = new Analysis(logOf(recording, "toHtml"));
  const picture = draw(analysis.diagram, decorationOf(analysis));
  const data = pageDataOf(analysis, picture);
  const title = escapeMarkup(analysis.diagram.boxes[ROOT].name || "Flow report");
  const infers = analysis.diagram.edges.some(({ kind }) => kind === "inferred");
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${pageStyle()}</style>
</head>
<body>
<header>
  <h1>${title}</h1>
  <p>${summaryOf(analysis)}</p>
  <small id="matches" aria-live="polite"></small>
  <input id="search" type="search" placeholder="Find a task or a kernel" aria-label="Find a task or a kernel">
</header>
<div id="notices">${noticesOf(analysis)}</div>
<main>
  <section id="graph-pane">
    ${toolbar("graph", "Graph")}
    <div id="graph" ${steerable("Graph")}>
      <canvas id="sketch"></canvas>
      <svg class="flow-graph" xml:space="preserve">
        ${definitions()}
        ${arrowhead("critical-arrow")}
        ${arrowhead("picked-arrow")}
        <g id="camera"><g id="scene"></g><rect id="ring"/></g>
      </svg>
    </div>
    <p class="legend">
      <span>0<i class="heat"></i>${formatTime(hottestTime(analysis))}</span>
      <span><i class="critical"></i>critical path</span>
      ${infers ? '<span><i class="inferred"></i>inferred edge</span>' : ""}
      <span><i class="failed"></i>failed</span>
      <span><i class="cancelled"></i>cancelled</span>
      <span><i class="absent"></i>did not run</span>
    </p>
  </section>
  <section id="timeline-pane">
    ${toolbar("timeline", "Timeline")}
    <div id="timeline-scroll"><canvas id="timeline" ${steerable("Timeline")}></canvas></div>
  </section>
  <div id="picked">
    <p aria-live="polite"><b id="picked-title"></b><span id="picked-facts"></span><span id="picked-error"></span></p>
    <button id="picked-details" data-details hidden>Details</button>
  </div>
  <div id="tables">${data.tables.map(tableSection).join("")}</div>
</main>
<dialog id="details" aria-label="Error">
  <form method="dialog"><h2>Error</h2><button>Close</button></form>
  <pre id="details-text" tabindex="0"></pre>
</dialog>
<div id="tooltip" hidden></div>
<template id="pieces"><svg>${picture.pieces.map((piece) => piece.markup).join("\n")}</svg></template>
<script id="data" type="application/json">${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>
<script type="module">${pageScript()}</script>
</body>
</html>
`;
}

function steerable(title: string): string {
  const keys = "The arrow keys pan, plus and minus zoom, and 0 fits.";
  return `tabindex="0" role="application" aria-label="${title}. ${keys}"`;
}

function toolbar(id: string, title: string): string {
  return `<div class="toolbar">
      <h2>${title} <small>
        <span class="for-pointer">drag to pan, scroll to zoom</span>
        <span class="for-keys">arrows pan, + and − zoom</span>
      </small></h2>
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
    <div class="scroll">
      <table role="grid" aria-label="${title}">
        <thead><tr>${heads.join("")}</tr></thead>
        <tbody></tbody>
      </table>
    </div>
    <small>${footnote}</small>
  </section>`;
}

function summaryOf({ log, timeline }: Analysis): string {
  const statuses = log.calls.flatMap(({ failure, child }) =>
    failure && !child ? failure.status : [],
  );
  const endings = (["failed", "timed out", "cancelled"] as const).map((status) => {
    const count = statuses.filter((each) => each === status).length;
    return count > 0 && `${formatCount(count)} ${status}`;
  });
  const parts = [
    formatTime(timeline.duration),
    formatCount(log.runs.filter((run) => run.parent === undefined).length, "run"),
    formatCount(log.calls.length, "task call"),
    log.batches.length > 0 && formatCount(log.batches.length, "batch", "batches"),
    ...endings,
  ];
  return parts.filter(Boolean).join(" · ");
}
