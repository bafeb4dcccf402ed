import { HEAT_COLOURS } from "./decoration.js";

const HEAT = HEAT_COLOURS.map(
  (colour, level) =>
    `#graph .heat-${level}:not(.cluster) .shape, #graph .heat-${level} .band ` +
    `{ fill: ${colour}; fill-opacity: 1 }`,
);

export const STYLE = /* css */ `
:root {
  --ink: #1c2330; --soft: #5b6578; --line: #dde1e8; --paper: #f6f7f9;
  --critical: #7a3fd1; --failed: #c62834; --picked: #0b6bf2;
  color-scheme: light; color: var(--ink); background: #fff;
  font: 13px/1.45 system-ui, "Segoe UI", Helvetica, Arial, sans-serif;
}
* { box-sizing: border-box }
[hidden] { display: none !important }
body { margin: 0; height: 100vh; display: flex; flex-direction: column }
h1, h2, p { margin: 0 }
h1 { max-width: 100%; font-size: 17px; white-space: nowrap; overflow: hidden; text-overflow: ellipsis }
h2 { font-size: 13px }
small { font-size: 12px; font-weight: 400; color: var(--soft) }
h2 small { margin-left: 8px }
button, input { font: inherit; color: inherit; border: 1px solid #c5cbd6; border-radius: 5px; background: #fff }
button { min-width: 26px; padding: 1px 7px; cursor: pointer }
button:hover { background: var(--paper) }
input { padding: 3px 8px; width: 220px; margin-left: auto }

header { display: flex; flex-wrap: wrap; align-items: baseline; gap: 4px 16px; padding: 9px 14px; border-bottom: 1px solid var(--line) }
header p { color: var(--soft) }
#notices { flex: none; max-height: 22vh; overflow: auto }
.notice { padding: 6px 14px; background: #fff6dc; border-bottom: 1px solid #eddca6; white-space: pre-wrap; overflow-wrap: anywhere }
.notice.failure { background: #fdeced; border-color: #f3c6ca; color: #8f1b24 }
.notice button { font-weight: 600; border-color: #e3a3a9; white-space: inherit }

main { flex: 1; min-height: 0; display: grid; grid-template: auto auto minmax(0, 1fr) / minmax(0, 3fr) minmax(0, 5fr) }
.toolbar { display: flex; align-items: center; gap: 4px; padding: 6px 14px }
.toolbar h2 { margin-right: auto }
#graph-pane { grid-row: 1 / 4; display: flex; flex-direction: column; border-right: 1px solid var(--line) }
#graph { flex: 1; position: relative }
#graph > * { position: absolute; width: 100%; height: 100%; pointer-events: none }
#graph, #timeline { display: block; cursor: grab; touch-action: none; user-select: none }
#timeline { width: 100% }
#timeline-scroll { max-height: 46vh; overflow: hidden auto }
.legend {
  display: flex; flex-wrap: wrap; gap: 2px 14px; padding: 6px 14px;
  font-size: 11px; color: var(--soft); border-top: 1px solid var(--line);
}
.legend i { display: inline-block; width: 14px; height: 10px; margin-right: 5px; vertical-align: -1px; border-radius: 2px }
.legend .heat { width: 64px; margin-left: 5px; border: 1px solid var(--line); background: linear-gradient(90deg, ${HEAT_COLOURS.join()}) }
.legend .critical { height: 3px; vertical-align: 3px; background: var(--critical) }
.legend .failed { border: 2px solid var(--failed) }
.legend .absent { border: 1px dashed #a9b1c0 }

#graph text { text-rendering: geometricPrecision }
#graph .root { display: none }
${HEAT.join("\n")}
#graph .absent .shape { fill: #fff; stroke: #a9b1c0; stroke-dasharray: 3 3 }
#graph .absent text { fill: #7b8598 }
#graph .critical .shape { stroke: var(--critical); stroke-width: 1.5 }
#graph .edge.critical { stroke: var(--critical); stroke-width: 2.2; marker-end: url(#critical-arrow) }
#graph .failed .shape { stroke: var(--failed); stroke-width: 2.5 }
#graph .failed:not(.cluster) .shape { fill: #fdeced }
#graph .failed text { fill: var(--failed) }
#graph .edge.picked { stroke: var(--picked); stroke-width: 2.2; marker-end: url(#picked-arrow) }
#ring { fill: none; stroke-width: 3; stroke: var(--picked); vector-effect: non-scaling-stroke }

#picked {
  min-height: 36px; max-height: 20vh; overflow: auto; padding: 8px 14px; background: var(--paper);
  border: solid var(--line); border-width: 1px 0; white-space: pre-wrap; overflow-wrap: anywhere;
}
#picked-title:not(:empty) { margin-right: 12px; color: var(--picked) }
#picked-facts { color: var(--soft) }
#picked-error { display: block; color: var(--failed) }

#tables {
  overflow: auto; padding: 12px 14px; display: grid;
  grid-template-columns: repeat(2, minmax(0, 1fr)); grid-auto-rows: max-content; gap: 14px 24px;
}
#kernels, #transfers { grid-column: 1 / -1 }
.scroll { position: relative; max-height: 30vh; overflow: auto }
#path .scroll, #tasks .scroll { max-height: 18vh }
@media (min-width: 901px) {
  #tables:not(:has(#kernels)) { grid-auto-rows: minmax(0, 1fr) }
  #tables:not(:has(#kernels)) section { display: flex; flex-direction: column }
  #tables:not(:has(#kernels)) .scroll { max-height: none }
}
table { width: 100%; border-spacing: 0; font-size: 12px; font-variant-numeric: tabular-nums }
th, td { padding: 2px 6px; text-align: right; white-space: nowrap; border-bottom: 1px solid #eef0f4 }
th { position: sticky; top: 0; background: #fff; font-weight: 400; color: var(--soft); border-color: var(--line) }
.name { text-align: left; white-space: pre-wrap; overflow-wrap: anywhere }
td div { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 4; overflow: hidden }
td:first-child { width: 44%; background: linear-gradient(90deg, var(--bar, #fec96f66) var(--share), transparent 0) }
tbody tr { cursor: pointer }
tbody tr:hover { background: var(--paper) }
tr.picked td:first-child { --bar: #0b6bf226 }
tbody tr.picked { background: #e1edff; color: #0a4fb0 }
tr.failed td:first-child { color: var(--failed) }

#tooltip {
  position: fixed; max-width: 420px; padding: 5px 9px; border-radius: 5px; font-size: 12px;
  color: #fff; background: var(--ink); white-space: pre-wrap; overflow-wrap: anywhere; pointer-events: none;
}

@media (max-width: 900px) {
  body { height: auto }
  main, #tables { display: block }
  #tables section { margin-bottom: 14px }
  #graph-pane { height: 60vh; border-right: 0; border-bottom: 1px solid var(--line) }
}
`;
