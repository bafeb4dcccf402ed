// Set-up is long work on the host. It is written as generators, which yield after every fraction of a
// millisecond, so that the event loop gets its turns and a signal can stop it.
import { afterTurn, turnIsDue } from "@flow/core/internal";

export type Paced<T = void> = Generator<void, T, void>;

/** In steps of an inner loop. Code that the engine has not yet compiled takes 2 ms for so many. */
const WORK_BETWEEN_YIELDS = 2 ** 14;

let workLeft = WORK_BETWEEN_YIELDS;

/** Counts steps of work, and tells whether to yield. No result depends on it. */
export function worked(steps: number): boolean {
  if ((workLeft -= Math.min(steps, WORK_BETWEEN_YIELDS) | 0) > 0) return false;
  workLeft = WORK_BETWEEN_YIELDS;
  return true;
}

export async function paced<T>(work: Paced<T>, signal?: AbortSignal): Promise<T> {
  for (;;) {
    signal?.throwIfAborted();
    const step = work.next();
    if (step.done) return step.value;
    if (turnIsDue()) await new Promise<void>(afterTurn);
  }
}

/** Engines compile a loop better in a plain function, such as this, than in a generator. */
type Piece = (from: number, to: number) => void;

/** Visits 0 up to `count` in pieces, where each index takes `cost` steps. */
export function* inPieces(count: number, visit: Piece, cost = 1): Paced {
  const length = Math.ceil(WORK_BETWEEN_YIELDS / Math.max(1, cost));
  for (let from = 0; from < count; from += length) {
    const to = Math.min(count, from + length);
    visit(from, to);
    if (worked((to - from) * cost)) yield;
  }
}

function workIn(rowPtr: Uint32Array, from: number, to: number, cost: number): number {
  return (rowPtr[to] - rowPtr[from]) * cost + to - from;
}

/** Where to end a piece of a matrix's rows, if each entry takes `cost` steps. */
export function endOfPiece(rowPtr: Uint32Array, from: number, cost: number): number {
  let to = Math.min(rowPtr.length - 1, from + WORK_BETWEEN_YIELDS);
  while (to > from + 1 && workIn(rowPtr, from, to, cost) > 2 * WORK_BETWEEN_YIELDS)
    to = (from + to) >>> 1;
  return to;
}

export function* inRows(rowPtr: Uint32Array, visit: Piece, cost = 1): Paced {
  for (let from = 0, to = 0; from < rowPtr.length - 1; from = to) {
    to = endOfPiece(rowPtr, from, cost);
    visit(from, to);
    if (worked(workIn(rowPtr, from, to, cost))) yield;
  }
}

/** Fresh memory is slow to touch, so even this takes long. */
export function* filled<T extends Int32Array | Float64Array>(array: T, value: number): Paced<T> {
  yield* inPieces(array.length, (from, to) => array.fill(value, from, to), 1 / 8);
  return array;
}

/** Copies the first `count` numbers of `source`. */
export function* copied<T extends Int32Array | Uint32Array | Float32Array | Float64Array>(
  target: T,
  source: Int32Array | Uint32Array | Float32Array | Float64Array,
  count = source.length,
): Paced<T> {
  yield* inPieces(count, (from, to) => target.set(source.subarray(from, to), from), 1 / 8);
  return target;
}
