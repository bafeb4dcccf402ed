// Paces work on a sparse matrix's rows, by the entries that they hold.
import { type Paced, WORK_BETWEEN_YIELDS, worked } from "@flow/gpu/internal";

function workIn(rowPtr: Uint32Array, from: number, to: number, cost: number): number {
  return (rowPtr[to] - rowPtr[from] + to - from) * cost;
}

/** Where to end a piece of a matrix's rows, if each entry takes `cost` steps. */
export function endOfPiece(rowPtr: Uint32Array, from: number, cost: number): number {
  let to = Math.min(rowPtr.length - 1, from + WORK_BETWEEN_YIELDS);
  while (to > from + 1 && workIn(rowPtr, from, to, cost) > 2 * WORK_BETWEEN_YIELDS)
    to = (from + to) >>> 1;
  return to;
}

export function* inRows(
  rowPtr: Uint32Array,
  visit: (from: number, to: number) => void,
  cost = 1,
): Paced {
  for (let from = 0, to = 0; from < rowPtr.length - 1; from = to) {
    to = endOfPiece(rowPtr, from, cost);
    visit(from, to);
    if (worked(workIn(rowPtr, from, to, cost))) yield;
  }
}
