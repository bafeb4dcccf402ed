// Sparse matrices as set-up works on them: plain compressed rows in double precision.
import { isZero, type Parts, setScaled } from "./elements.js";
import { copied, inPieces, inRows, type Paced } from "./pacing.js";
import { doubles, indices } from "./scratch.js";

/** No position occurs twice, but a row's columns may come in any order. */
export interface Rows {
  readonly parts: Parts;
  readonly columns: number;
  readonly rowPtr: Uint32Array;
  readonly colInd: Uint32Array;
  readonly values: Float64Array;
}

export function rowCountOf({ rowPtr }: Rows): number {
  return rowPtr.length - 1;
}

export function allocateElements(parts: Parts, count: number): Float64Array {
  return doubles(parts * count);
}

/** Rows that are written one after another. Room that is never written takes no memory. */
export class RowWriter implements Rows {
  readonly rowPtr: Uint32Array;
  colInd: Uint32Array;
  values: Float64Array;
  /** The entries so far. */
  count = 0;

  constructor(
    readonly parts: Parts,
    rows: number,
    readonly columns: number,
    room: number,
  ) {
    this.rowPtr = indices(rows + 1);
    this.colInd = indices(Math.ceil(room));
    this.values = allocateElements(parts, Math.ceil(room));
  }

  lacksRoomFor(entries: number): boolean {
    return this.count + entries > this.colInd.length;
  }

  *growBy(entries: number): Paced {
    const { parts, count } = this;
    const room = 2 * count + entries;
    this.colInd = yield* copied(indices(room), this.colInd, count);
    this.values = yield* copied(allocateElements(parts, room), this.values, parts * count);
  }

  /** Adds values[at] to the end of the open row. */
  push(column: number, values: Float64Array, at: number): void {
    this.colInd[this.count] = column;
    setScaled(this.parts, this.values, this.count++, values, at);
  }

  /** For each i from `from` up to `to`, adds source[offset + i·step] in columns[i], unless it is zero. */
  pushNonzeros(
    columns: Int32Array | Uint32Array,
    from: number,
    to: number,
    source: Float64Array,
    offset = 0,
    step = 1,
  ): void {
    const { parts, colInd, values } = this;
    let { count } = this;
    for (let i = from, at = offset + from * step; i < to; i++, at += step) {
      if (isZero(parts, source, at)) continue;
      colInd[count] = columns[i];
      setScaled(parts, values, count++, source, at);
    }
    this.count = count;
  }

  endRow(row: number): void {
    this.rowPtr[row + 1] = this.count;
  }

  finish(): Rows {
    const { parts, columns, rowPtr, count } = this;
    const [colInd, values] = [
      this.colInd.subarray(0, count),
      this.values.subarray(0, parts * count),
    ];
    return { parts, columns, rowPtr, colInd, values };
  }
}

/**
 * For a counting sort. `ends[i + 1]` has the count of group i, and becomes its start. Placing each
 * item at `ends[i + 1]++` then leaves the usual row pointers.
 */
export function* countsToStarts(ends: Uint32Array): Paced<number> {
  let total = 0;
  yield* inPieces(ends.length - 1, (from, to) => {
    let sum = total;
    for (let i = from + 1; i <= to; i++) {
      const count = ends[i];
      ends[i] = sum;
      sum += count;
    }
    total = sum;
  });
  return total;
}

function countColumns(colInd: Uint32Array, ends: Uint32Array, from: number, to: number): void {
  for (let at = from; at < to; at++) ends[colInd[at] + 1]++;
}

function placeInColumns(A: Rows, transpose: Rows, sign: number, from: number, to: number): void {
  const { parts, rowPtr, colInd, values } = A;
  const { rowPtr: ends, colInd: rows, values: moved } = transpose;
  for (let row = from; row < to; row++) {
    for (let at = rowPtr[row], end = rowPtr[row + 1]; at < end; at++) {
      const place = ends[colInd[at] + 1]++;
      rows[place] = row;
      setScaled(parts, moved, place, values, at);
      if (parts === 2) moved[2 * place + 1] *= sign;
    }
  }
}

/** Its rows have rising columns. */
export function* transposed(A: Rows, { conjugate = false } = {}): Paced<Rows> {
  const rowPtr = indices(A.columns + 1);
  yield* inPieces(A.colInd.length, (from, to) => countColumns(A.colInd, rowPtr, from, to));
  const count = yield* countsToStarts(rowPtr);
  const [colInd, values] = [indices(count), allocateElements(A.parts, count)];
  const transpose = { parts: A.parts, columns: rowCountOf(A), rowPtr, colInd, values };
  yield* inRows(A.rowPtr, (from, to) => placeInColumns(A, transpose, conjugate ? -1 : 1, from, to));
  return transpose;
}

/** The diagonal's elements, which are 0 where nothing is stored. */
export function* diagonalOf(A: Rows): Paced<Float64Array> {
  const { parts, rowPtr, colInd, values } = A;
  const diagonal = allocateElements(parts, rowCountOf(A));
  yield* inRows(rowPtr, (from, to) => {
    for (let row = from; row < to; row++) {
      let at = rowPtr[row];
      const end = rowPtr[row + 1];
      while (at < end && colInd[at] !== row) at++;
      if (at < end) setScaled(parts, diagonal, row, values, at);
    }
  });
  return diagonal;
}
