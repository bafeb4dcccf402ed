// Between a matrix's entries, listed in any order, and its block rows.
import { FlowError } from "@flow/core";
import { allocateHost, type HostArray, MAX_ELEMENTS, partsOf } from "@flow/gpu/internal";
import { type Entries, inBands, type SortedPositions, sortPositions } from "./sort.js";
import {
  gridOf,
  type Size,
  slotCountOf,
  type SparseType,
  stepsOf,
  type Structure,
} from "./structure.js";

export interface Assembled {
  readonly structure: Structure;
  readonly values: HostArray;
}

function countDistinct({ rowPtr, colInd }: SortedPositions): number {
  let count = 0;
  for (let row = 1, at = 0; row < rowPtr.length; row++) {
    for (let column = -1, end = rowPtr[row]; at < end; at++) {
      if (colInd[at] !== column) count++;
      column = colInd[at];
    }
  }
  return count;
}

function requireFewEnough(caller: string, blocks: number, [height, width]: Size): void {
  const slots = blocks * height * width;
  if (slots <= MAX_ELEMENTS) return;
  throw new FlowError(
    "LIMIT_EXCEEDED",
    `${caller}: with a block of ${height}×${width}, the matrix would store ${slots} values, and ` +
      `the limit is ${MAX_ELEMENTS}. Use smaller blocks, or split the matrix.`,
  );
}

function blockIndices(indices: ArrayLike<number>, side: number): ArrayLike<number> {
  if (side === 1) return indices;
  const blocks = allocateHost("u32", indices.length);
  for (let i = 0; i < blocks.length; i++) blocks[i] = indices[i] / side;
  return blocks;
}

/** Adding to an empty slot would lose the sign of a -0. */
export function added(old: number, value: number): number {
  return old === 0 ? value : old + value;
}

/** Adds each entry to its block in `values`, and squeezes the repeats out of `sorted` in place. */
function mergeBlocks(
  { rowPtr, colInd, order }: SortedPositions,
  { rows, cols, values: given }: Entries,
  { block: [height, width], parts, values }: { block: Size; parts: number; values: HostArray },
): void {
  const area = height * width;
  for (let row = 1, at = 0, last = -1; row < rowPtr.length; row++) {
    for (let column = -1; at < rowPtr[row]; at++) {
      if (colInd[at] !== column) colInd[++last] = column = colInd[at];
      const entry = order[at];
      const within = area === 1 ? 0 : (rows[entry] % height) * width + (cols[entry] % width);
      for (let part = 0, to = (last * area + within) * parts; part < parts; part++, to++) {
        values[to] = added(values[to], given[entry * parts + part]);
      }
    }
    rowPtr[row] = last + 1;
  }
}

/** `mergeBlocks` for blocks of one real number. It never reads fresh memory, which is slow. */
function mergeNumbers(
  { rowPtr, colInd, order }: SortedPositions,
  given: HostArray,
  values: HostArray,
): void {
  for (let row = 1, at = 0, last = -1; row < rowPtr.length; row++) {
    for (let column = -1, end = rowPtr[row]; at < end; at++) {
      if (colInd[at] === column) {
        values[last] += given[order[at]];
      } else {
        colInd[++last] = column = colInd[at];
        values[last] = given[order[at]];
      }
    }
    rowPtr[row] = last + 1;
  }
}

/** The blocks that hold an entry, with their columns rising. Repeated entries add up. */
export function assemble(
  caller: string,
  { shape, block, dtype }: { shape: Size; block: Size; dtype: SparseType },
  entries: Entries,
): Assembled {
  const banded = inBands(dtype, shape[0], entries);
  const { rows, cols } = banded;
  const [height, width] = block;
  const [blockRows] = gridOf(shape, block);
  const sorted = sortPositions(blockRows, blockIndices(rows, height), blockIndices(cols, width));
  const { rowPtr, colInd } = sorted;
  const count = countDistinct(sorted);
  requireFewEnough(caller, count, block);
  const values = allocateHost(dtype, count * height * width);
  const parts = partsOf(dtype);
  if (height * width * parts === 1) mergeNumbers(sorted, banded.values, values);
  else mergeBlocks(sorted, banded, { block, parts, values });
  const distinct = count === colInd.length ? colInd : colInd.slice(0, count);
  return { structure: { shape, block, direction: "row", rowPtr, colInd: distinct }, values };
}

/** Every stored element but the padding of edge blocks, row by row. */
export function entriesOf(
  dtype: SparseType,
  { structure, values: stored }: Assembled,
): Entries<Uint32Array> {
  const { shape, block, rowPtr, colInd } = structure;
  const [height, width] = block;
  const [rowStep, columnStep] = stepsOf(structure);
  const [slots, parts] = [slotCountOf(structure), partsOf(dtype)];
  const [rows, cols] = [allocateHost("u32", slots), allocateHost("u32", slots)];
  const values = allocateHost(dtype, slots);
  let count = 0;
  for (let row = 0; row < shape[0]; row++) {
    const blockRow = Math.floor(row / height);
    for (let at = rowPtr[blockRow]; at < rowPtr[blockRow + 1]; at++) {
      const end = Math.min((colInd[at] + 1) * width, shape[1]);
      let slot = at * height * width + (row - blockRow * height) * rowStep;
      for (let column = colInd[at] * width; column < end; column++, slot += columnStep, count++) {
        rows[count] = row;
        cols[count] = column;
        for (let part = 0; part < parts; part++) {
          values[count * parts + part] = stored[slot * parts + part];
        }
      }
    }
  }
  return {
    rows: rows.subarray(0, count),
    cols: cols.subarray(0, count),
    values: values.subarray(0, count * parts),
  };
}
