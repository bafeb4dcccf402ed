import { dot, gbmv, gemv, ger } from "@flow/blas";
import { scalar, tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import fc from "fast-check";
import { BOTH, describeOn } from "../../../../test/support/devices.js";
import { awkwardView, FLOAT_TYPES, plus, seeded, times } from "../../../../test/support/numbers.js";
import {
  alignedView,
  conjugateIf,
  dotOf,
  randomScalar,
  repeatingView,
  runsOn,
  slackFor,
  smallIntegers,
  tripleLoop,
} from "../level3/reference.js";

const SIZES = [1, 2, 5, 8, 13, 36, 64, 131, 257];

describeOn(BOTH, "level 2", (on) => {
  function forAll(dtype, check) {
    const property = fc.asyncProperty(fc.nat(), (seed) => check(seeded(seed)));
    return fc.assert(property, {
      seed: FLOAT_TYPES.indexOf(dtype),
      numRuns: runsOn(on, dtype === "f32" ? 4 : 1, on.kind === "host" ? 40 : 5),
      endOnFailure: true,
    });
  }

  /** Checks y ← alpha·M·x + beta·y, where `entry` gives M, or undefined outside a band. */
  async function checkProduct(random, dtype, [rows, columns], entry, multiply) {
    const x = repeatingView(random, dtype, [columns]);
    const y = awkwardView(random, dtype, [rows]);
    const [alpha, beta] = [0, 1].map(() =>
      randomScalar(random, dtype, { onDevice: random() < 0.3 }),
    );
    const expected = y.values.map((old, i) => {
      const sum = dotOf(
        columns,
        (j) => entry(i, j) ?? [0, 0],
        (j) => x.values[j],
      );
      return plus(times(alpha.value, sum), times(beta.value, old));
    });
    await on.device.run(multiply(alpha.argument, x.view, beta.argument, y.view));
    y.mirror.expect(y.view, expected, slackFor(dtype, columns));
    await y.mirror.verify(`${rows}×${columns}`);
  }

  for (const dtype of FLOAT_TYPES) {
    it(`gemv matches plain loops on any views of ${dtype}`, () =>
      forAll(dtype, (random) => {
        const shape = [random.pick(SIZES), random.pick(SIZES)];
        const { view, mirror } = random.pick([repeatingView, alignedView])(random, dtype, shape);
        const [values, conjA] = [mirror.valuesOf(view), random() < 0.5];
        const entry = (i, j) => conjugateIf(conjA, values[i * shape[1] + j]);
        return checkProduct(random, dtype, shape, entry, (alpha, x, beta, y) =>
          gemv(alpha, view, x, beta, y, { conjA }),
        );
      }));

    it(`gbmv matches plain loops on any views of ${dtype}`, () =>
      forAll(dtype, (random) => {
        const [rows, columns] = [random.pick(SIZES), random.pick(SIZES)];
        const [kl, ku] = [0, 1].map(() => random.pick([0, 1, 2, 7, 40]));
        const [transpose, conjA] = [random() < 0.5, random() < 0.5];
        const { view, values } = repeatingView(random, dtype, [kl + ku + 1, columns]);
        const inBand = (i, j) =>
          i - j > kl || j - i > ku
            ? undefined
            : conjugateIf(conjA, values[(ku + i - j) * columns + j]);
        return checkProduct(
          random,
          dtype,
          transpose ? [columns, rows] : [rows, columns],
          transpose ? (i, j) => inBand(j, i) : inBand,
          (alpha, x, beta, y) => gbmv(alpha, view, x, beta, y, { rows, kl, ku, transpose, conjA }),
        );
      }));

    it(`ger matches plain loops on any views of ${dtype}`, () =>
      forAll(dtype, async (random) => {
        const shape = [random.pick(SIZES), random.pick(SIZES.slice(0, -2))];
        const [x, y] = shape.map((length) => repeatingView(random, dtype, [length]));
        const A = awkwardView(random, dtype, shape);
        const alpha = randomScalar(random, dtype, { onDevice: random() < 0.3 });
        const expected = A.values.map((old, at) => {
          const outer = times(x.values[Math.floor(at / shape[1])], y.values[at % shape[1]]);
          return plus(times(alpha.value, outer), old);
        });
        await on.device.run(ger(alpha.argument, x.view, y.view, A.view));
        A.mirror.expect(A.view, expected, slackFor(dtype, 1));
        await A.mirror.verify(shape.join("×"));
      }));
  }
});

describeOn(BOTH, "level 2's exact results", (on) => {
  const valuesOf = async (x) => [...(await x.read())];

  it("gives beta·y with no columns, and leaves an empty output alone", async () => {
    const y = tensor([1, 2]);
    await on.device.run([
      gemv(1, zeros([2, 0]), zeros([0]), 2, y),
      gbmv(1, zeros([2, 0]), zeros([0]), 3, y, { rows: 2, kl: 1, ku: 0 }),
      gbmv(1, zeros([1, 2]), zeros([0]), 5, y, { rows: 0, kl: 0, ku: 0, transpose: true }),
      gemv(1, zeros([0, 2]), y, 0, y.slice([0, 0])),
      ger(1, zeros([0]), y, zeros([0, 2])),
    ]);
    expect(await valuesOf(y)).to.deep.equal([30, 60]);
  });

  it("never uses the slots outside a band", async () => {
    // [[1, 2, 0], [3, 4, 5], [0, 6, 7]]
    const band = tensor([NaN, 2, 5, 1, 4, 7, 3, 6, NaN], { shape: [3, 3] });
    for (const [transpose, expected] of [
      [false, [21, 543, 760]],
      [true, [31, 642, 750]],
    ]) {
      const y = tensor([NaN, NaN, NaN]);
      await on.device.run(
        gbmv(1, band, tensor([1, 10, 100]), 0, y, { rows: 3, kl: 1, ku: 1, transpose }),
      );
      expect(await valuesOf(y)).to.deep.equal(expected);
    }
  });

  it("ignores the stride between diagonals when a band has one", async () => {
    const band = tensor([1, 2, 3, 4, 5]).view({ shape: [1, 5], strides: [2 ** 53 - 1, 1] });
    const y = zeros([5]);
    await on.device.run(gbmv(1, band, tensor([2, 2, 2, 2, 2]), 0, y, { rows: 5, kl: 0, ku: 0 }));
    expect([...(await y.read())]).to.deep.equal([2, 4, 6, 8, 10]);
  });

  it("never uses x and y in ger when alpha is 0", async () => {
    const [x, A] = [tensor([NaN, Infinity]), tensor([1, 2, 3, 4], { shape: [2, 2] })];
    await on.device.run([ger(0, x, x, A), ger(scalar(0), x, x, A)]);
    expect(await valuesOf(A)).to.deep.equal([1, 2, 3, 4]);
  });

  it("takes a beta that f32 rounds to 0 for 0, as a number and on the device", async () => {
    for (const beta of [1e-60, scalar(1e-60)]) {
      const y = tensor([NaN, NaN]);
      await on.device.run(
        gemv(1, tensor([1, 2, 3, 4], { shape: [2, 2] }), tensor([1, 1]), beta, y),
      );
      expect(await valuesOf(y)).to.deep.equal([3, 7]);
    }
  });

  it("multiplies a vector in place", async () => {
    const x = tensor([1, 2]);
    await on.device.run(gemv(1, tensor([1, 2, 3, 4], { shape: [2, 2] }), x, 1, x));
    expect(await valuesOf(x)).to.deep.equal([6, 13]);
  });

  for (const [rows, columns] of [
    [300_000, 3],
    [2, 100_000],
  ] as const) {
    it(`feeds a dot product from a gemv of ${rows} × ${columns}`, async () => {
      const [A, x, w] = [[rows, columns], [columns], [rows]].map((shape, i) =>
        smallIntegers(seeded(i), "f32", shape),
      );
      const [y, sum] = [zeros([rows]), scalar()];
      await on.device.run([gemv(1, A, x, 0, y), dot(y, w, sum)]);
      const expected = tripleLoop(await A.read(), await x.read(), rows, 1);
      expect((await y.read()).findIndex((value, i) => value !== expected[i])).to.equal(-1);
      expect(await sum.item()).to.equal(tripleLoop(expected, await w.read(), 1, 1)[0]);
    });
  }
});

describe("level 2 refuses", () => {
  const [A, three, four] = [zeros([4, 3]), zeros([3]), zeros([4])];
  const band = { rows: 4, kl: 2, ku: 1 };
  const cases = [
    [
      "SHAPE_MISMATCH",
      "gemv: A is 4×3 but x is [4]; x must be [3]. Did you mean A.T?",
      () => gemv(1, A, four, 0, three),
    ],
    [
      "SHAPE_MISMATCH",
      "gemv: A is [3] but must have two axes",
      () => gemv(1, three, three, 0, four),
    ],
    ["SHAPE_MISMATCH", "ger: A is 4×3 but y is [4]; y must be [3].", () => ger(1, four, four, A)],
    [
      "SHAPE_MISMATCH",
      "kl + ku + 1 = 5 rows",
      () => gbmv(1, A, three, 0, four, { ...band, ku: 2 }),
    ],
    ["SHAPE_MISMATCH", "Did you mean transpose: true?", () => gbmv(1, A, four, 0, three, band)],
    [
      "INVALID_ARGUMENT",
      "gbmv: kl must be an integer of 0 or more",
      () => gbmv(1, A, three, 0, four, { ...band, kl: -1 }),
    ],
    ["INVALID_ARGUMENT", "gbmv: options must be an object", () => gbmv(1, A, three, 0, four)],
    [
      "TYPE_MISMATCH",
      "gemv: A is f32 but y is i32",
      () => gemv(1, A, three, 0, zeros([4], { dtype: "i32" })),
    ],
  ] as const;
  for (const [code, message, call] of cases) {
    it(`with: ${message}`, () => void expect(call).to.throw(message).with.property("code", code));
  }
});
