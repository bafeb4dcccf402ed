// Flows to draw, and readers for what the exports make of them.
import { Flow } from "@flow/core";
import { queuedWork } from "@flow/core/internal";
import { FakeQueue } from "./fake-queue.js";
import { nothing } from "./waiting.js";

export const AWKWARD_NAMES = [
  'say "hi"',
  "last\\",
  "two\nlines",
  "<b>bold</b>",
  "</script><script>document.title='changed'</script>",
  "<!--<script>",
  "a &amp; b",
  "\\N \\l \\n",
  "]]> $& ${x}",
  "#35; `code` **bold** $$x$$",
  "direction LR",
  "a|b]}) -->",
  "__proto__",
  "日本語 😀",
];

export function outlinedCapture(outline = {}, queue = new FakeQueue()) {
  const capture = queue.capture("capture");
  capture[queuedWork].outline = () => ({ operations: [], edges: [], scopes: [], ...outline });
  return capture;
}

/** A capture with a fused pair in a loop, a condition that repeats it, a module and a subflow. */
export function solverFlow() {
  const capture = outlinedCapture({
    operations: [
      { name: "copy", scope: undefined, step: 0, writes: ["r"] },
      { name: "axpy", scope: 0, step: 1, writes: ["x"] },
      { name: "nrm2", scope: 0, step: 1, writes: [] },
    ],
    edges: [
      { from: 0, to: 1, label: "r" },
      { from: 1, to: 2, label: "x" },
    ],
    scopes: [{ kind: "repeat", label: "repeat 3 times", parent: undefined }],
  });
  const inner = new Flow("check");
  inner.task("print", nothing);
  const flow = new Flow("solver");
  const load = flow.subflow("load", nothing);
  const iterate = flow.task("iterate", capture, { after: [load] });
  const done = flow.condition("done?", () => 1, { after: [iterate] });
  done.precede(iterate, flow.module("verify", inner));
  return flow;
}

export function chainFlow(length) {
  const flow = new Flow("chain");
  let after = [];
  for (let i = 0; i < length; i++) after = [flow.task(`step ${i}`, nothing, { after })];
  return flow;
}

/** What the page's script is given. */
export function pageData(html) {
  return JSON.parse(/<script id="data"[^>]*>(.*?)<\/script>/s.exec(html)[1]);
}

export function tableCells(html, id) {
  const table = pageData(html).tables.find((each) => each.id === id);
  return table?.rows.map((row) => row.cells) ?? [];
}

/** The text of each failure in the page's banner. */
export function failureNotices(html) {
  const notices = html.matchAll(/notice failure"><p>(.*?)<\/p>/gs);
  return Array.from(notices, ([, markup]) =>
    markup.replace(/<.*?>/g, "").replaceAll("&quot;", '"'),
  );
}

export function slicesOf(trace, kind) {
  return JSON.parse(trace).traceEvents.filter((event) => event.cat === kind);
}
