import {
  addMultiple,
  exchange,
  imaginary,
  magnitude,
  type Parts,
  setInverse,
  setProduct,
  setReal,
} from "./elements.js";
import { type Paced, worked } from "./pacing.js";

/** The diagonal stays the pivot while it has this share of its column's largest, which keeps symmetry. */
const DIAGONAL_THRESHOLD = 0.1;

const inversePivot = /* @__PURE__ */ new Float64Array(2);

function pivotRowOf(parts: Parts, A: Float64Array, size: number, k: number): number {
  let best = k;
  let largest = magnitude(parts, A, k * size + k) / DIAGONAL_THRESHOLD;
  for (let row = k + 1; row < size; row++) {
    if (magnitude(parts, A, row * size + k) <= largest) continue;
    best = row;
    largest = magnitude(parts, A, row * size + k);
  }
  return best;
}

function eliminate(parts: Parts, A: Float64Array, size: number, k: number, skips: boolean): void {
  const pivotRow = k * size;
  if (skips) inversePivot.fill(0);
  else setInverse(parts, inversePivot, 0, A, pivotRow + k);
  setReal(parts, A, pivotRow + k, 1);
  for (let at = pivotRow; at < pivotRow + size; at++)
    setProduct(parts, A, at, A, at, inversePivot, 0);
  for (let row = 0; row < size * size; row += size) {
    if (row === pivotRow) continue;
    const re = -A[parts * (row + k)];
    const im = -imaginary(parts, A, row + k);
    setReal(parts, A, row + k, 0);
    for (let j = 0; j < size; j++) addMultiple(parts, A, row + j, A, pivotRow + j, re, im);
  }
}

/**
 * Inverts a small dense matrix in place, as Gauss and Jordan do, and tells whether it could. An unknown
 * whose pivot is no larger than its floor is set to zero, which still solves a consistent system.
 */
export function* invert(
  parts: Parts,
  A: Float64Array,
  size: number,
  floors?: Float64Array,
): Paced<boolean> {
  const pivotRows: number[] = [];
  let isRegular = true;
  for (let k = 0; k < size; k++) {
    const best = pivotRowOf(parts, A, size, k);
    const skips = magnitude(parts, A, best * size + k) <= (floors?.[k] ?? 0);
    isRegular &&= !skips;
    pivotRows.push(skips ? k : best);
    exchange(parts, A, k * size, pivotRows[k] * size, size, 1);
    eliminate(parts, A, size, k, skips);
    if (worked(size * size + 16)) yield;
  }
  for (let k = size - 1; k >= 0; k--) exchange(parts, A, k, pivotRows[k], size, size);
  return isRegular;
}
