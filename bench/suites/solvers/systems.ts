// Systems in plain arrays, and the check of an answer by plain loops.
import { csr, type SparseMatrix } from "@flow/blas";
import { type Tensor, tensor } from "@flow/gpu";
import { fillRandom, partsOf, requireClose } from "../../harness.js";

export interface System {
  readonly A: SparseMatrix;
  readonly b: Tensor;
  /** Throws unless ‖b − A·x‖ / ‖b‖ is within the tolerance, by default 1e-8. */
  readonly check: (x: Tensor, tolerance?: number) => Promise<void>;
}

interface Rows {
  readonly dtype: "f64" | "c128";
  readonly rowPtr: Uint32Array;
  readonly colInd: Uint32Array;
  readonly values: Float64Array;
}

function product({ dtype, rowPtr, colInd, values }: Rows, x: ArrayLike<number>): Float64Array {
  const [parts, y] = [partsOf(dtype), new Float64Array(x.length)];
  for (let row = 0; row + 1 < rowPtr.length; row++) {
    for (let at = rowPtr[row]; at < rowPtr[row + 1]; at++) {
      const [i, a, j] = [parts * row, parts * at, parts * colInd[at]];
      y[i] += values[a] * x[j];
      if (parts === 1) continue;
      y[i] -= values[a + 1] * x[j + 1];
      y[i + 1] += values[a] * x[j + 1] + values[a + 1] * x[j];
    }
  }
  return y;
}

function systemOf(name: string, A: SparseMatrix, rows: Rows, b: Float64Array): System {
  return {
    A,
    b: tensor(b, { dtype: rows.dtype }),
    async check(x, tolerance = 1e-8) {
      const errors = product(rows, await x.read()).reduce((sum, y, i) => sum + (y - b[i]) ** 2, 0);
      requireClose(name, Math.sqrt(errors / b.reduce((sum, y) => sum + y * y, 0)), tolerance);
    },
  };
}

/** With b = A·x for a random x. */
export async function withRandomAnswer(name: string, A: SparseMatrix<"f64" | "c128">) {
  const rows = { ...(await A.toCsr()), dtype: A.values.dtype };
  const x = fillRandom(new Float64Array(A.shape[0] * partsOf(rows.dtype)), 3);
  return systemOf(name, A, rows, product(rows, x));
}

/** The Laplacian of a grid with so many points along each axis, and a random b. */
export function poisson(sides: readonly number[]): System {
  const size = sides.reduce((a, b) => a * b);
  const strides = sides.map((_, axis) => sides.slice(0, axis).reduce((a, b) => a * b, 1));
  const entries = sides.reduce((sum, side) => sum + 2 * (size - size / side), size);
  const [rowPtr, colInd] = [new Uint32Array(size + 1), new Uint32Array(entries)];
  const values = new Float64Array(entries).fill(-1);
  for (let row = 0, at = 0; row < size; rowPtr[++row] = at) {
    const placeOn = (axis: number): number => Math.floor(row / strides[axis]) % sides[axis];
    for (let axis = sides.length - 1; axis >= 0; axis--) {
      if (placeOn(axis) > 0) colInd[at++] = row - strides[axis];
    }
    values[at] = 2 * sides.length;
    colInd[at++] = row;
    for (let axis = 0; axis < sides.length; axis++) {
      if (placeOn(axis) < sides[axis] - 1) colInd[at++] = row + strides[axis];
    }
  }
  const A = csr({ shape: [size, size], rowPtr, colInd, values });
  const b = fillRandom(new Float64Array(size), 3);
  return systemOf(nameOf(sides), A, { dtype: "f64", rowPtr, colInd, values }, b);
}

export const nameOf = (sides: readonly number[]): string =>
  `${sides[0]}${sides.length === 2 ? "²" : "³"} Poisson`;
