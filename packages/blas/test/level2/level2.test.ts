import { gbmv, gemv, ger } from "@flow/blas";
import fc from "fast-check";
import { BOTH, describeOn } from "../../../../test/support/devices.js";
import { awkwardView, FLOAT_TYPES, plus, seeded, times } from "../../../../test/support/numbers.js";
import {
  alignedView,
  conjugateIf,
  randomScalar,
  repeatingView,
  slackFor,
  sumOf,
} from "../level3/reference.js";

const SIZES = [0, 1, 2, 5, 8, 13, 36, 64, 131, 257];

describeOn(BOTH, "level 2", (on) => {
  function forAll(check) {
    const property = fc.asyncProperty(fc.nat(), (seed) => check(seeded(seed)));
    return fc.assert(property, {
      seed: 2,
      numRuns: on.kind === "host" ? 40 : 4,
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
      const sum = sumOf(columns, (j) => times(entry(i, j) ?? [0, 0], x.values[j]));
      return plus(times(alpha.value, sum), times(beta.value, old));
    });
    await on.device.run(multiply(alpha.argument, x.view, beta.argument, y.view));
    y.mirror.expect(y.view, expected, slackFor(dtype, columns));
    await y.mirror.verify(`${rows}×${columns}`);
  }

  for (const dtype of FLOAT_TYPES) {
    it(`gemv matches plain loops on any views of ${dtype}`, () =>
      forAll((random) => {
        const shape = [random.pick(SIZES), random.pick(SIZES)];
        const { view, mirror } = random.pick([repeatingView, alignedView])(random, dtype, shape);
        const [values, conjA] = [mirror.valuesOf(view), random() < 0.5];
        const entry = (i, j) => conjugateIf(conjA, values[i * shape[1] + j]);
        return checkProduct(random, dtype, shape, entry, (alpha, x, beta, y) =>
          gemv(alpha, view, x, beta, y, { conjA }),
        );
      }));

    it(`gbmv matches plain loops on any views of ${dtype}`, () =>
      forAll((random) => {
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
      forAll(async (random) => {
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
