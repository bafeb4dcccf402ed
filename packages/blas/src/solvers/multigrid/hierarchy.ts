// The levels of smoothed aggregation (Vaněk, Mandel and Brezina, 1996), from the finest down.
import { magnitude, setScaled } from "../setup/elements.js";
import { invert } from "../setup/inverse.js";
import { inPieces, type Paced } from "../setup/pacing.js";
import { allocateElements, rowCountOf, type Rows, transposed } from "../setup/rows.js";
import { zeroDiagonal } from "../setup/errors.js";
import { aggregatesOf } from "./aggregates.js";
import { type Modes, splitModes } from "./modes.js";
import { radiusOf, smootherOf } from "./smoother.js";
import { type Coarsening, galerkinProduct, prolongatorOf } from "./transfer.js";

/** What is applied at a level. The last has no transfers, and if it is small, only its inverse. */
export type Level<Matrix, Vector> =
  | { readonly inverse: Matrix }
  | { readonly A: Matrix; readonly weights: Vector; readonly P?: Matrix; readonly R?: Matrix };

export interface Hierarchy {
  readonly levels: readonly Level<Rows, Float64Array>[];
  /** With these, other values give levels of the same patterns. */
  readonly coarsenings: readonly Coarsening[];
}

/** A level with no more rows than this is inverted. */
const SMALL_ENOUGH = 128;
/** A coarser level must have at most this share of the rows. */
const SLOWEST_COARSENING = 0.8;
/** Over the radius of W·A. It leaves the least energy in P. */
const DAMPING = 4 / 3;

function* inverseOf(A: Rows, floors: Float64Array | undefined): Paced<Rows> {
  const { parts, columns: size } = A;
  const values = allocateElements(parts, size * size);
  for (let row = 0; row < size; row++) {
    for (let at = A.rowPtr[row]; at < A.rowPtr[row + 1]; at++) {
      setScaled(parts, values, row * size + A.colInd[at], A.values, at);
    }
  }
  yield* invert(parts, values, size, floors);
  const rowPtr = new Uint32Array(size + 1).map((_, row) => row * size);
  const colInd = new Uint32Array(size * size).map((_, at) => at % size);
  return { parts, columns: size, rowPtr, colInd, values };
}

/** The rounding error in each element of the coarse diagonal, from those of the fine one. */
function* coarseFloors(
  A: Rows,
  floors: Float64Array,
  { aggregates, basis }: Coarsening,
): Paced<Float64Array> {
  const { block, count, values } = basis;
  const coarse = new Float64Array(aggregates.count * count);
  yield* inPieces(
    floors.length,
    (from, to) => {
      for (let row = from; row < to; row++) {
        const first = (aggregates.ofNode[block === 1 ? row : (row / block) | 0] - 1) * count;
        for (let mode = 0; mode < count && first >= 0; mode++) {
          const size = values ? magnitude(A.parts, values, row * count + mode) : 1;
          coarse[first + mode] += size * size * floors[row];
        }
      }
    },
    count,
  );
  return coarse;
}

/**
 * @param start the finest level's modes, or an earlier hierarchy's coarsenings
 * @param noise the relative error of A's entries. What a singular A leaves of a diagonal is below it.
 */
export function* hierarchyOf(
  A: Rows,
  start: Modes | readonly Coarsening[],
  noise: number,
): Paced<Hierarchy> {
  const levels: Level<Rows, Float64Array>[] = [];
  const coarsenings = "block" in start ? [] : [...start];
  let modes = "block" in start ? start : undefined;
  for (let floors: Float64Array | undefined; ;) {
    const smoother = yield* smootherOf(A, floors);
    const { weights, scales } = smoother;
    if (!floors) {
      if (scales.includes(0)) throw zeroDiagonal("amg", scales.indexOf(0));
      const finest = (floors = new Float64Array(scales.length));
      yield* inPieces(scales.length, (from, to) => {
        for (let row = from; row < to; row++) finest[row] = noise / (scales[row] * scales[row]);
      });
    }
    if (rowCountOf(A) <= SMALL_ENOUGH) {
      return { levels: [...levels, { inverse: yield* inverseOf(A, floors) }], coarsenings };
    }
    if (modes) {
      const aggregates = yield* aggregatesOf(A, scales, modes.block);
      const share = (aggregates.count * modes.count) / rowCountOf(A);
      if (share > 0 && share <= SLOWEST_COARSENING) {
        const { basis, coarse } = yield* splitModes(A.parts, modes, aggregates);
        coarsenings.push({ aggregates, basis });
        modes = coarse;
      }
    }
    const coarsening = coarsenings.at(levels.length);
    if (!coarsening) return { levels: [...levels, { A, weights }], coarsenings };
    const P = yield* prolongatorOf(
      A,
      weights,
      DAMPING / (yield* radiusOf(A, smoother)),
      coarsening,
    );
    const R = yield* transposed(P, { conjugate: true });
    levels.push({ A, weights, P, R });
    floors = yield* coarseFloors(A, floors, coarsening);
    A = yield* galerkinProduct(R, A, P);
  }
}
