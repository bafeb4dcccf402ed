// LAPACK's residual ratios, at sizes on both sides of a panel's width.
import { BOTH, describeOn } from "../../../../test/support/devices.js";
import { realTypeOf, ROUNDOFF, seeded } from "../../../../test/support/numbers.js";
import { conditioned, hermitianOf, identity, Matrix, randomMatrix, TYPES } from "./matrices.js";
import {
  checkCholesky,
  checkEigenvalues,
  checkLu,
  checkQr,
  skipIfSlow,
  SLOW_NOTE,
} from "./residuals.js";

const FORMS = [{}, { conjA: true }, { transpose: true }, { transpose: true, conjA: true }];
const ones = (n) => new Matrix(n, n, () => [1, 0]);

describeOn(BOTH, "the factorisations' accuracy", (on) => {
  for (const dtype of TYPES) {
    const test = (title, body, { isSlow = dtype !== "f32" } = {}) =>
      it(`${title} in ${dtype}${isSlow ? SLOW_NOTE : ""}`, async function () {
        skipIfSlow(this, on, isSlow);
        await body(seeded(title.length));
      });
    /** LAPACK's worst is 0.1/ε. */
    const ILL = 0.1 / ROUNDOFF[dtype];

    test("holds for potrf and potrs", async (random) => {
      for (const [n, condition, upper] of [
        [1, 1, false],
        [7, ILL, true],
        [64, 2, true],
        [150, 2, false],
        [131, ILL / 10, true],
      ]) {
        const A = conditioned(random, dtype, [n, n], condition, { hermitian: true });
        await checkCholesky(on.device, dtype, A, { upper });
      }
    });

    test("holds for getrf and getrs", async (random) => {
      for (const [rows, columns] of [
        [1, 1],
        [32, 32],
        [101, 101],
        [5, 90],
        [70, 33],
      ]) {
        await checkLu(on.device, dtype, randomMatrix(random, dtype, rows, columns), FORMS);
      }
      await checkLu(on.device, dtype, conditioned(random, dtype, [101, 101], ILL));
    });

    test("holds for geqrf and ormqr", async (random) => {
      for (const [rows, columns] of [
        [1, 1],
        [31, 31],
        [9, 21],
        [101, 71],
      ]) {
        await checkQr(on.device, dtype, randomMatrix(random, dtype, rows, columns));
      }
      await checkQr(on.device, dtype, conditioned(random, dtype, [101, 71], ILL));
      // Each column of what is left is a roundoff of the last, until they underflow.
      for (const A of [ones(31), ones(31).scaled(0), identity(31)])
        await checkQr(on.device, dtype, A);
    });

    test("holds for syev", async (random) => {
      const n = 21;
      const wilkinson = new Matrix(n, n, (i, j) => [
        i === j ? Math.abs(i - 10) : +(Math.abs(i - j) === 1),
        0,
      ]);
      const dense = hermitianOf(randomMatrix(random, dtype, n, n));
      const graded = dense.map((x, i, j) => x.map((part) => part * 4 ** (i + j - 2 * n)));
      const ill = conditioned(random, dtype, [n, n], ILL ** 2, { hermitian: true });
      for (const A of [dense, wilkinson, graded, ill, ones(n), ones(n).scaled(0), identity(n)]) {
        await checkEigenvalues(on.device, dtype, A);
      }
    });

    test(
      "holds for syev at other sizes",
      async (random) => {
        for (const n of [1, 2, 64, 135]) {
          const A = hermitianOf(randomMatrix(random, dtype, n, n));
          await checkEigenvalues(on.device, dtype, A, { upper: true });
        }
      },
      { isSlow: true },
    );

    test("holds near overflow and underflow", async (random) => {
      const far = realTypeOf(dtype) === "f32" ? 2 ** 90 : 2 ** 900;
      const A = conditioned(random, dtype, [21, 21], 10, { hermitian: true });
      for (const scale of [far, 1 / far]) {
        for (const check of [checkCholesky, checkLu, checkQr, checkEigenvalues]) {
          await check(on.device, dtype, A.scaled(scale));
        }
      }
    });

    test(
      "holds for tall matrices, and for several blocks of reflectors",
      async (random) => {
        const tall = randomMatrix(random, dtype, 1100, 35);
        await checkLu(on.device, dtype, tall);
        await checkQr(on.device, dtype, tall);
        if (dtype === "f32") await checkQr(on.device, dtype, randomMatrix(random, dtype, 262, 270));
      },
      { isSlow: true },
    );
  }
});
