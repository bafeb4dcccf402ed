// Every rule starts at our own class, since the picture may be pasted into a page.
const STYLE = `
.flow-graph { font: 13px system-ui, "Segoe UI", Helvetica, Arial, sans-serif }
.flow-graph text { fill: #1c2330; text-anchor: middle; white-space: pre }
.flow-graph .shape { fill: #fff; stroke: #7b8598 }
.flow-graph .condition .shape, .flow-graph .multi-condition .shape { fill: #fdf3d7 }
.flow-graph .multi-condition .shape { stroke-width: 3 }
.flow-graph .cluster .shape { fill: #f6f7f9; stroke: #a9b1c0 }
.flow-graph .cluster text { text-anchor: start; font-weight: 600 }
.flow-graph .band { fill: #1c2330; fill-opacity: 0.06 }
.flow-graph .root .shape { fill: #fff; stroke: none }
.flow-graph .subflow .shape { stroke-dasharray: 5 3 }
.flow-graph .capture .shape { fill: #edf3fd; stroke: #7f9bcc }
.flow-graph .operation .shape { stroke: #9db0d1 }
.flow-graph .fused .shape { fill: #dcf3e8; stroke: #7cc4a4 }
.flow-graph .repeat .shape { fill: none; stroke: #5f7cb0; stroke-dasharray: 6 3 }
.flow-graph .when .shape { fill: none; stroke: #5f7cb0; stroke-dasharray: 2 3 }
.flow-graph .operation text { font-size: 11px }
.flow-graph .fused text { font-size: 11px; font-weight: 400; fill: #1f6b4a }
.flow-graph .repeat text, .flow-graph .when text { font-size: 11px; font-weight: 400; fill: #35507f }
.flow-graph text.note { font-size: 11px; font-weight: 400; fill: #4a5468 }
.flow-graph .edge { fill: none; stroke: #6d778b; stroke-width: 1.2; marker-end: url(#flow-arrow) }
.flow-graph .edge.weak { stroke-dasharray: 5 4 }
.flow-graph .edge.data { stroke: #8ba0c6; stroke-width: 1 }
.flow-graph .label text { font-size: 11px; fill: #35507f }
.flow-graph .label .halo { fill: #fff; stroke: #fff; stroke-width: 4; stroke-linejoin: round }
`;

export function arrowhead(id: string, colour: string): string {
  return (
    `<marker id="${id}" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="9" markerHeight="9" ` +
    `markerUnits="userSpaceOnUse" orient="auto"><path d="M0 1L8 4L0 7z" fill="${colour}"/></marker>`
  );
}

export const DEFINITIONS = `<style>${STYLE}</style>\n${arrowhead("flow-arrow", "#6d778b")}`;
