// Conjugate gradients in twenty lines, as in a textbook. Flow fuses an iteration into a few kernels,
// and loops on the device. `cg` in @flow/blas/solvers adds preconditioners and safeguards.
import { axpy, copy, dot, fromTriplets, gebsrmv } from "@flow/blas";
import { assign, math, openDevice, repeat, scalar, zeros } from "@flow/gpu";

const { add, div, le, mul, neg } = math;

// −u″ = 1 along a string of n points: 2 on the diagonal, and −1 beside it.
const n = 100;
const rows = Array.from({ length: 3 * n - 2 }, (_, at) => Math.floor((at + 1) / 3));
const cols = rows.map((row, at) => at - 2 * row);
const values = rows.map((row, at) => (row === cols[at] ? 2 : -1));
const A = fromTriplets({ shape: [n, n], rows, cols, values, dtype: "f64" });

const [x, r, p, Ap] = Array.from({ length: 4 }, () => zeros([n], { dtype: "f64" }));
const [rr, next, pAp] = Array.from({ length: 3 }, () => scalar(0, { dtype: "f64" }));
const [done, count] = Array.from({ length: 2 }, () => scalar(0, { dtype: "i32" }));
const alpha = div(rr, pAp);

const start = [assign(r, 1), copy(r, p), dot(r, r, rr)];
const iteration = [
  gebsrmv(1, A, p, 0, Ap),
  dot(p, Ap, pAp),
  axpy(alpha, p, x),
  axpy(neg(alpha), Ap, r),
  dot(r, r, next),
  assign(p, add(r, mul(div(next, rr), p))),
  copy(next, rr),
  assign(done, le(rr, 1e-20)),
];

const device = await openDevice({ backend: "fastest" });
await device.run([start, repeat(iteration, { until: done, max: 10 * n, count })]);

console.log(`${await count.item()} iterations on ${device.info.name}`);
console.log(`x: ${(await x.read()).join(" ")}`);
await device.close();
