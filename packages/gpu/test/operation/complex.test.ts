import { assign, math, tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn } from "../../../../test/support/devices.js";
import { readElements, realTypeOf, ROUNDOFF } from "../../../../test/support/numbers.js";

const complex = (re, im) => [re, im];

describeOn(BOTH, "complex math", (on) => {
  /** `cases` are pairs of an input and its result. */
  async function check(dtype, formulaOf, cases, { gives = dtype, isExact = false } = {}) {
    const z = tensor(
      cases.flatMap(([input]) => input),
      { dtype },
    );
    const out = zeros(z.shape, { dtype: gives });
    await on.device.run(assign(out, formulaOf(z)));
    for (const [i, actual] of (await readElements(out)).entries()) {
      const [input, wanted] = cases[i];
      const what = `${actual.join()} from ${input.join()}`;
      const error = Math.hypot(actual[0] - wanted[0], actual[1] - wanted[1]);
      if (isExact) expect(actual, what).to.deep.equal(wanted);
      else expect(error / Math.hypot(...wanted), what).to.be.below(8 * ROUNDOFF[dtype]);
    }
  }

  // 15 times `top` is just in range. A GPU flushes what is below `least` in f32.
  for (const [dtype, top, least] of [
    ["c64", 2 ** 124, 2 ** -126],
    ["c128", 2 ** 1020, 2 ** -1074],
  ]) {
    const atEachScale = (caseAt) => [1, 2 ** 60, top, least].flatMap(caseAt);

    it(`takes magnitudes over the whole range of ${dtype}`, async () => {
      const cases = [
        ...atEachScale((s) => [[complex(9 * s, -12 * s), complex(15 * s, 0)]]),
        [complex(NaN, -Infinity), complex(Infinity, 0)],
      ];
      await check(dtype, math.abs, cases, { gives: realTypeOf(dtype), isExact: true });
    });

    it(`divides over the whole range of ${dtype}`, async () => {
      // Subnormal parts have too few digits for a close quotient.
      const cases = [1, top, 1 / top].flatMap((s) => [
        [complex(9 * s, 12 * s), complex(-0.28, -0.96)],
        [complex(-15 * s, 15 * s), complex(0, 1)],
        [complex(0, -2 * s), complex(-1, 0)],
      ]);
      await check(dtype, (z) => math.div(math.conj(z), z), cases);
    });

    it(`divides ${dtype} numbers from any two places in the range`, async () => {
      const scales = [least, 2 ** 20 * least, 2 ** -45, 1, 2 ** 45, top];
      const pairs = scales.flatMap((s) => scales.map((t) => [s, t]));
      const inRange = pairs.filter(([s, t]) => s / t < top && s / t > 1 / top);
      const divisors = tensor(
        inRange.flatMap(([, t]) => complex(12 * t, t)),
        { dtype },
      );
      const cases = inRange.map(([s, t]) => [
        complex(9 * s, 10 * s),
        complex((118 / 145) * (s / t), (111 / 145) * (s / t)),
      ]);
      await check(dtype, (z) => math.div(z, divisors), cases);
    });

    it(`keeps a small part in ${dtype} division, and overflows to infinity`, async () => {
      const divisors = tensor([1, 0, least, 0], { dtype });
      const cases = [
        [complex(15 * top, 1 / top), complex(15 * top, 1 / top)],
        [complex(15 * top, 0), complex(Infinity, 0)],
      ];
      await check(dtype, (z) => math.div(z, divisors), cases, { isExact: true });
    });

    it(`takes roots over the whole range of ${dtype}`, async () => {
      const cases = atEachScale((s) => {
        const root = Math.sqrt(s);
        return [
          [complex(15 * s, 8 * s), complex(4 * root, root)],
          [complex(-3 * s, -4 * s), complex(root, -2 * root)],
          [complex(s, 0), complex(root, 0)],
        ];
      });
      await check(dtype, math.sqrt, cases);
    });

    it(`takes roots of zeros and infinities in ${dtype}, on either side of the cut`, async () => {
      const cases = [
        [complex(-4, 0), complex(0, 2)],
        [complex(-4, -0), complex(0, -2)],
        [complex(-0, -0), complex(0, -0)],
        [complex(Infinity, 1), complex(Infinity, 0)],
        [complex(-Infinity, -1), complex(0, -Infinity)],
        [complex(1, Infinity), complex(Infinity, Infinity)],
        [complex(NaN, -Infinity), complex(Infinity, -Infinity)],
        [complex(Infinity, NaN), complex(Infinity, NaN)],
        [complex(-Infinity, NaN), complex(NaN, Infinity)],
        [complex(NaN, 1), complex(NaN, NaN)],
      ];
      await check(dtype, math.sqrt, cases, { isExact: true });
    });
  }
});
