// Errors of a few elements of a factorisation, by plain loops over the lines that make them. A is the
// matrix before the work, and `read` fetches a line.
import type { Tensor } from "@flow/gpu";

export type Read = (line: Tensor) => Promise<ArrayLike<number>>;

export interface Factorised {
  readonly A: Tensor;
  readonly result: Tensor;
  /** The pivots, tau or the eigenvalues. */
  readonly steps: Tensor;
}

type ErrorAt = (read: Read, matrices: Factorised, i: number, j: number) => Promise<number>;

function sum(first: number, end: number, term: (k: number) => number): number {
  let total = 0;
  for (let k = first; k < end; k++) total += term(k);
  return total;
}

/** For a j that is at most i. */
export const ERRORS = {
  async potrf(read, { A, result }, i, j) {
    const [a, x, y] = await Promise.all([A.at(i), result.at(i), result.at(j)].map(read));
    return Math.abs(sum(0, j + 1, (k) => x[k] * y[k]) - a[j]);
  },

  async getrf(read, { A, result, steps }, i, j) {
    const lines = [steps, A.at(null, j), result.at(i), result.at(null, j)];
    const [pivots, column, l, u] = await Promise.all(lines.map(read));
    const a = Array.from(column);
    for (let k = 0; k <= i; k++) [a[k], a[pivots[k]]] = [a[pivots[k]], a[k]];
    return Math.abs(sum(0, j + 1, (k) => (k === i ? 1 : l[k]) * u[k]) - a[i]);
  },

  /** Rᵀ·R is Aᵀ·A, and a reflector's tau is 2/‖v‖², or 0. */
  async geqrf(read, { A, result, steps }, i, j) {
    const lines = [steps, ...[A, result].flatMap((each) => [each.at(null, i), each.at(null, j)])];
    const [tau, a, b, x, y] = await Promise.all(lines.map(read));
    const n = a.length;
    const gap = sum(0, j + 1, (k) => x[k] * y[k]) - sum(0, n, (k) => a[k] * b[k]);
    const scale = tau[j] * (1 + sum(j + 1, n, (k) => y[k] ** 2));
    return Math.max(Math.abs(gap), j + 1 < n ? Math.abs(scale - 2) : 0);
  },

  async syev(read, { A, result, steps }, i, j) {
    const lines = [steps, A.at(i), A.at(null, i), result.at(null, j)];
    const [values, row, column, v] = await Promise.all(lines.map(read));
    const image = sum(0, v.length, (k) => (k <= i ? row : column)[k] * v[k]);
    const length = sum(0, v.length, (k) => v[k] ** 2);
    return Math.max(Math.abs(image - values[j] * v[i]), Math.abs(length - 1));
  },
} satisfies Record<string, ErrorAt>;

export async function errorOf(
  routine: keyof typeof ERRORS,
  read: Read,
  matrices: Factorised,
): Promise<number> {
  const [n] = matrices.A.shape;
  const errors = [];
  for (const [i, j] of [
    [n >> 1, n >> 2],
    [n - 1, n - 3],
    [n - 1, n - 1],
  ]) {
    errors.push(await ERRORS[routine](read, matrices, i, j));
  }
  return Math.max(...errors);
}
