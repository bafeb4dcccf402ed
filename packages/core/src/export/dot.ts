import { warnOfExtras } from "../arguments.js";
import type { AnyFlow } from "../graph/flow.js";
import { type BoxKind, captionOf, type Diagram, diagramOf, type Edge, ROOT } from "./diagram.js";
import { indent, linesOf } from "./text.js";

const NODE_STYLES: Partial<Record<BoxKind, string>> = {
  condition: 'shape=diamond, style=filled, fillcolor="#fdf3d7"',
  "multi-condition": 'shape=diamond, style=filled, fillcolor="#fdf3d7", peripheries=2',
  subflow: 'style="rounded,dashed"',
  module: "shape=box3d, style=solid",
  capture: 'fillcolor="#e8f0fd"',
  operation: "style=filled, fontsize=10, height=0.3",
};

// A cluster inherits from the one around it, so each kind sets the same attributes.
const CLUSTER_STYLES: Partial<Record<BoxKind, string>> = {
  capture: 'style="rounded,filled", fillcolor="#e8f0fd"',
  fused: 'style="rounded,filled", fillcolor="#d9f2e6"',
  repeat: 'style="rounded,dashed", fillcolor=none',
  when: 'style="rounded,dotted", fillcolor=none',
};
const FLOW_STYLE = 'style="rounded,filled", fillcolor="#f6f7f9"';

/** The flow in Graphviz's language, with the inside of its modules and captures. */
export function toDot(flow: AnyFlow): string {
  warnOfExtras("toDot", arguments, 1);
  const diagram = diagramOf(flow, "toDot");
  const { boxes } = diagram;
  const lines = [
    "digraph {",
    `  label=${quote(boxes[ROOT].name)}; labelloc=t; compound=true; ranksep=0.35;`,
    '  fontname=Helvetica; fontsize=12; color="#8a94a6";',
    '  node [shape=box, style="rounded,filled", fillcolor=white, fontname=Helvetica, fontsize=12];',
    "  edge [fontname=Helvetica, fontsize=10, arrowsize=0.7];",
  ];
  diagram.walk(
    (id, depth) => {
      const { kind, children } = boxes[id];
      const label = `label=${quote(captionOf(boxes[id]))}`;
      if (children.length === 0) {
        lines.push(`${indent(depth)}n${id}${list([label, NODE_STYLES[kind]])};`);
      } else {
        lines.push(
          `${indent(depth)}subgraph cluster_${id} {`,
          `${indent(depth + 1)}graph${list([label, "labeljust=l", CLUSTER_STYLES[kind] ?? FLOW_STYLE])};`,
        );
      }
    },
    (id, depth) => {
      if (boxes[id].children.length > 0) lines.push(`${indent(depth)}}`);
    },
  );
  const entries = leavesOf(diagram, 0);
  const exits = leavesOf(diagram, -1);
  for (const edge of diagram.edges) {
    lines.push(`  ${edgeStatement(edge, exits[edge.from], entries[edge.to])};`);
  }
  return `${lines.join("\n")}\n}\n`;
}

/** An edge cannot end at a cluster. It aims at the first or last node inside, and is cut short. */
function leavesOf({ boxes }: Diagram, end: 0 | -1): Int32Array {
  const leaves = new Int32Array(boxes.length);
  for (let id = boxes.length - 1; id >= 0; id--) {
    const child = boxes[id].children.at(end);
    leaves[id] = child === undefined ? id : leaves[child];
  }
  return leaves;
}

function edgeStatement({ from, to, kind, label }: Edge, tail: number, head: number): string {
  const leavesCluster = tail !== from && from !== to;
  const entersCluster = head !== to && from !== to;
  return `n${tail} -> n${head}${list([
    label !== "" && `label=${quote(label)}`,
    kind === "weak" && "style=dashed",
    kind === "inferred" && 'color="#1f8a70", arrowhead=empty',
    kind === "data" && 'color="#6b7fa3", fontcolor="#44587c"',
    leavesCluster && `ltail=cluster_${from}`,
    entersCluster && `lhead=cluster_${to}`,
    (leavesCluster || entersCluster) && "minlen=2",
  ])}`;
}

function list(attributes: readonly (string | false | undefined)[]): string {
  const given = attributes.filter(Boolean);
  return given.length === 0 ? "" : ` [${given.join(", ")}]`;
}

/** Graphviz reads HTML entities in plain labels too, and refuses a literal of over 16 kB. */
function quote(text: string): string {
  const pieces = linesOf(text)
    .join("\n")
    .match(/[^]{1,2000}/gu) ?? [""];
  const escape = (piece: string): string =>
    piece.replace(/["\\]/g, "\\$&").replaceAll("&", "&amp;").replaceAll("\n", "\\n");
  return pieces.map((piece) => `"${escape(piece)}"`).join(" + ");
}
