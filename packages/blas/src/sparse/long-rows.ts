// A row far longer than the rest would keep a few threads busy while all others wait. Such rows are
// cut into pieces, whose sums a kernel of their own finds first.
import { allocateHost } from "@flow/gpu/internal";
import { oncePerStructure, type Structure } from "./structure.js";

/** How some rows are filled, in blocks. */
export interface RowLengths {
  readonly count: number;
  readonly mean: number;
  readonly longest: number;
}

export interface Cuts {
  /** A block row with more blocks than this is cut. */
  readonly limit: number;
  /** The blocks in every piece but a row's last. */
  readonly pieceLength: number;
  /** For each block row that is cut, the first of its pieces, which follow each other. */
  readonly firstPieces: Uint32Array;
  /** Where each piece starts in `colInd`, and where it ends. */
  readonly bounds: Uint32Array;
  readonly pieces: RowLengths;
  /** The block rows, of which those that are cut count as empty. */
  readonly rest: RowLengths;
}

export interface RowPlan {
  readonly rows: RowLengths;
  readonly cuts?: Cuts;
}

/** In elements of one row. Between these two, a row is long at `TIMES_THE_MEAN`. */
const NEVER_LONG = 64;
const ALWAYS_LONG = 4096;
const TIMES_THE_MEAN = 4;
const SHORTEST_PIECE = 256;

function lengthsUpTo({ rowPtr }: Structure, limit: number): RowLengths {
  const count = rowPtr.length - 1;
  let total = 0;
  let longest = 0;
  for (let row = 0; row < count; row++) {
    const length = rowPtr[row + 1] - rowPtr[row];
    if (length > limit) continue;
    total += length;
    longest = Math.max(longest, length);
  }
  return { count, mean: total / count, longest };
}

function cut(structure: Structure, limit: number, pieceLength: number): Cuts {
  const { rowPtr } = structure;
  const lengthOf = (row: number): number => rowPtr[row + 1] - rowPtr[row];
  const firstPieces = allocateHost("u32", rowPtr.length - 1);
  const long: number[] = [];
  for (let row = 0; row < firstPieces.length; row++) if (lengthOf(row) > limit) long.push(row);
  // In this order, the pieces that one workgroup takes are about equally long.
  long.sort((a, b) => lengthOf(b) - lengthOf(a));
  const bounds: number[] = [];
  let total = 0;
  for (const row of long) {
    firstPieces[row] = bounds.length / 2;
    total += lengthOf(row);
    for (let start = rowPtr[row]; start < rowPtr[row + 1]; start += pieceLength) {
      bounds.push(start, Math.min(start + pieceLength, rowPtr[row + 1]));
    }
  }
  const count = bounds.length / 2;
  const pieces = { count, mean: total / count, longest: pieceLength };
  const rest = lengthsUpTo(structure, limit);
  return { limit, pieceLength, firstPieces, bounds: new Uint32Array(bounds), pieces, rest };
}

export const rowPlanOf = oncePerStructure((structure): RowPlan => {
  const [, width] = structure.block;
  const rows = lengthsUpTo(structure, Infinity);
  const elements = Math.min(Math.max(TIMES_THE_MEAN * rows.mean * width, NEVER_LONG), ALWAYS_LONG);
  const limit = Math.ceil(elements / width);
  // Rows that are barely long do not repay a second dispatch.
  if (rows.longest <= 2 * limit) return { rows };
  // The square root keeps both a piece and the list of a row's pieces short.
  const piece = Math.max(SHORTEST_PIECE, 2 * Math.sqrt(rows.longest * width));
  return { rows, cuts: cut(structure, limit, Math.ceil(piece / width)) };
});
