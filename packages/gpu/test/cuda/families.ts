// Operations that between them reach every generator of kernels. They are compiled, and never run.
import * as blas from "@flow/blas";
import { FlowError } from "@flow/core";
import * as gpu from "@flow/gpu";

const { assign, math, reduce, zeros } = gpu;

const FLOATS = ["f16", "f32", "f64", "c64", "c128"];
const REALS = ["f16", "f32", "f64", "i32", "u32"];
const SPARSE = ["f32", "f64", "c64", "c128"];
export const TYPES = [...FLOATS, "i32", "u32"];

const integers = (...shape) => zeros(shape, { dtype: "i32" });

/** What `make` gives, or nothing if it refuses its arguments. */
function unlessRefused(make) {
  try {
    return make();
  } catch (error) {
    if (!(error instanceof FlowError)) throw error;
  }
}

/** Each function of `math` that takes this type, and each conversion. */
function everyFunction(t) {
  const [x, y] = [t(9), t(9)];
  const { cast, where, add, mul, lt, le, gt, ge, eq, ne, and, or, ...others } = math;
  const formulas = [
    where(integers(9), x, y),
    ...TYPES.map((dtype) => unlessRefused(() => cast(x, dtype as never))),
    ...[add, mul, lt, le, gt, ge, eq, ne, and, or].map((f: any) => unlessRefused(() => f(x, y))),
    ...Object.values(others).map((f: any) => unlessRefused(() => (f.length > 1 ? f(x, y) : f(x)))),
  ];
  return formulas
    .filter(Boolean)
    .map((formula) => assign(zeros([9], { dtype: formula.dtype }), formula));
}

/** Its first row is long enough to be cut into pieces. */
function sparse(dtype, block) {
  const [rows, long] = [64, 20_000];
  const rowPtr = Array.from({ length: rows + 1 }, (_, i) => (i === 0 ? 0 : long + i - 1));
  const colInd = Array.from({ length: rowPtr[rows] }, (_, i) => i % long);
  const values = zeros([colInd.length * block * block], { dtype });
  return blas.gebsr({
    shape: [rows * block, long * block],
    block: [block, block],
    rowPtr,
    colInd,
    values,
  });
}

const product = (t, rows, columns, depth, options = {}) =>
  blas.gemm(t(), t(rows, depth), t(depth, columns), t(), t(rows, columns), options);

/** A name, the types that it takes, and its operations, from `t(...shape)` which makes a tensor. */
export const FAMILIES: [string, string[], (t, dtype) => any][] = [
  ["functions", TYPES, everyFunction],
  [
    "sweeps",
    TYPES,
    (t) => [blas.axpy(t(), t(2 ** 20), t(2 ** 20)), blas.copy(t(512, 300).T, t(300, 512))],
  ],
  ["gathers", TYPES, (t) => assign(t(7, 5), math.take(t(9, 5), integers(7)))],
  [
    "sums",
    TYPES,
    (t) => [
      blas.dot(t(2 ** 20), t(2 ** 20), t()),
      reduce(t(64, 1), "sum", t(64, 5000)),
      reduce(t(1, 64), "sum", t(5000, 64)),
    ],
  ],
  ["extremes", REALS, (t) => [reduce(t(), "min", t(9999)), reduce(integers(), "argmax", t(9999))]],
  ["norms", FLOATS, (t) => blas.nrm2(t(9999), zeros([], { dtype: math.abs(t()).dtype }))],
  [
    "loops",
    TYPES,
    (t) => gpu.repeat(gpu.when(integers(), blas.scal(t(), t(9))), { until: integers(), max: 999 }),
  ],
  [
    "scans",
    TYPES,
    (t) => [
      gpu.scan(t(2 ** 20), "sum", t(2 ** 20)),
      gpu.scan(t(99, 64), "sum", t(99, 64), { axis: 0 }),
    ],
  ],
  [
    "sorts",
    REALS,
    (t) => [
      gpu.sort(t(8, 100)),
      gpu.sort(t(2 ** 18), { indices: integers(2 ** 18) }),
      gpu.topk(t(4, 10), integers(4, 10), t(4, 2 ** 16)),
    ],
  ],
  [
    "scatters",
    TYPES,
    (t) => [
      gpu.scatter(t(99), integers(9999), t(9999)),
      gpu.scatter(t(99), integers(9999), t(9999), { combine: "add" }),
    ],
  ],
  [
    "random numbers",
    ["f16", "f32", "f64"],
    (t) => [
      gpu.random(t(99), gpu.randomState(1)),
      gpu.random(t(99), gpu.randomState(1), { distribution: "normal" }),
    ],
  ],
  [
    "matrices times vectors",
    FLOATS,
    (t) => [
      blas.gemv(1, t(999, 999), t(999), 0, t(999)),
      blas.gbmv(1, t(3, 99), t(99), 0, t(99), { rows: 99, kl: 1, ku: 1 }),
    ],
  ],
  ["products", FLOATS, (t) => [product(t, 1024, 1024, 1024), product(t, 32, 32, 2 ** 16)]],
  [
    "packed products",
    ["f16", "f32", "c64"],
    (t) => blas.gemm(1, t(1024, 1024, 2).at(null, null, 0), t(1024, 1024), 0, t(1024, 1024)),
  ],
  ["fast products", ["f32", "f64"], (t) => product(t, 4096, 4096, 4096, { math: "fast" })],
  ["triangular solves", SPARSE, (t) => blas.trsm(1, t(40, 40), t(40, 8))],
  [
    "sparse products",
    SPARSE,
    (t, dtype) => {
      const [A, blocks] = [sparse(dtype, 1), sparse(dtype, 3)];
      const [rows, columns] = blocks.shape;
      return [
        blas.gebsrmv(1, A, t(A.shape[1]), 0, t(A.shape[0])),
        blas.gebsrmv(1, A, t(A.shape[0]), 0, t(A.shape[1]), { transpose: true }),
        blas.gebsrmm(1, blocks, t(16, columns).T, 0, t(rows, 16)),
        blas.diagonal(A, t(A.shape[0])),
      ];
    },
  ],
  [
    "a user's kernel",
    TYPES,
    (t) => {
      const cuda =
        "__device__ void run(uint3 id, uint3, uint3) { if (id.x < y_length && a > 0) y[id.x] = x[id.x]; }";
      return gpu.kernel({
        name: "copy",
        reads: { x: t(9) },
        writes: { y: t(9) },
        params: { a: 1 },
        workgroupSize: 32,
        workgroups: 1,
        cuda,
      });
    },
  ],
];
