import type { Diagram, Edge } from "../../export/diagram.js";

/**
 * Groups the edges by the box that they lie in. One that crosses a border ends at that border,
 * and those that then have the same ends become one, with all their labels.
 */
export function edgesBetweenSiblings({ boxes, edges }: Diagram): Map<number, Edge[]> {
  const merged = new Map<number, { edge: Edge; labels: Set<string> }>();
  for (const edge of edges) {
    let { from, to } = edge;
    while (boxes[from].parent !== boxes[to].parent) {
      // A parent comes before its children, so the later parent cannot be the common one.
      if (boxes[from].parent > boxes[to].parent) from = boxes[from].parent;
      else to = boxes[to].parent;
    }
    const key = from * boxes.length + to;
    if (!merged.has(key)) merged.set(key, { edge: { ...edge, from, to }, labels: new Set() });
    merged.get(key)!.labels.add(edge.label);
  }
  const grouped = new Map<number, Edge[]>();
  for (const { edge, labels } of merged.values()) {
    const { parent } = boxes[edge.from];
    if (!grouped.has(parent)) grouped.set(parent, []);
    grouped.get(parent)!.push({ ...edge, label: joinLabels([...labels]) });
  }
  return grouped;
}

/** Each label is a list already, and they may have items in common. */
function joinLabels(labels: readonly string[]): string {
  if (labels.length === 1) return labels[0];
  return [...new Set(labels.flatMap((label) => label.split(", ")))].join(", ");
}
