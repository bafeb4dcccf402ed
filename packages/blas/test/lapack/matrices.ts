// Plain complex matrices in f64, and LAPACK's ways of making test matrices and of judging results.
import { tensor } from "@flow/gpu";
import { expect } from "chai";
import { isComplex, readElements, ROUNDOFF, roundTo } from "../../../../test/support/numbers.js";

export const TYPES = ["f32", "f64", "c64", "c128"];

export class Matrix {
  /** `element(i, j)` gives [re, im]. */
  constructor(rows, columns, element) {
    this.rows = rows;
    this.columns = columns;
    const data = (this.data = new Float64Array(2 * rows * columns));
    for (let i = 0, at = 0; i < rows; i++) {
      for (let j = 0; j < columns; j++, at += 2) {
        const parts = element(i, j);
        data[at] = parts[0];
        data[at + 1] = parts[1];
      }
    }
  }

  at(i, j) {
    const at = 2 * (i * this.columns + j);
    return [this.data[at], this.data[at + 1]];
  }

  map(change) {
    return new Matrix(this.rows, this.columns, (i, j) => change(this.at(i, j), i, j));
  }

  get T() {
    return new Matrix(this.columns, this.rows, (i, j) => this.at(j, i));
  }

  get H() {
    return this.T.map(([re, im]) => [re, -im]);
  }

  times(other) {
    const [a, b, depth, width] = [this.data, other.data, this.columns, other.columns];
    return new Matrix(this.rows, width, (i, j) => {
      let re = 0;
      let im = 0;
      for (let k = 0, x = 2 * i * depth, y = 2 * j; k < depth; k++, x += 2, y += 2 * width) {
        re += a[x] * b[y] - a[x + 1] * b[y + 1];
        im += a[x] * b[y + 1] + a[x + 1] * b[y];
      }
      return [re, im];
    });
  }

  minus(other) {
    const difference = new Matrix(0, 0);
    const data = this.data.map((part, at) => part - other.data[at]);
    return Object.assign(difference, this, { data });
  }

  scaled(factor) {
    return this.map(([re, im]) => [re * factor, im * factor]);
  }

  /** Zeros wherever `keeps(i, j)` does not hold. */
  only(keeps) {
    return this.map((element, i, j) => (keeps(i, j) ? element : [0, 0]));
  }

  corner(rows, columns) {
    return new Matrix(rows, columns, (i, j) => this.at(i, j));
  }

  rounded(dtype) {
    return this.map((parts) => parts.map((part) => roundTo(dtype, part)));
  }

  /** The 1-norm. */
  get norm() {
    const sums = Array(this.columns).fill(0);
    for (let i = 0; i < this.rows; i++) {
      for (let j = 0; j < this.columns; j++) sums[j] += Math.hypot(...this.at(i, j));
    }
    return Math.max(0, ...sums);
  }

  /** Row by row, as a tensor takes them. */
  numbers(dtype) {
    return isComplex(dtype) ? this.data : this.data.filter((_, i) => i % 2 === 0);
  }
}

export const identity = (rows, columns = rows) =>
  new Matrix(rows, columns, (i, j) => [+(i === j), 0]);

export const matrixOf = (rows) =>
  new Matrix(rows.length, rows[0].length, (i, j) => [rows[i][j], 0]);

export function randomMatrix(random, dtype, rows, columns) {
  const part = () => 2 * random() - 1;
  return new Matrix(rows, columns, () => [part(), isComplex(dtype) ? part() : 0]).rounded(dtype);
}

/** (I − τ·v·vᴴ)·A, for a column v. */
export function reflected(A, v, tau) {
  return A.minus(v.times(new Matrix(1, 1, () => tau).times(v.H.times(A))));
}

/** Singular values that fall evenly, by their logarithms, from 1 to 1/`condition`. */
export function conditioned(random, dtype, [rows, columns], condition, { hermitian = false } = {}) {
  const last = Math.max(1, Math.min(rows, columns) - 1);
  let A = identity(rows, columns).map(([one], i) => [one && condition ** (-i / last), 0]);
  const mix = (M, v) => reflected(M, v, [2 / v.H.times(v).at(0, 0)[0], 0]);
  for (let turn = 0; turn < 3; turn++) {
    const [left, right] = [rows, columns].map((n) => randomMatrix(random, dtype, n, 1));
    A = mix(mix(A, left).H, hermitian ? left : right).H;
  }
  return (hermitian ? hermitianOf(A) : A).rounded(dtype);
}

/** From the lower triangle. */
export function hermitianOf(A) {
  return A.map(([re, im], i, j) =>
    i >= j ? [re, i === j ? 0 : im] : [A.at(j, i)[0], -A.at(j, i)[1]],
  );
}

/** A list of matrices becomes a batch. */
export function tensorOf(dtype, matrices) {
  const list = [matrices].flat();
  const batch = Array.isArray(matrices) ? [list.length] : [];
  const numbers = list.flatMap((matrix) => [...matrix.numbers(dtype)]);
  return tensor(numbers, { dtype, shape: [...batch, list[0].rows, list[0].columns] });
}

/** A vector is read as a column. */
export async function read(view) {
  const [elements, [rows, columns = 1]] = [await readElements(view), view.shape];
  return new Matrix(rows, columns, (i, j) => elements[i * columns + j]);
}

/** LAPACK's own tests pass a ratio below this. */
const THRESHOLD = 30;

/** Checks ‖residual‖ / (scale·ε). */
export function expectSmall(residual, scale, dtype, what) {
  const ratio = residual.norm === 0 ? 0 : residual.norm / scale / ROUNDOFF[dtype];
  expect(ratio, what).to.be.below(THRESHOLD);
}
