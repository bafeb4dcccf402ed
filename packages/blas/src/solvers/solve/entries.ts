// What `solve` learns from a matrix's entries, on the host and in double precision.
import { allocateHost } from "@flow/gpu/internal";
import { imaginary, magnitude } from "../setup/elements.js";
import { inRows, type Paced } from "../setup/pacing.js";
import type { Rows } from "../setup/rows.js";

/** Numbers from 0.5 to 1.5 that follow no matrix's pattern, yet are the same on every run. */
export function scattered(i: number): number {
  const mixed = Math.imul(i + 1, 0x9e3779b1);
  return 1 + Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) / 2 ** 32;
}

function multiplyRows(A: Rows, x: Float64Array, y: Float64Array, from: number, to: number): void {
  const { parts, rowPtr, colInd, values } = A;
  for (let row = from, at = rowPtr[from]; row < to; row++) {
    const end = rowPtr[row + 1];
    let re = 0;
    let im = 0;
    if (parts === 1) {
      for (; at < end; at++) re += values[at] * x[colInd[at]];
    } else {
      for (; at < end; at++) {
        const column = 2 * colInd[at];
        re += values[2 * at] * x[column] - values[2 * at + 1] * x[column + 1];
        im += values[2 * at] * x[column + 1] + values[2 * at + 1] * x[column];
      }
      y[2 * row + 1] = im;
    }
    y[parts * row] = re;
  }
}

/** A·x */
export function* productOf(A: Rows, x: Float64Array): Paced<Float64Array> {
  const y = allocateHost("f64", x.length);
  yield* inRows(A.rowPtr, (from, to) => multiplyRows(A, x, y, from, to));
  return y;
}

/** |A|·|x|, which is real. The rounding errors of A·x are in proportion to it. */
export function* magnitudesOf(A: Rows, x: Float64Array): Paced<Float64Array> {
  const { parts, rowPtr, colInd, values } = A;
  const sums = allocateHost("f64", A.columns);
  yield* inRows(rowPtr, (from, to) => {
    for (let row = from; row < to; row++) {
      for (let at = rowPtr[row]; at < rowPtr[row + 1]; at++) {
        sums[row] += magnitude(parts, values, at) * magnitude(parts, x, colInd[at]);
      }
    }
  });
  return sums;
}

export interface Survey {
  /** Each row's largest magnitude, or 1 for a row of zeros. */
  readonly sizes: Float64Array;
  leastSize: number;
  greatestSize: number;
  /** The least and the greatest real part on the diagonal. */
  leastDiagonal: number;
  greatestDiagonal: number;
  hasZeroOnDiagonal: boolean;
  /** The first, or -1. */
  emptyRow: number;
}

function surveyRows(A: Rows, survey: Survey, from: number, to: number): void {
  const { parts, rowPtr, colInd, values } = A;
  let { leastSize, greatestSize, leastDiagonal, greatestDiagonal } = survey;
  for (let row = from, at = rowPtr[from]; row < to; row++) {
    let largest = 0;
    let own = -1;
    for (const end = rowPtr[row + 1]; at < end; at++) {
      const size = magnitude(parts, values, at);
      if (size > largest) largest = size;
      if (colInd[at] === row && size > 0) own = at;
    }
    survey.sizes[row] = largest || 1;
    if (largest === 0 && survey.emptyRow < 0) survey.emptyRow = row;
    if (own < 0) survey.hasZeroOnDiagonal = true;
    const diagonal = own < 0 ? 0 : values[parts * own];
    if (largest < leastSize) leastSize = largest;
    if (largest > greatestSize) greatestSize = largest;
    if (diagonal < leastDiagonal) leastDiagonal = diagonal;
    if (diagonal > greatestDiagonal) greatestDiagonal = diagonal;
  }
  Object.assign(survey, { leastSize, greatestSize, leastDiagonal, greatestDiagonal });
}

export function* surveyOf(A: Rows): Paced<Survey> {
  const survey = {
    sizes: allocateHost("f64", A.columns),
    leastSize: Infinity,
    greatestSize: -Infinity,
    leastDiagonal: Infinity,
    greatestDiagonal: -Infinity,
    hasZeroOnDiagonal: false,
    emptyRow: -1,
  };
  yield* inRows(A.rowPtr, (from, to) => surveyRows(A, survey, from, to));
  return survey;
}

/** Adds these rows' share of (A − Aᴴ)·v, for a real v. */
function addSkewPart(A: Rows, v: Float64Array, y: Float64Array, from: number, to: number): void {
  const { parts, rowPtr, colInd, values } = A;
  for (let row = from, at = rowPtr[from]; row < to; row++) {
    const own = v[row];
    let sum = 0;
    for (const end = rowPtr[row + 1]; at < end; at++) {
      const column = colInd[at];
      sum += values[parts * at] * v[column];
      y[parts * column] -= values[parts * at] * own;
      if (parts === 1) continue;
      y[2 * row + 1] += values[2 * at + 1] * v[column];
      y[2 * column + 1] += values[2 * at + 1] * own;
    }
    y[parts * row] += sum;
  }
}

function* skewProduct(A: Rows, v: Float64Array): Paced<Float64Array> {
  const y = allocateHost("f64", A.parts * v.length);
  yield* inRows(A.rowPtr, (from, to) => addSkewPart(A, v, y, from, to));
  return y;
}

/** Mirrored entries may differ by this share of their rows' sizes, as rounded ones do. */
const ASYMMETRY = 1e-6;

/** The position of an entry that is not its mirror's conjugate, if there is one. */
export function* asymmetryOf(A: Rows, sizes: Float64Array): Paced<[number, number] | undefined> {
  const v = allocateHost("f64", sizes.length);
  function* worstOf(y: Float64Array): Paced<[at: number, gap: number]> {
    const worst: [number, number] = [0, 0];
    yield* inRows(A.rowPtr, (from, to) => {
      for (let i = from; i < to; i++) {
        const gap = magnitude(A.parts, y, i) / Math.sqrt(sizes[i]);
        if (gap > worst[1]) [worst[0], worst[1]] = [i, gap];
      }
    });
    return worst;
  }
  yield* inRows(A.rowPtr, (from, to) => {
    for (let i = from; i < to; i++) v[i] = scattered(i) / Math.sqrt(sizes[i]);
  });
  // The row where A·v and Aᴴ·v differ most is then compared with its column.
  const [j, overall] = yield* worstOf(yield* skewProduct(A, v));
  if (overall <= ASYMMETRY / 2) return undefined;
  v.fill(0)[j] = 1 / Math.sqrt(sizes[j]);
  const [i, gap] = yield* worstOf(yield* skewProduct(A, v));
  return gap > ASYMMETRY ? [i, j] : undefined;
}

/** A[row, column], as its real and imaginary parts. */
export function entryOf(A: Rows, row: number, column: number): [re: number, im: number] {
  const { parts, rowPtr, colInd, values } = A;
  for (let at = rowPtr[row]; at < rowPtr[row + 1]; at++) {
    if (colInd[at] === column) return [values[parts * at], imaginary(parts, values, at)];
  }
  return [0, 0];
}
