// Each runs a factorisation and its solver on a plain matrix, and checks LAPACK's residual ratios.
import { geqrf, getrf, getrs, ormqr, potrf, potrs, syev } from "@flow/blas/lapack";
import { zeros } from "@flow/gpu";
import { expect } from "chai";
import { realTypeOf, seeded } from "../../../../test/support/numbers.js";
import { expectSmall, identity, Matrix, randomMatrix, read, tensorOf } from "./matrices.js";

/** In proportion to A, so that the solutions are of a moderate size. */
const sidesFor = (A, dtype) =>
  randomMatrix(seeded(1), dtype, A.rows, 3).scaled(A.norm).rounded(dtype);

function expectSolved(A, X, B, dtype, what) {
  expectSmall(B.minus(A.times(X)), A.norm * X.norm, dtype, what);
}

/** The other triangle holds NaN, and must still. */
function halfOf(A, upper) {
  return A.map((element, i, j) => ((upper ? i <= j : i >= j) ? element : [NaN, 0]));
}

export async function checkCholesky(device, dtype, A, { upper = false } = {}) {
  const B = sidesFor(A, dtype);
  const [factor, solutions] = [halfOf(A, upper), B].map((matrix) => tensorOf(dtype, matrix));
  await device.run([potrf(factor, { upper }), potrs(factor, solutions, { upper })]);
  const stored = upper ? (await read(factor)).H : await read(factor);
  const isKept = stored.map(([re], i, j) => [+(i < j && !Number.isNaN(re)), 0]).norm === 0;
  expect(isKept, "the other triangle is kept").to.equal(true);
  const L = stored.only((i, j) => i >= j);
  expectSmall(L.times(L.H).minus(A), A.rows * A.norm, dtype, "L·Lᴴ − A");
  expectSolved(A, await read(solutions), B, dtype, "potrs");
}

export function productOfLu(LU, pivots) {
  const steps = pivots.length;
  const L = LU.corner(LU.rows, steps).map((x, i, j) => (i > j ? x : [+(i === j), 0]));
  const product = L.times(LU.corner(steps, LU.columns).only((i, j) => i <= j));
  const order = Array.from({ length: LU.rows }, (_, i) => i);
  for (const [i, row] of [...pivots.entries()].toReversed()) {
    [order[i], order[row]] = [order[row], order[i]];
  }
  return product.map((_, i, j) => product.at(order[i], j));
}

export async function checkLu(device, dtype, A, forms = [{}]) {
  const factors = tensorOf(dtype, A);
  const pivots = zeros([Math.min(A.rows, A.columns)], { dtype: "i32" });
  await device.run(getrf(factors, pivots));
  const LU = await read(factors);
  const residual = productOfLu(LU, await pivots.read()).minus(A);
  expectSmall(residual, A.columns * A.norm, dtype, "P·L·U − A");
  for (const form of A.rows === A.columns ? forms : []) {
    const B = sidesFor(A, dtype);
    const solutions = tensorOf(dtype, B);
    await device.run(getrs(factors, pivots, solutions, form));
    const conjugated = form.conjA ? A.H.T : A;
    const system = form.transpose ? conjugated.T : conjugated;
    expectSolved(system, await read(solutions), B, dtype, `getrs ${JSON.stringify(form)}`);
  }
}

export async function checkQr(device, dtype, A) {
  const steps = Math.min(A.rows, A.columns);
  const [factors, rotated, columns] = [A, A, identity(A.rows, steps)].map((M) =>
    tensorOf(dtype, M),
  );
  const tau = zeros([steps], { dtype });
  await device.run([
    geqrf(factors, tau),
    ormqr(factors, tau, rotated, { adjoint: true }),
    ormqr(factors, tau, columns),
  ]);
  const [R, Q] = [(await read(factors)).only((i, j) => i <= j), await read(columns)];
  expectSmall(Q.times(R.corner(steps, A.columns)).minus(A), A.rows * A.norm, dtype, "Q·R − A");
  expectSmall((await read(rotated)).minus(R), A.rows * A.norm, dtype, "Qᴴ·A − R");
  expectSmall(Q.H.times(Q).minus(identity(steps)), A.rows, dtype, "Qᴴ·Q − I");
}

export function expectEigenpairs(dtype, A, values, V) {
  expect([...values], "the order").to.deep.equal([...values].toSorted((a, b) => a - b));
  const scaled = new Matrix(A.rows, A.rows, (i, j) => V.at(i, j).map((part) => part * values[j]));
  expectSmall(A.times(V).minus(scaled), A.rows * A.norm, dtype, "A·V − V·Λ");
  expectSmall(V.H.times(V).minus(identity(A.rows)), A.rows, dtype, "Vᴴ·V − I");
}

export async function checkEigenvalues(device, dtype, A, { upper = false } = {}) {
  const half = tensorOf(dtype, halfOf(A, upper));
  const before = await half.read();
  const values = zeros([A.rows], { dtype: realTypeOf(dtype) });
  const vectors = zeros(half.shape, { dtype });
  await device.run(syev(half, values, { vectors, upper }));
  expectEigenpairs(dtype, A, await values.read(), await read(vectors));
  expect(await half.read(), "A afterwards").to.deep.equal(before);
}

/** A software adapter takes seconds to compile each type's kernels. */
export function skipIfSlow(context, on, isSlow) {
  const isQuick = on.kind !== "webgpu" || !on.device.info.software;
  if (isSlow && !isQuick && !process.env.FLOW_EFFORT) context.skip();
}

export const SLOW_NOTE = " (on a software adapter, set FLOW_EFFORT)";
