// Matrices as lists of entries, and plain loops over them. A vector is a list of [re, im].
import { fromTriplets } from "@flow/blas";
import { tensor, zeros } from "@flow/gpu";
import {
  conjugate,
  isComplex,
  plus,
  randomElement,
  readElements,
  seeded,
  times,
} from "../../../../test/support/numbers.js";

export const TYPES = ["f32", "f64", "c64", "c128"];

/** What a backward-stable solve may leave of a residual. */
export const ACCURACY = { f32: 2e-5, c64: 2e-5, f64: 1e-12, c128: 1e-12 };

const numbersOf = (elements, dtype) =>
  Float64Array.from(elements.flatMap((element) => element.slice(0, isComplex(dtype) ? 2 : 1)));

/** `entries` are [row, column, [re, im]]. The values are a tensor in that order. */
export function matrixOf({ size, entries }, dtype = "f64") {
  const [rows, cols] = [0, 1].map((axis) => entries.map((entry) => entry[axis]));
  const values = tensor(valuesOf({ entries }, dtype), { dtype });
  return fromTriplets({ shape: [size, size], rows, cols, values });
}

export function valuesOf({ entries }, dtype = "f64") {
  return numbersOf(
    entries.map((entry) => entry[2]),
    dtype,
  );
}

export function fromDense(rows) {
  const all = rows.flatMap((row, i) => row.map((value, j) => [i, j, [value, 0]]));
  return { size: rows.length, entries: all.filter((entry) => entry[2][0] !== 0) };
}

export function mapped({ size, entries }, change) {
  return { size, entries: entries.map(([i, j, value]) => [i, j, change(value, i, j)]) };
}

/** The Laplacian of a grid. With `ends: "free"` it has no boundary, and is singular. */
export function poisson(sides, { ends = "fixed", strengths = [1, 1, 1] } = {}) {
  const size = sides.reduce((a, b) => a * b);
  const entries = [];
  for (let i = 0; i < size; i++) {
    let [stride, diagonal] = [1, 0];
    for (const [axis, side] of sides.entries()) {
      for (const step of [-1, 1]) {
        const at = (Math.floor(i / stride) % side) + step;
        const exists = at >= 0 && at < side;
        if (exists) entries.push([i, i + step * stride, [-strengths[axis], 0]]);
        if (exists || ends === "fixed") diagonal += strengths[axis];
      }
      stride *= side;
    }
    entries.push([i, i, [diagonal, 0]]);
  }
  return { size, entries };
}

/** Turns each unknown by a phase of its own, which keeps a matrix Hermitian and definite. */
export function twisted(problem, phaseOf) {
  const turn = (i) => [Math.cos(phaseOf(i)), Math.sin(phaseOf(i))];
  return mapped(problem, (value, i, j) => times(times(turn(i), value), conjugate(turn(j))));
}

/** Random entries and a permutation, so it is not singular by its pattern. Some positions repeat. */
export function scattered(random, dtype, size, perRow) {
  const columns = Array.from({ length: size }, (_, i) => [random(), i]).sort(([a], [b]) => a - b);
  const entries = columns.flatMap(([, column], row) => [
    [row, column, plus([2, 0], randomElement(random, dtype))],
    ...Array.from({ length: random.integer(0, 2 * perRow) }, () => [
      row,
      random.integer(0, size - 1),
      randomElement(random, dtype),
    ]),
  ]);
  return { size, entries };
}

export function randomVector(size, dtype = "f64", seed = 1) {
  const random = seeded(seed);
  return Array.from({ length: size }, () => randomElement(random, dtype));
}

export function multiply({ size, entries }, x) {
  const y = Array.from({ length: size }, () => [0, 0]);
  for (const [i, j, value] of entries) y[i] = plus(y[i], times(value, x[j]));
  return y;
}

export const dot = (x, y) => x.reduce((sum, a, i) => plus(sum, times(conjugate(a), y[i])), [0, 0]);
export const norm = (x) => x.reduce((sum, a) => Math.hypot(sum, ...a), 0);
export const added = (x, factor, y) => x.map((a, i) => plus(a, times([factor, 0], y[i])));
export const distance = (x, y) => norm(added(x, -1, y)) / norm(y);

/** The largest residual of a row, as a share of that row's largest entry and of x's largest. */
export function backwardError(problem, x, b) {
  const largest = new Float64Array(problem.size);
  for (const [i, , value] of problem.entries)
    largest[i] = Math.max(largest[i], Math.hypot(...value));
  const residual = added(b, -1, multiply(problem, x));
  const most = (values) => values.reduce((a, c) => Math.max(a, c), 0);
  return (
    most(residual.map((r, i) => Math.hypot(...r) / largest[i])) /
    most(x.map((a) => Math.hypot(...a)))
  );
}

/** Captures M once, and gives a function from r to M⁻¹·r. */
export function applying(device, M, size, dtype = "f64") {
  const [r, z] = [zeros([size], { dtype }), zeros([size], { dtype })];
  const capture = device.capture(M.apply(r, z));
  return async (vector) => {
    await r.write(numbersOf(vector, dtype));
    await capture.run();
    return readElements(z);
  };
}

/** How many steps of conjugate gradients bring the true residual to `tolerance`; Infinity after `most`. */
export async function iterationsOfCg(
  problem,
  apply,
  { tolerance = 1e-8, most = 60, b = randomVector(problem.size) } = {},
) {
  let [x, r, p, rho] = [b.map(() => [0, 0]), b, b, Infinity];
  for (let count = 1; count <= most; count++) {
    const z = await apply(r);
    const [next] = dot(r, z);
    [p, rho] = [added(z, next / rho, p), next];
    const q = multiply(problem, p);
    const step = rho / dot(p, q)[0];
    [x, r] = [added(x, step, p), added(r, -step, q)];
    if (norm(r) <= tolerance * norm(b) && distance(multiply(problem, x), b) <= tolerance)
      return count;
  }
  return Infinity;
}
