// Sets up A·x = A·1, and refuses a matrix that conjugate gradients cannot solve.
import { diagonal as diagonalOf, gebsrmv, type SparseMatrix } from "@flow/blas";
import { assign, type Device, math, repeat, type Tensor, tensor, zeros } from "@flow/gpu";
import { conjugateGradients, type Real } from "./conjugate-gradients.js";
import type { MatrixSource } from "./matrices.js";
import type { System } from "./solve.js";

type Matrix = SparseMatrix<"f64">;

export const NOT_DEFINITE = "the matrix is not positive definite";

/** Mirrored entries may differ by this much, relative to their diagonal's, as rounded ones do. */
const ASYMMETRY = 1e-6;

const PROBE_ITERATIONS = 32;

/** Numbers that follow no matrix's pattern, yet are the same on every run. */
const scattered = (i: number): number => ((Math.sin(i + 1) * 43758.5453) % 1) + 0.25;

async function product(host: Device, A: Matrix, x: Float64Array): Promise<Float64Array> {
  const y = zeros([x.length], { dtype: "f64" });
  await host.run(gebsrmv(1, A, tensor(x), 0, y));
  return y.read();
}

async function requireSquareAndFinite({ shape: [rows, columns], values }: Matrix): Promise<void> {
  if (rows !== columns) throw new Error(`the matrix is not square: it is ${rows}×${columns}.`);
  if (rows === 0) throw new Error("the matrix is empty.");
  if (values.size < rows) throw new Error(`${NOT_DEFINITE}: some of its rows are all zeros.`);
  const stray = (await values.read()).find((value) => !Number.isFinite(value));
  if (stray !== undefined) throw new Error(`the matrix has an entry that is ${stray}.`);
}

/** Finds the row where A·v and Aᵀ·v differ most, and compares that row with its column. */
async function requireSymmetric(host: Device, A: Matrix, diagonal: Float64Array): Promise<void> {
  const transposed = await A.transpose();
  const units = diagonal.map((value) => Math.sqrt(Math.abs(value)) || 1);
  async function compare(v: Float64Array): Promise<[at: number, ours: number, theirs: number]> {
    const [ours, theirs] = [await product(host, A, v), await product(host, transposed, v)];
    const gaps = ours.map((value, i) => Math.abs(value - theirs[i]) / units[i]);
    const at = gaps.reduce((worst, gap, i) => (gap > gaps[worst] ? i : worst), 0);
    return [at, ours[at], theirs[at]];
  }
  const [j] = await compare(units.map((unit, i) => scattered(i) / unit));
  const [i, entry, mirrored] = await compare(units.map((_, at) => (at === j ? 1 : 0)));
  if (Math.abs(entry - mirrored) <= ASYMMETRY * units[i] * units[j]) return;
  throw new Error(
    `the matrix is not symmetric: entry (${i + 1}, ${j + 1}) is ${entry}, ` +
      `but (${j + 1}, ${i + 1}) is ${mirrored}.`,
  );
}

function requirePositive(diagonal: Float64Array, dtype: Real): void {
  for (const [i, value] of diagonal.entries()) {
    const fitsF32 = value > 2 ** -126 && value < 2 ** 126;
    if (value > 0 && (dtype === "f64" || fitsF32)) continue;
    const entry = `diagonal entry (${i + 1}, ${i + 1}) is ${value}`;
    throw new Error(
      value > 0 ? `${entry}, out of range for f32. Use --dtype f64.` : `${NOT_DEFINITE}: ${entry}.`,
    );
  }
}

/**
 * A·1 can be blind to negative curvature: it is an eigenvector of [[1, 2], [2, 1]]. A few iterations
 * on a scattered right-hand side expose the plain cases. They prove nothing, so `solve` watches too.
 */
async function probeCurvature(host: Device, A: Matrix, diagonal: Tensor<"f64">): Promise<void> {
  const roots = (await diagonal.read()).map(Math.sqrt);
  const b = tensor(roots.map((root, i) => root * scattered(i)));
  const target = 1e-12 * roots.reduce((least, root) => Math.min(least, root));
  const inverse = zeros(diagonal.shape, { dtype: "f64" });
  const { start, iteration, stop, curvature } = conjugateGradients(A, inverse);
  await host.run([
    assign(inverse, math.div(1, diagonal)),
    start(b, target),
    repeat(iteration, { until: stop, max: PROBE_ITERATIONS }),
  ]);
  if ((await curvature.item()) <= 0) throw new Error(`${NOT_DEFINITE}: p·Ap ≤ 0 for some p.`);
}

export async function systemOf(
  host: Device,
  source: MatrixSource,
  { dtype, block }: { dtype: Real; block?: [number, number] },
): Promise<System> {
  const A = source("f64");
  await requireSquareAndFinite(A);
  const [size] = A.shape;
  const diagonal = zeros([size], { dtype: "f64", name: "diagonal" });
  await host.run(diagonalOf(A, diagonal));
  await requireSymmetric(host, A, await diagonal.read());
  requirePositive(await diagonal.read(), dtype);
  await probeCurvature(host, A, diagonal);

  const rowSums = await product(host, A, new Float64Array(size).fill(1));
  if (rowSums.every((sum) => sum === 0)) throw new Error(`${NOT_DEFINITE}: A·1 is zero.`);
  const plain = dtype === "f64" ? A : source(dtype);
  const working = block ? await plain.toBlocks(block) : plain;
  return { A, b: tensor(rowSums, { name: "b" }), diagonal, working };
}
