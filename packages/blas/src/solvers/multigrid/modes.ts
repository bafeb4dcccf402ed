// The near null space: the vectors that A nearly takes to zero, and that a smoother therefore leaves.
import {
  addMultiple,
  imaginary,
  magnitude,
  type Parts,
  setReal,
  setScaled,
} from "../setup/elements.js";
import { copied, inPieces, type Paced, worked } from "../setup/pacing.js";
import { allocateElements, countsToStarts } from "../setup/rows.js";
import type { Aggregates } from "./aggregates.js";

export interface Modes {
  /** So many neighbouring rows are one node. */
  readonly block: number;
  readonly count: number;
  /** `count` elements for each row. Undefined stands for one mode that is 1 everywhere. */
  readonly values: Float64Array | undefined;
}

/** What is left of a mode within an aggregate, below this share of it, is rounding error. */
const DEPENDENT = 1e-7;

/** A constant for each of a node's rows. */
export function* constantModes(parts: Parts, rows: number, block: number): Paced<Modes> {
  if (block === 1) return { block, count: 1, values: undefined };
  const values = allocateElements(parts, rows * block);
  yield* inPieces(
    rows,
    (from, to) => {
      for (let row = from; row < to; row++) setReal(parts, values, row * block + (row % block), 1);
    },
    block,
  );
  return { block, count: block, values };
}

/** Gram and Schmidt's QR of the given rows of `Q`, in place. A dependent column becomes zeros. */
function orthonormalise(
  parts: Parts,
  Q: Float64Array,
  count: number,
  rows: Uint32Array,
  R: Float64Array,
): void {
  const normOf = (mode: number): number =>
    rows.reduce((norm, row) => Math.hypot(norm, magnitude(parts, Q, row * count + mode)), 0);
  for (let mode = 0; mode < count; mode++) {
    const before = normOf(mode);
    for (let earlier = 0; earlier < mode; earlier++) {
      const dot = earlier * count + mode;
      for (const row of rows) {
        const at = row * count + earlier;
        addMultiple(parts, R, dot, Q, row * count + mode, Q[parts * at], -imaginary(parts, Q, at));
      }
      const [re, im] = [-R[parts * dot], -imaginary(parts, R, dot)];
      for (const row of rows)
        addMultiple(parts, Q, row * count + mode, Q, row * count + earlier, re, im);
    }
    const norm = normOf(mode);
    const scale = norm > DEPENDENT * before ? 1 / norm : 0;
    for (const row of rows) setScaled(parts, Q, row * count + mode, Q, row * count + mode, scale);
    if (scale > 0) setReal(parts, R, mode * count + mode, norm);
  }
}

/** Splits the modes into a basis within each aggregate, and the coarse modes that give them back. */
export function* splitModes(
  parts: Parts,
  modes: Modes,
  { count: aggregates, ofNode }: Aggregates,
): Paced<{ basis: Modes; coarse: Modes }> {
  const { block, count } = modes;
  // No step depends on the scale of a coarse unknown, so one mode needs no norm.
  if (count === 1) return { basis: modes, coarse: { block: 1, count, values: undefined } };
  const Q = yield* copied(new Float64Array(modes.values!.length), modes.values!);
  const rows = new Uint32Array(Q.length / parts / count);
  const ends = new Uint32Array(aggregates + 2);
  yield* inPieces(rows.length, (from, to) => {
    for (let row = from; row < to; row++) ends[ofNode[(row / block) | 0] + 1]++;
  });
  yield* countsToStarts(ends);
  yield* inPieces(rows.length, (from, to) => {
    for (let row = from; row < to; row++) rows[ends[ofNode[(row / block) | 0] + 1]++] = row;
  });
  const R = allocateElements(parts, aggregates * count * count);
  for (let i = 0; i < aggregates; i++) {
    const own = rows.subarray(ends[i + 1], ends[i + 2]);
    orthonormalise(parts, Q, count, own, R.subarray(i * count * count * parts));
    if (worked(4 * own.length * count * count)) yield;
  }
  return { basis: { block, count, values: Q }, coarse: { block: count, count, values: R } };
}
