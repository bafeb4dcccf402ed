// The lowest tones of a rectangular drum: the smallest eigenvalues of its Laplacian, by LOBPCG
// (Knyazev, 2001) with multigrid. Each pass finds the best vectors in a space of three blocks: the
// last vectors X, their preconditioned residuals W, and the last step P.
import { fromTriplets, gebsrmm, gemm, nrm2 } from "@flow/blas";
import { geqrf, ormqr, syev } from "@flow/blas/lapack";
import { amg } from "@flow/blas/solvers";
import { assign, math, openDevice, random, randomState, repeat, scalar, zeros } from "@flow/gpu";

const { cast, eq, iota, le, mul, sub } = math;

const [width, height, k] = [48, 30, 4];
const n = width * height;

const entries = Array.from({ length: n }, (_, i) => [
  [i, i, 4],
  ...(i % width > 0 ? [[i, i - 1, -1]] : []),
  ...(i % width < width - 1 ? [[i, i + 1, -1]] : []),
  ...[i - width, i + width].filter((j) => j >= 0 && j < n).map((j) => [i, j, -1]),
]).flat();
const [rows, cols, values] = [0, 1, 2].map((part) => entries.map((entry) => entry[part]));
const A = fromTriplets({ shape: [n, n], rows, cols, values, dtype: "f64" });
const M = await amg(A);

const numbers = (...shape: number[]) => zeros(shape, { dtype: "f64" });
const [S, Q, AQ, R] = [numbers(n, 3 * k), numbers(n, 3 * k), numbers(n, 3 * k), numbers(n, k)];
const [X, W, P] = [0, k, 2 * k].map((first) => S.slice(null, [first, first + k]));
const [H, C] = [numbers(3 * k, 3 * k), numbers(3 * k, 3 * k)];
const [tau, ritz, residual] = [numbers(3 * k), numbers(3 * k), numbers()];
const [eigenvalues, best] = [ritz.slice([0, k]), C.slice(null, [0, k])];
const [done, count] = [0, 0].map((value) => scalar(value, { dtype: "i32" }));

const pass = [
  // Householder's Q stays orthonormal even as W and P shrink to nothing.
  geqrf(S, tau),
  assign(Q, cast(eq(iota(Q.shape, 0), iota(Q.shape, 1)), "f64")),
  ormqr(S, tau, Q),
  // The small eigenproblem within that space.
  gebsrmm(1, A, Q, 0, AQ),
  gemm(1, Q.T, AQ, 0, H),
  syev(H, ritz, { vectors: C }),
  gemm(1, Q, best, 0, X),
  // Q's first k columns span the last X, so the others make the step.
  gemm(1, Q.slice(null, [k, 3 * k]), best.slice([k, 3 * k]), 0, P),
  gemm(1, AQ, best, 0, R),
  assign(R, sub(R, mul(X, eigenvalues))),
  nrm2(R, residual),
  assign(done, le(residual, 1e-8)),
  M.apply(R, W),
];

const device = await openDevice({ backend: "fastest" });
await device.run([random(S, randomState(1)), repeat(pass, { until: done, max: 200, count })]);
if (!(await done.item())) throw new Error("The eigenvalues did not settle.");

console.log(`${n} unknowns, ${await count.item()} passes on ${device.info.name}`);
console.log(`eigenvalues: ${(await eigenvalues.read()).join(" ")}`);
await device.close();
