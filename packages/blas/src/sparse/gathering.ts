// Where a product finds each block among the matrix's values, if they are not in its own order.
import { allocateHost } from "@flow/gpu/internal";
import { type SortedPositions, sortPositions } from "./sort.js";
import { gridOf, type Size, type Structure } from "./structure.js";

/** Block `i` is the sum of the blocks of values at `order[starts[i]]` up to the next start. */
export interface Gathering {
  readonly structure: Structure;
  /** Undefined where the blocks are in order. */
  readonly order?: Uint32Array;
  /** Undefined where no blocks are merged. */
  readonly starts?: Uint32Array;
}

/** One thread adds up a block's terms. More stay as repeats, which products share among threads. */
const MOST_TERMS = 64;

function findStarts({ rowPtr, colInd }: SortedPositions): {
  starts: Uint32Array;
  rowPtr: Uint32Array;
} {
  const starts = allocateHost("u32", colInd.length + 1);
  const merged = allocateHost("u32", rowPtr.length);
  let count = 0;
  for (let row = 1, at = 0; row < rowPtr.length; row++) {
    for (let column = -1; at < rowPtr[row]; column = colInd[at++]) {
      if (colInd[at] !== column || at - starts[count - 1] === MOST_TERMS) starts[count++] = at;
    }
    merged[row] = count;
  }
  starts[count] = colInd.length;
  return { starts: starts.subarray(0, count + 1), rowPtr: merged };
}

export function unlessInOrder(order: Uint32Array): Uint32Array | undefined {
  return order.every((place, at) => place === at) ? undefined : order;
}

/** Merges the repeats of a structure whose rows are sorted. */
export function merged(structure: Structure, order: Uint32Array): Gathering {
  const { starts, rowPtr } = findStarts({ ...structure, order });
  if (starts.length > order.length) return { structure, order: unlessInOrder(order) };
  const colInd = starts.subarray(0, -1).map((start) => structure.colInd[start]);
  return { structure: { ...structure, rowPtr, colInd }, order, starts: starts.slice() };
}

/** A block that is read in the other direction is its own transpose, so only whole blocks move. */
export function transposed(structure: Structure, places: Uint32Array | undefined): Gathering {
  const { rowPtr, colInd } = structure;
  const [shape, block] = [structure.shape, structure.block].map(([a, b]): Size => [b, a]);
  const blockRows = allocateHost("u32", colInd.length);
  for (let row = 1; row < rowPtr.length; row++) {
    for (let at = rowPtr[row - 1]; at < rowPtr[row]; at++) blockRows[at] = row - 1;
  }
  const { order, ...indices } = sortPositions(gridOf(shape, block)[0], colInd, blockRows);
  if (places) for (let at = 0; at < order.length; at++) order[at] = places[order[at]];
  const turns = structure.direction === "row" && Math.min(...block) > 1;
  return merged({ shape, block, direction: turns ? "column" : "row", ...indices }, order);
}
