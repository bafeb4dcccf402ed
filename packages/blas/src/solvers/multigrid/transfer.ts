// The matrices between two levels. Their patterns follow from A's and the aggregates, never from values.
import {
  addMultiple,
  addScaled,
  imaginary,
  type Parts,
  setProduct,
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

/**
 * P = (I − damping·W·A)·T, for the diagonal W of `weights`. With one mode, a weak entry counts towards
 * its own row's aggregate: P then stays narrow across a weak direction, and still gives that mode.
 */
export function* prolongatorOf(
  A: Rows,
  weights: Float64Array,
  damping: number,
  coarsening: Coarsening,
): Paced<Rows> {
  const { parts, rowPtr, colInd, values } = A;
  const { ofNode, strong, count: aggregates } = coarsening.aggregates;
  const { block, count: width, values: T } = coarsening.basis;
  const filters = block * width === 1;
  const size = rowCountOf(A);
  const P = new RowWriter(
    parts,
    size,
    aggregates * width,
    Math.min(colInd.length, 8 * size) * width + size,
  );
  // For each aggregate, the place after its latest entries.
  const after = new Int32Array(aggregates + 1);
  const one = Float64Array.of(1, 0);

  function fillRows(from: number, to: number): void {
    const { colInd: columns, values: sums } = P;
    let { count } = P;
    for (let row = from; row < to; row++) {
      const first = count;
      const own = ofNode[block === 1 ? row : (row / block) | 0];
      if (own > 0) {
        for (let mode = 0; mode < width; mode++) columns[count++] = (own - 1) * width + mode;
        after[own] = count;
        for (let at = rowPtr[row], end = rowPtr[row + 1]; at < end; at++) {
          const column = colInd[at];
          let aggregate = ofNode[block === 1 ? column : (column / block) | 0];
          if (aggregate === 0) continue;
          if (filters && strong[at] === 0) aggregate = own;
          if (after[aggregate] <= first) {
            for (let mode = 0; mode < width; mode++)
              columns[count++] = (aggregate - 1) * width + mode;
            after[aggregate] = count;
          }
          const place = after[aggregate] - width;
          if (!T) addScaled(parts, sums, place, values, at);
          else addRow(parts, sums, place, T, column * width, width, values, at);
        }
        for (let at = first; at < count; at++) {
          setProduct(parts, sums, at, sums, at, weights, row);
          setScaled(parts, sums, at, sums, at, -damping);
        }
        addRow(parts, sums, first, T ?? one, T ? row * width : 0, width, one, 0);
      }
      P.rowPtr[row + 1] = count;
    }
    P.count = count;
  }

  for (let from = 0, to = 0; from < size; from = to) {
    to = endOfPiece(rowPtr, from, 2 * width);
    const most = (rowPtr[to] - rowPtr[from] + to - from) * width;
    if (P.lacksRoomFor(most)) yield* P.growBy(most);
    fillRows(from, to);
    if (worked(2 * most)) yield;
  }
  return P.finish();
}

/** Adds factors[at] times `count` elements of `source`. */
function addRow(
  parts: Parts,
  target: Float64Array,
  to: number,
  source: Float64Array,
  from: number,
  count: number,
  factors: Float64Array,
  at: number,
): void {
  const re = factors[parts * at];
  const im = imaginary(parts, factors, at);
  for (let i = 0; i < count; i++) addMultiple(parts, target, to + i, source, from + i, re, im);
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
