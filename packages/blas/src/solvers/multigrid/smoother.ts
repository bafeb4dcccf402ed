// The weights of Jacobi's smoother, x += W·(r − A·x).
import {
  addMultiple,
  imaginary,
  magnitude,
  multiplyBy,
  setInverse,
  setProduct,
} from "../setup/elements.js";
import { inPieces, inRows, type Paced } from "../setup/pacing.js";
import { allocateElements, diagonalOf, rowCountOf, type Rows } from "../setup/rows.js";

export interface Smoother {
  /** The inverse diagonal, each element made so much smaller that no eigenvalue of W·A passes 1. */
  readonly weights: Float64Array;
  /** 1 / √|diagonal|. It is 0, as the weight is, where the diagonal is no larger than its floor. */
  readonly scales: Float64Array;
}

/** Turns the diagonal, which `weights` has, into the weights. */
function weigh(A: Rows, { weights, scales }: Smoother, from: number, to: number): void {
  const { parts, rowPtr, colInd, values } = A;
  for (let row = from; row < to; row++) {
    let sum = 0;
    for (let at = rowPtr[row], end = rowPtr[row + 1]; at < end; at++) {
      sum += magnitude(parts, values, at) * scales[colInd[at]];
    }
    if (scales[row] === 0) {
      multiplyBy(parts, weights, row, 0, 0);
    } else {
      multiplyBy(parts, weights, row, sum * scales[row], 0);
      setInverse(parts, weights, row, weights, row);
    }
  }
}

export function* smootherOf(A: Rows, floors: Float64Array | undefined): Paced<Smoother> {
  const weights = yield* diagonalOf(A);
  const scales = new Float64Array(rowCountOf(A));
  yield* inPieces(scales.length, (from, to) => {
    for (let row = from; row < to; row++) {
      const size = magnitude(A.parts, weights, row);
      if (size > (floors ? floors[row] : 0)) scales[row] = 1 / Math.sqrt(size);
    }
  });
  yield* inRows(A.rowPtr, (from, to) => weigh(A, { weights, scales }, from, to));
  return { weights, scales };
}

/** The estimate looks at so many entries, around the middle row, so many times. */
const SAMPLED_ENTRIES = 2 ** 13;
const POWERS = 12;
const LEAST_RADIUS = 0.25;

/** About the largest eigenvalue of W·A, by the power method on a part of it. Only speed depends on it. */
export function* radiusOf(A: Rows, { weights, scales }: Smoother): Paced<number> {
  const { parts, rowPtr, colInd, values } = A;
  const size = Math.min(
    scales.length,
    Math.ceil((SAMPLED_ENTRIES / colInd.length) * scales.length),
  );
  const top = (scales.length - size) >> 1;
  let [x, y] = [allocateElements(parts, size), allocateElements(parts, size)];
  for (let i = 0; i < size; i++)
    x[parts * i] = (Math.imul(i * i + 1, 0x9e3779b1) / 2 ** 31) * scales[top + i];
  let [norm, radius] = [1, 1];
  for (let power = 0; power < POWERS; power++, [x, y] = [y, x]) {
    let squares = 0;
    y.fill(0);
    yield* inRows(rowPtr.subarray(top, top + size + 1), (from, to) => {
      for (let i = from; i < to; i++) {
        for (let at = rowPtr[top + i], end = rowPtr[top + i + 1]; at < end; at++) {
          const j = colInd[at] - top;
          if (j >= 0 && j < size)
            addMultiple(parts, y, i, values, at, x[parts * j], imaginary(parts, x, j));
        }
        setProduct(parts, y, i, y, i, weights, top + i);
        if (scales[top + i] > 0) squares += (magnitude(parts, y, i) / scales[top + i]) ** 2;
      }
    });
    [norm, radius] = [Math.sqrt(squares), Math.sqrt(squares) / norm];
  }
  return radius > LEAST_RADIUS ? Math.min(radius, 1) : 1;
}
