import { warnOfExtras } from "../arguments.js";
import type { AnyFlow } from "../graph/flow.js";
import { type BoxKind, captionOf, diagramOf, ROOT } from "./diagram.js";
import { indent, linesOf } from "./text.js";

const BRACKETS: Partial<Record<BoxKind, readonly [string, string]>> = {
  condition: ["{", "}"],
  "multi-condition": ["{", "}"],
  subflow: ["[[", "]]"],
  module: ["[[", "]]"],
  operation: ["[", "]"],
};

// Translucent, so that they suit light and dark themes.
const STYLES: Partial<Record<BoxKind, string>> = {
  "multi-condition": "stroke-width:3px",
  capture: "fill:#4d8df022,stroke:#6b7fa3",
  fused: "fill:#2eb67d22,stroke:#2eb67d",
  repeat: "fill:none,stroke:#6b7fa3,stroke-dasharray:6 3",
  when: "fill:none,stroke:#6b7fa3,stroke-dasharray:2 3",
};

/** The flow as a Mermaid flowchart, with the inside of its modules and captures. */
export function toMermaid(flow: AnyFlow): string {
  warnOfExtras("toMermaid", arguments, 1);
  const diagram = diagramOf(flow, "toMermaid");
  const { boxes } = diagram;
  // The flow is a subgraph, since Mermaid would strip what looks like HTML from a title.
  const lines = ["flowchart TB", `subgraph n${ROOT}[${quote(boxes[ROOT].name)}]`, "  direction TB"];
  const styles = [`style n${ROOT} fill:none,stroke:none`];
  diagram.walk(
    (id, depth) => {
      const { kind, children } = boxes[id];
      const label = quote(captionOf(boxes[id]));
      const [open, close] = BRACKETS[kind] ?? ["(", ")"];
      if (children.length === 0) lines.push(`${indent(depth)}n${id}${open}${label}${close}`);
      else
        lines.push(`${indent(depth)}subgraph n${id}[${label}]`, `${indent(depth + 1)}direction TB`);
      if (kind in STYLES) styles.push(`style n${id} ${STYLES[kind]}`);
    },
    (id, depth) => {
      if (boxes[id].children.length > 0) lines.push(`${indent(depth)}end`);
    },
  );
  lines.push("end");
  for (const { from, to, kind, label } of diagram.edges) {
    const arrow = kind === "weak" ? "-.->" : "-->";
    lines.push(`n${from} ${arrow}${label === "" ? "" : `|${quote(label)}|`} n${to}`);
  }
  const inferred = diagram.edges.flatMap(({ kind }, edge) => (kind === "inferred" ? edge : []));
  if (inferred.length > 0) styles.push(`linkStyle ${inferred.join()} stroke:#1f8a70;`);
  return `${[...lines, ...styles].join("\n")}\n`;
}

/**
 * Even within quotes Mermaid finds HTML, Markdown, formulas, icons and "direction TB". So ASCII
 * punctuation becomes `#code;` entities, as do the characters that it uses to mark those.
 */
function quote(text: string): string {
  const special = /[!-+\-./:-@[-`{-~ﬂ¶]|^\s|\s$|(?<=\s|direction)\s/gu;
  const escape = (line: string): string =>
    line.replace(special, (character) => `#${character.codePointAt(0)};`);
  return `"${linesOf(text).map(escape).join("<br>") || "#32;"}"`;
}
