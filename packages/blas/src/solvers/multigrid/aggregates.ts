// Gathers the nodes of a level into small patches that are strongly coupled. Each is a node of the next.
import { magnitude } from "../setup/elements.js";
import { filled, inRows, type Paced, worked } from "../setup/pacing.js";
import { rowCountOf, type Rows, RowWriter } from "../setup/rows.js";

export interface Aggregates {
  readonly count: number;
  /** For each node, its aggregate counted from 1, or 0 if the smoother alone does for it. */
  readonly ofNode: Int32Array;
  /** For each entry between nodes, 1 if it is weak. */
  readonly weak: Uint8Array;
}

/** A coupling is strong if it has this share of its row's strongest. */
const STRENGTH = 0.2;
/** A node whose couplings together are less than this share of its diagonal needs no coarse level. */
const LEAST_COUPLING = 0.2;
const FREE = -1;

/** The norms of the blocks of A, as scaled by `scales` on both sides. */
function* blockNorms(A: Rows, scales: Float64Array, block: number): Paced<Rows> {
  const { parts, rowPtr, colInd, values } = A;
  const nodes = Math.ceil(rowCountOf(A) / block);
  const norms = new RowWriter(1, nodes, nodes, colInd.length);
  const after = new Int32Array(nodes);
  for (let node = 0; node < nodes; node++) {
    const [first, top, bottom] = [
      norms.count,
      node * block,
      Math.min((node + 1) * block, rowCountOf(A)),
    ];
    for (let row = top; row < bottom; row++) {
      for (let at = rowPtr[row], end = rowPtr[row + 1]; at < end; at++) {
        const other = (colInd[at] / block) | 0;
        if (after[other] <= first) {
          norms.colInd[norms.count] = other;
          after[other] = ++norms.count;
        }
        const scaled = magnitude(parts, values, at) * scales[row] * scales[colInd[at]];
        norms.values[after[other] - 1] += scaled * scaled;
      }
    }
    for (let at = first; at < norms.count; at++) norms.values[at] = Math.sqrt(norms.values[at]);
    norms.endRow(node);
    if (worked(2 * (rowPtr[bottom] - rowPtr[top]) + 1)) yield;
  }
  return norms.finish();
}

/** Marks the weak entries, and as `FREE` the nodes that need an aggregate. */
function findWeak(
  A: Rows,
  scales: Float64Array,
  { ofNode, weak }: Omit<Aggregates, "count">,
  from: number,
  to: number,
): void {
  const { parts, rowPtr, colInd, values } = A;
  for (let row = from; row < to; row++) {
    const end = rowPtr[row + 1];
    let weakest = Infinity;
    let strongest = 0;
    let coupling = 0;
    let own = 0;
    for (let at = rowPtr[row]; at < end; at++) {
      const size = magnitude(parts, values, at);
      const scaled = size * scales[colInd[at]];
      if (colInd[at] === row) {
        own = size;
      } else {
        if (scaled > strongest) strongest = scaled;
        if (scaled < weakest) weakest = scaled;
        coupling += size;
      }
    }
    const least = LEAST_COUPLING * own;
    if (own * scales[row] === 0 || (coupling < least && strongest < least * scales[row])) continue;
    ofNode[row] = FREE;
    if (weakest >= STRENGTH * strongest) continue;
    for (let at = rowPtr[row]; at < end; at++) {
      if (magnitude(parts, values, at) * scales[colInd[at]] < STRENGTH * strongest) weak[at] = 1;
    }
  }
}

/** `scales` has 1 / √|diagonal|, and a node is `block` neighbouring rows. */
export function* aggregatesOf(A: Rows, scales: Float64Array, block: number): Paced<Aggregates> {
  const couplings = block === 1 ? A : yield* blockNorms(A, scales, block);
  const { rowPtr, colInd } = couplings;
  const [ofNode, weak] = [new Int32Array(rowCountOf(couplings)), new Uint8Array(colInd.length)];
  const remaining = block === 1 ? scales : yield* filled(new Float64Array(ofNode.length), 1);
  yield* inRows(rowPtr, (from, to) => findWeak(couplings, remaining, { ofNode, weak }, from, to));
  let count = 0;
  // A node none of whose strong neighbours is taken starts an aggregate with them.
  yield* inRows(rowPtr, (from, to) => {
    for (let node = from; node < to; node++) {
      if (ofNode[node] !== FREE) continue;
      const end = rowPtr[node + 1];
      let at = rowPtr[node];
      while (at < end && (weak[at] === 1 || ofNode[colInd[at]] <= 0)) at++;
      if (at < end) continue;
      ofNode[node] = ++count;
      for (at = rowPtr[node]; at < end; at++) {
        if (weak[at] === 0 && ofNode[colInd[at]] === FREE) ofNode[colInd[at]] = count;
      }
    }
  });
  // Each of the others has such a neighbour, and joins it. It is hidden meanwhile, so no chains grow.
  yield* inRows(rowPtr, (from, to) => {
    for (let node = from; node < to; node++) {
      if (ofNode[node] !== FREE) continue;
      let at = rowPtr[node];
      while (weak[at] === 1 || ofNode[colInd[at]] <= 0) at++;
      ofNode[node] = -ofNode[colInd[at]] - 1;
    }
  });
  yield* inRows(
    rowPtr,
    (from, to) => {
      for (let node = from; node < to; node++)
        if (ofNode[node] < 0) ofNode[node] = -ofNode[node] - 1;
    },
    0,
  );
  return { count, ofNode, weak };
}
