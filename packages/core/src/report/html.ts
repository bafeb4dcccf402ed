import { Diagram } from "../export/diagram.js";
import { logOf, type Recording } from "./recording.js";
import { draw } from "./svg.js";

/** The recording as one page, which needs no network. */
export function toHtml(recording: Recording): string {
  const flows = logOf(recording, "toHtml").runs.map((run) => run.flow);
  const { layout, content } = draw(new Diagram("toHtml", flows));
  const { width, height } = layout.frames[0];
  const graph = `<svg class="flow-graph" width="${width}" height="${height}">${content}</svg>`;
  return `<!doctype html><meta charset="utf-8"><title>Flow report</title>${graph}`;
}
