// Every export, with each argument in turn replaced by what plain JavaScript may pass.
import * as blas from "@flow/blas";
import * as classic from "@flow/blas/classic";
import * as io from "@flow/blas/io";
import * as lapack from "@flow/blas/lapack";
import { FlowError } from "@flow/core";
import { openDevice, scalar, tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import { SIGNATURES, smallCall } from "./classic/signatures.js";

const ones = (...shape) => tensor(Array(shape.reduce((a, b) => a * b)).fill(1), { shape });
const sparse = () => blas.fromTriplets({ shape: [2, 2], rows: [0], cols: [1], values: [3] });

function disposed(thing) {
  thing.dispose();
  return thing;
}

function detached(view) {
  const buffer = view.buffer ?? view;
  structuredClone(buffer, { transfer: [buffer] });
  return view;
}

const STRAYS = [
  ...[undefined, null, true, NaN, -1, 0, 1.5, 2 ** 31, 2 ** 53 - 1, -(2 ** 53 - 1), Infinity].map(
    (value) => () => value,
  ),
  ...["", "2", "n", 2n, Symbol("stray"), Math.abs].map((value) => () => value),
  () => [],
  () => [1, 1],
  () => [NaN, -1],
  () => Array(2),
  () => ({}),
  () => Object.create(null),
  () => ({ re: 1 }),
  () => ({ re: 1, im: 1 }),
  () => ({ conja: true }),
  () => ({ length: 2 }),
  () => Promise.resolve(ones(2)),
  () => new Float32Array(2),
  () => new BigInt64Array(0),
  () => new BigInt64Array(2),
  () => detached(new Uint32Array(2)),
  () => detached(new ArrayBuffer(8)),
  () => detached(new DataView(new ArrayBuffer(8))),
  () => scalar(1),
  () => zeros([0]),
  () => zeros([3]),
  () => zeros([2, 3]),
  () => zeros([2, 2, 2]),
  () => zeros([2], { dtype: "i32" }),
  () => zeros([2, 2], { dtype: "c64" }),
  () => scalar(1).broadcastTo([2]),
  () => scalar(1).broadcastTo([2, 2]),
  () => disposed(ones(2)),
  () => disposed(ones(2, 2)),
  sparse,
  () => disposed(sparse()),
];

// Calls that work, with their arguments by name. A nested object is one of options.
const vectors = () => ({ x: ones(2), y: ones(2) });
const position = () => scalar(0, { dtype: "i32" });
const byVector = (A) => ({ alpha: 2, ...A, x: ones(2), beta: 2, y: ones(2) });
const byMatrix = (A) => ({ alpha: 2, A, B: ones(2, 2), beta: 2, C: ones(2, 2) });
const symmetric = () => ({ options: { upper: false, hermitian: false } });
const triangular = () => ({ options: { upper: false, unit: false, conjA: false } });
const noEntries = () => ({ shape: [1, 1], rowPtr: [0, 0], colInd: [], values: [], dtype: "f32" });

const BLAS = {
  amax: () => ({ x: ones(2), out: position() }),
  amin: () => ({ x: ones(2), out: position() }),
  asum: () => ({ x: ones(2), out: scalar() }),
  nrm2: () => ({ x: ones(2), out: scalar() }),
  dot: () => ({ ...vectors(), out: scalar() }),
  dotc: () => ({ ...vectors(), out: scalar() }),
  axpy: () => ({ alpha: 2, ...vectors() }),
  scal: () => ({ alpha: 2, x: ones(2) }),
  copy: vectors,
  swap: vectors,
  gemv: () => ({ ...byVector({ A: ones(2, 2) }), options: { conjA: false } }),
  rot: () => ({ ...vectors(), c: 2, s: 2 }),
  ger: () => ({ alpha: 2, ...vectors(), A: ones(2, 2), options: { conjY: false } }),
  symv: () => ({ ...byVector({ A: ones(2, 2) }), ...symmetric() }),
  symm: () => ({ ...byMatrix(ones(2, 2)), ...symmetric() }),
  syrk: () => ({ alpha: 2, A: ones(2, 2), beta: 2, C: ones(2, 2), ...symmetric() }),
  syr2k: () => ({ ...byMatrix(ones(2, 2)), ...symmetric() }),
  trmv: () => ({ A: ones(2, 2), x: ones(2), ...triangular() }),
  trsv: () => ({ A: ones(2, 2), x: ones(2), ...triangular() }),
  trmm: () => ({ alpha: 2, A: ones(2, 2), B: ones(2, 2), ...triangular() }),
  trsm: () => ({ alpha: 2, A: ones(2, 2), B: ones(2, 2), ...triangular() }),
  gbmv: () => ({
    ...byVector({ band: ones(2, 2) }),
    options: { rows: 2, kl: 1, ku: 0, transpose: false, conjA: false },
  }),
  gemm: () => ({ ...byMatrix(ones(2, 2)), options: { conjA: false, conjB: false, math: "fast" } }),
  gebsr: () => ({ options: { ...noEntries(), block: [2, 1], direction: "row", indexBase: 0 } }),
  csr: () => ({ options: noEntries() }),
  fromTriplets: () => ({
    options: { shape: [2, 2], rows: [0, 1], cols: [1, 0], values: [1, 2], dtype: "f32" },
  }),
  gebsrmv: () => byVector({ A: sparse() }),
  gebsrmm: () => byMatrix(sparse()),
  diagonal: () => ({ A: sparse(), out: ones(2) }),
  opTensor: () => ({
    op: "min",
    alpha1: 2,
    A: ones(2),
    alpha2: 2,
    B: ones(2),
    beta: 2,
    C: ones(2),
  }),
  setTensor: () => ({ y: ones(2), alpha: 2 }),
  scaleTensor: () => ({ y: ones(2), alpha: 2 }),
  transformTensor: () => byVector({}),
};

// An increment of 0 and an empty matrix let any size past the test for room.
const x = () => ({ x: ones(2), incx: 0 });
const y = () => ({ y: ones(2), incy: 1 });
const A = () => ({ A: ones(4), lda: 2 });
const rest = () => ({ B: ones(4), ldb: 2, beta: 2, C: ones(4), ldc: 2 });

const CLASSIC = {
  ...Object.fromEntries(Object.keys(SIGNATURES).map((name) => [name, () => smallCall(name)])),
  rotg: () => ({ a: ones(1), b: ones(1), c: ones(1), s: ones(1) }),
  rotmg: () => ({ d1: ones(1), d2: ones(1), x1: ones(1), y1: ones(1), param: ones(5) }),
  rotm: () => ({ n: 1, ...x(), incx: 1, ...y(), param: ones(5) }),
  rot: () => ({ n: 1, ...x(), incx: 1, ...y(), c: 2, s: 2 }),
  dsdot: () => ({ n: 2, ...x(), ...y(), out: scalar(0, { dtype: "f64" }) }),
  sdsdot: () => ({ n: 2, sb: 2, ...x(), ...y(), out: scalar() }),
  amax: () => ({ n: 2, ...x(), out: position() }),
  amin: () => ({ n: 2, ...x(), out: position() }),
  asum: () => ({ n: 2, ...x(), out: scalar() }),
  nrm2: () => ({ n: 2, ...x(), out: scalar() }),
  dot: () => ({ n: 1, ...x(), ...y(), out: scalar() }),
  dotc: () => ({ n: 2, ...x(), ...y(), out: scalar() }),
  axpy: () => ({ n: 1, alpha: 2, ...x(), ...y() }),
  scal: () => ({ n: 2, alpha: 2, ...x(), incx: 1 }),
  copy: () => ({ n: 2, ...x(), ...y() }),
  swap: () => ({ n: 1, ...x(), incx: 1, ...y() }),
  gemv: () => ({ trans: "N", m: 0, n: 2, alpha: 2, ...A(), ...x(), beta: 2, ...y() }),
  gbmv: () => ({ trans: "T", m: 2, n: 1, kl: 1, ku: 0, alpha: 2, ...A(), ...x(), beta: 2, ...y() }),
  gemm: () => ({ transA: "N", transB: "T", m: 2, n: 2, k: 1, alpha: 2, ...A(), ...rest() }),
  gebsrmm: () => ({ transB: "N", n: 1, alpha: 2, A: sparse(), ...rest() }),
};

// Failures on data go to `info`, so whatever is made can run.
const reporting = () => ({ info: position() });
const square = () => tensor([2, 1, 1, 2], { shape: [2, 2] });
const pivots = () => ({ pivots: zeros([2], { dtype: "i32" }) });

const LAPACK = {
  potrf: () => ({ A: square(), options: { upper: true, ...reporting() } }),
  potrs: () => ({ L: square(), B: ones(2), options: { upper: true } }),
  getrf: () => ({ A: square(), ...pivots(), options: reporting() }),
  getrs: () => ({
    LU: square(),
    ...pivots(),
    B: ones(2),
    options: { transpose: true, conjA: true },
  }),
  geqrf: () => ({ A: square(), tau: ones(2) }),
  ormqr: () => ({ QR: square(), tau: ones(2), B: ones(2), options: { adjoint: true } }),
  gels: () => ({ A: square(), B: ones(2), X: ones(2), options: reporting() }),
  syev: () => ({
    A: square(),
    values: ones(2),
    options: { vectors: square(), upper: true, ...reporting() },
  }),
};

const NPY = await io.formatNpy(ones(2));

const IO = {
  parseMatrixMarket: () => ({
    source: "%%MatrixMarket matrix array real general\n1 1\n5",
    options: { as: "dense", dtype: "f32" },
  }),
  formatMatrixMarket: () => ({ A: sparse() }),
  parseNpy: () => ({ bytes: NPY }),
  formatNpy: () => ({ t: ones(2) }),
};

/** A fault in one argument may show as a mismatch in these, which the error then names. */
const ALSO_BLAMED = {
  source: "line 1",
  bytes: "file",
  options: "shape|rows|colInd|option",
  x: "out",
  rows: "A|cols",
  shape: "rowPtr|rows|cols",
  band: "A",
  block: "rowPtr",
  indexBase: "rowPtr",
};

for (const [entry, exported, calls] of [
  ["@flow/blas", blas, BLAS],
  ["@flow/blas/classic", classic, CLASSIC],
  ["@flow/blas/io", io, IO],
  ["@flow/blas/lapack", lapack, LAPACK],
] as const) {
  describe(`stray arguments to ${entry}`, () => {
    let host;
    before(async () => (host = await openDevice({ backend: "host" })));

    /** What is wrong with the outcome of a call, if anything. */
    async function faultOf(routine, args, name) {
      let result;
      try {
        result = await exported[routine](...Object.values(args));
      } catch (error) {
        const blamed = new RegExp(`^${routine}: .*\\b(${name}|${ALSO_BLAMED[name] ?? name})\\b`);
        return error instanceof FlowError && blamed.test(error.message) ? [] : [String(error)];
      }
      // Only an operation has a name. Once made, it must run.
      if (result.name) await host.run(result);
      return [];
    }

    for (const routine of Object.keys(exported)) {
      it(`work in ${routine}, or are refused at the call by name`, async () => {
        const valid = calls[routine];
        await exported[routine](...Object.values(valid()));
        const faults = [];
        for (const name of [...Object.keys(valid()), ...Object.keys(valid().options ?? {})]) {
          for (const stray of STRAYS) {
            const args = valid();
            (name in args ? args : args.options)[name] = stray();
            faults.push(...(await faultOf(routine, args, name)).map((text) => `${name}: ${text}`));
          }
        }
        expect(faults, faults.join("\n")).to.have.length(0);
      });
    }
  });
}
