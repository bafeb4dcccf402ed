// The matrices between two levels. Their patterns follow from A's and the aggregates, never from values.
import {
  addMultiple,
  addScaled,
  imaginary,
  multiplyBy,
  setReal,
  setScaled,
} from "../setup/elements.js";
import { endOfPiece, type Paced, worked } from "../setup/pacing.js";
import { rowCountOf, type Rows, RowWriter } from "../setup/rows.js";
import type { Aggregates } from "./aggregates.js";
import type { Modes } from "./modes.js";

export interface Coarsening {
  readonly aggregates: Aggregates;
  /** The columns of T, the tentative prolongator: each aggregate has a piece of each mode. */
  readonly basis: Modes;
}

/** What the rows of P are made from. */
interface Smoothing extends Coarsening {
  readonly A: Rows;
  readonly weights: Float64Array;
  readonly damping: number;
  readonly P: RowWriter;
  /** For each aggregate, the place in P after its latest entries. */
  readonly after: Int32Array;
}

/**
 * Rows of A·T, where the one mode is a constant. A weak entry counts towards its own row's aggregate:
 * P then stays narrow across a weak direction, and still gives the constant.
 */
function sumByAggregate({ A, aggregates, P, after }: Smoothing, from: number, to: number): void {
  const { parts, rowPtr, colInd, values } = A;
  const { ofNode, weak } = aggregates;
  const { rowPtr: ends, colInd: columns, values: sums } = P;
  let { count } = P;
  for (let row = from; row < to; ends[++row] = count) {
    const own = ofNode[row];
    if (own === 0) continue;
    const first = count;
    columns[count] = own - 1;
    after[own] = ++count;
    for (let at = rowPtr[row], end = rowPtr[row + 1]; at < end; at++) {
      let aggregate = ofNode[colInd[at]];
      if (aggregate === 0) continue;
      if (weak[at] === 1) aggregate = own;
      if (after[aggregate] > first) {
        addScaled(parts, sums, after[aggregate] - 1, values, at);
      } else {
        columns[count] = aggregate - 1;
        setScaled(parts, sums, count, values, at);
        after[aggregate] = ++count;
      }
    }
  }
}

/** The same for any modes. With several, a weak entry stays where it is. */
function sumModes({ A, aggregates, basis, P, after }: Smoothing, from: number, to: number): void {
  const { parts, rowPtr, colInd, values } = A;
  const { ofNode, weak } = aggregates;
  const { block, count: width } = basis;
  const { rowPtr: ends, colInd: columns, values: sums } = P;
  let { count } = P;
  for (let row = from; row < to; ends[++row] = count) {
    const own = ofNode[(row / block) | 0];
    if (own === 0) continue;
    const first = count;
    for (let mode = 0; mode < width; mode++) columns[count++] = (own - 1) * width + mode;
    after[own] = count;
    for (let at = rowPtr[row], end = rowPtr[row + 1]; at < end; at++) {
      let aggregate = ofNode[(colInd[at] / block) | 0];
      if (aggregate === 0) continue;
      if (block * width === 1 && weak[at] === 1) aggregate = own;
      if (after[aggregate] <= first) {
        for (let mode = 0; mode < width; mode++) columns[count++] = (aggregate - 1) * width + mode;
        after[aggregate] = count;
      }
      const re = values[parts * at];
      const im = imaginary(parts, values, at);
      for (let mode = 0, place = after[aggregate] - width; mode < width; mode++) {
        addMultiple(parts, sums, place + mode, basis.values!, colInd[at] * width + mode, re, im);
      }
    }
  }
}

/** Turns rows of A·T, each with its own aggregate first, into P's. */
function subtractFromTentative(
  { weights, damping, basis, P }: Smoothing,
  from: number,
  to: number,
): void {
  const { parts, rowPtr, values: sums } = P;
  const { count: width, values: T } = basis;
  for (let row = from; row < to; row++) {
    const first = rowPtr[row];
    const end = rowPtr[row + 1];
    if (first === end) continue;
    const re = -damping * weights[parts * row];
    const im = -damping * imaginary(parts, weights, row);
    for (let at = first; at < end; at++) multiplyBy(parts, sums, at, re, im);
    if (!T) sums[parts * first] += 1;
    else
      for (let mode = 0; mode < width; mode++)
        addScaled(parts, sums, first + mode, T, row * width + mode);
  }
}

/** P = (I − damping·W·A)·T, for the diagonal W of `weights`. */
export function* prolongatorOf(
  A: Rows,
  weights: Float64Array,
  damping: number,
  { aggregates, basis }: Coarsening,
): Paced<Rows> {
  const { parts, rowPtr, colInd } = A;
  const [size, width] = [rowCountOf(A), basis.count];
  const P = new RowWriter(
    parts,
    size,
    aggregates.count * width,
    (Math.min(colInd.length, 8 * size) + size) * width,
  );
  const after = new Int32Array(aggregates.count + 1);
  const smoothing = { aggregates, basis, A, weights, damping, P, after };
  for (let from = 0, to = 0; from < size; from = to) {
    to = endOfPiece(rowPtr, from, 2 * width);
    const most = (rowPtr[to] - rowPtr[from] + to - from) * width;
    if (P.lacksRoomFor(most)) yield* P.growBy(most);
    (basis.values ? sumModes : sumByAggregate)(smoothing, from, to);
    P.count = P.rowPtr[to];
    subtractFromTentative(smoothing, from, to);
    if (worked(2 * most)) yield;
  }
  return P.finish();
}

/** Adds to `into` the product of B and the entries of `left` from `from` up to `to`. Gives the work. */
function multiplyRow(
  left: Rows,
  from: number,
  to: number,
  B: Rows,
  into: RowWriter,
  places: Int32Array,
): number {
  const { parts, rowPtr, colInd, values } = B;
  const { colInd: rows, values: factors } = left;
  const { colInd: columns, values: sums, count: first } = into;
  let count = first;
  let work = 0;
  for (let i = from; i < to; i++) {
    const re = factors[parts * i];
    const im = imaginary(parts, factors, i);
    const start = rowPtr[rows[i]];
    const end = rowPtr[rows[i] + 1];
    for (let at = start; at < end; at++) {
      const column = colInd[at];
      let place = places[column];
      if (place === 0) {
        columns[count] = column;
        setReal(parts, sums, count, 0);
        places[column] = place = ++count;
      }
      addMultiple(parts, sums, place - 1, values, at, re, im);
    }
    work += end - start;
  }
  for (let at = first; at < count; at++) places[columns[at]] = 0;
  into.count = count;
  return work;
}

/** R·A·P, a row at a time, so that neither R·A nor A·P is ever kept. */
export function* galerkinProduct(R: Rows, A: Rows, P: Rows): Paced<Rows> {
  const size = P.columns;
  const coarse = new RowWriter(A.parts, size, size, A.colInd.length + size);
  const row = new RowWriter(A.parts, 1, A.columns, A.columns);
  const places = new Int32Array(A.columns);
  for (let i = 0; i < size; i++) {
    if (coarse.lacksRoomFor(size)) yield* coarse.growBy(size);
    row.count = 0;
    const work = multiplyRow(R, R.rowPtr[i], R.rowPtr[i + 1], A, row, places);
    const more = multiplyRow(row, 0, row.count, P, coarse, places);
    coarse.endRow(i);
    if (worked(work + more + 1)) yield;
  }
  return coarse.finish();
}
