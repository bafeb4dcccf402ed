// The same numbers as reference LAPACK's, as Debian's liblapack3 has it.
import { existsSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { gels, geqrf, getrf, potrf, syev } from "@flow/blas/lapack";
import { zeros } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn } from "../../../../test/support/devices.js";
import { isComplex, realTypeOf, seeded } from "../../../../test/support/numbers.js";
import {
  conditioned,
  expectSmall,
  hermitianOf,
  identity,
  Matrix,
  randomMatrix,
  read,
  tensorOf,
  TYPES,
} from "./matrices.js";
import { skipIfSlow, SLOW_NOTE } from "./residuals.js";

// Not the liblapack.so.3 on the search path, which may be another maker's.
const folders = existsSync("/usr/lib") ? readdirSync("/usr/lib") : [];
const path = folders.map((name) => `/usr/lib/${name}/lapack/liblapack.so.3`).find(existsSync);
let library;

function requireLapack() {
  if (globalThis.Deno) this.skip();
  if (path) return void (library ??= createRequire(import.meta.url)("koffi").load(path));
  const problem = "Reference LAPACK is missing. Install it with: apt-get install liblapack3";
  if (process.env.CI === "true") throw new Error(problem);
  console.warn(`SKIPPED: ${problem}`);
  this.skip();
}

/** Gives `info`. Fortran takes all by reference, and then the length of each string. */
function call(dtype, routine, ...given) {
  const info = new Int32Array(1);
  const pointers = [...given, info].map((value) => {
    if (typeof value === "number") return Int32Array.of(value);
    return typeof value === "string" ? Buffer.from(value) : value;
  });
  const lengths = given.filter((value) => typeof value === "string").map(() => 1);
  const types = [...pointers.map(() => "void *"), ...lengths.map(() => "size_t")];
  const name = `${{ f32: "s", f64: "d", c64: "c", c128: "z" }[dtype]}${routine}_`;
  library.func(name, "void", types)(...pointers, ...lengths);
  return info[0];
}

const blank = (rows, columns = 1) => new Matrix(rows, columns, () => [0, 0]);

/** A matrix as Fortran has it. `now()` reads it back. */
function fortran(dtype, matrix) {
  const numbers = matrix.T.numbers(dtype);
  const array = (realTypeOf(dtype) === "f32" ? Float32Array : Float64Array).from(numbers);
  const at = (k) => (isComplex(dtype) ? [array[2 * k], array[2 * k + 1]] : [array[k], 0]);
  return Object.assign(array, { now: () => matrix.map((_, i, j) => at(i + j * matrix.rows)) });
}

const WORK = 10_000;
const workFor = (dtype) => [fortran(dtype, blank(WORK)), WORK];

async function expectAlike(ours, theirs, dtype, what) {
  expectSmall((await read(ours)).minus(theirs), theirs.rows * theirs.norm, dtype, what);
}

describeOn(BOTH, "beside reference LAPACK", (on) => {
  before(requireLapack);

  for (const dtype of TYPES) {
    const isSlow = dtype !== "f32";
    const test = (title, body) =>
      it(`${title} in ${dtype}${isSlow ? SLOW_NOTE : ""}`, async function () {
        skipIfSlow(this, on, isSlow);
        await body(seeded(title.length));
      });
    const status = () => zeros([], { dtype: "i32" });

    test("potrf gives its factor and its info", async (random) => {
      const n = 150;
      const good = conditioned(random, dtype, [n, n], 4, { hermitian: true });
      const spoiled = (k, value) => good.map((x, i, j) => (i === k && j === k ? [value, 0] : x));
      const failing = [spoiled(0, 0), spoiled(64, -1), spoiled(149, 0), spoiled(70, NaN)];
      for (const [index, A] of [good, ...failing].entries()) {
        const [ours, theirs, info] = [tensorOf(dtype, A), fortran(dtype, A), status()];
        const upper = index % 2 === 1;
        await on.device.run(potrf(ours, { upper, info }));
        expect(await info.item()).to.equal(call(dtype, "potrf", upper ? "U" : "L", n, theirs, n));
        if (A === good) await expectAlike(ours, theirs.now(), dtype, "L");
      }
    });

    test("getrf gives its factors, its pivots and its info", async (random) => {
      const square = randomMatrix(random, dtype, 101, 101);
      const singular = square.only((_, j) => j !== 40 && j !== 90);
      for (const A of [square, singular, square.corner(70, 33), square.corner(5, 90)]) {
        const steps = Math.min(A.rows, A.columns);
        const [ours, theirs, info] = [tensorOf(dtype, A), fortran(dtype, A), status()];
        const [pivots, ipiv] = [zeros([steps], { dtype: "i32" }), new Int32Array(steps)];
        await on.device.run(getrf(ours, pivots, { info }));
        const wanted = call(dtype, "getrf", A.rows, A.columns, theirs, A.rows, ipiv);
        expect(await info.item()).to.equal(wanted);
        expect(await pivots.read()).to.deep.equal(ipiv.map((row) => row - 1));
        await expectAlike(ours, theirs.now(), dtype, "L and U");
      }
    });

    test("geqrf gives its reflectors", async (random) => {
      const tall = randomMatrix(random, dtype, 101, 71);
      for (const A of [tall, tall.corner(9, 21), identity(31)]) {
        const steps = Math.min(A.rows, A.columns);
        const [ours, theirs] = [tensorOf(dtype, A), fortran(dtype, A)];
        const [tau, theirTau] = [zeros([steps], { dtype }), fortran(dtype, blank(steps))];
        await on.device.run(geqrf(ours, tau));
        call(dtype, "geqrf", A.rows, A.columns, theirs, A.rows, theirTau, ...workFor(dtype));
        await expectAlike(ours, theirs.now(), dtype, "R and the vectors");
        await expectAlike(tau, theirTau.now(), dtype, "tau");
      }
    });

    test("gels gives its solutions and its info", async (random) => {
      const tall = conditioned(random, dtype, [31, 21], 4);
      const deficient = tall.only((_, j) => j !== 6);
      for (const A of [tall, tall.H, deficient, deficient.H]) {
        const { rows, columns } = A;
        const B = randomMatrix(random, dtype, 31, 3);
        const [X, info] = [zeros([columns, 3], { dtype }), status()];
        const given = [A, B.corner(rows, 3)].map((matrix) => tensorOf(dtype, matrix));
        await on.device.run(gels(...given, X, { info }));
        const [a, b] = [A, B].map((matrix) => fortran(dtype, matrix));
        const wanted = call(
          dtype,
          "gels",
          "N",
          rows,
          columns,
          3,
          a,
          rows,
          b,
          31,
          ...workFor(dtype),
        );
        expect(await info.item()).to.equal(wanted);
        if (wanted === 0) await expectAlike(X, b.now().corner(columns, 3), dtype, "X");
        expect((await read(given[0])).minus(A).norm, "the change in A").to.equal(0);
        expect((await read(given[1])).minus(B.corner(rows, 3)).norm, "that in B").to.equal(0);
      }
    });

    test("syev gives its values", async (random) => {
      const [n, real] = [21, realTypeOf(dtype)];
      const A = hermitianOf(randomMatrix(random, dtype, n, n));
      const [ours, theirs] = [zeros([n], { dtype: real }), fortran(real, blank(n))];
      await on.device.run(syev(tensorOf(dtype, A), ours));
      const [routine, ...more] = isComplex(dtype) ? ["heev", workFor(real)[0]] : ["syev"];
      call(dtype, routine, "N", "L", n, fortran(dtype, A), n, theirs, ...workFor(dtype), ...more);
      expectSmall((await read(ours)).minus(theirs.now()), theirs.now().norm, dtype, "the values");
    });
  }
});
