// `math: "fast"` keeps its documented error, whether the device splits numbers or falls back.
import { tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn } from "../../../../test/support/devices.js";
import { awkwardView, seeded } from "../../../../test/support/numbers.js";
import {
  checkGemm,
  gemmWith,
  preferMatrixUnits,
  randomScalar,
  repeatingView,
  tripleLoop,
} from "./reference.js";

const [ROWS, COLUMNS] = [19, 17];
const multiply = gemmWith(preferMatrixUnits);

describeOn(BOTH, "fast gemm", (on) => {
  for (const [dtype, reach, end, bound] of [
    ["f32", 50, 120, 2e-5],
    ["f64", 450, 1020, 1e-12],
  ] as const) {
    /** Each result must be within `bound` of the sum of its products' sizes. */
    async function check(depth, entryOfA, entryOfB) {
      const random = seeded(depth);
      const matrix = (rows, columns, entry) =>
        tensor(
          Array.from({ length: rows * columns }, (_, at) =>
            entry((2 * random() - 1) / 3, Math.floor(at / columns), at % columns),
          ),
          { dtype, shape: [rows, columns] },
        );
      const [A, B, C] = [
        matrix(ROWS, depth, entryOfA),
        matrix(depth, COLUMNS, entryOfB),
        zeros([ROWS, COLUMNS], { dtype }),
      ];
      await on.device.run(multiply(1, A, B, 0, C, { math: "fast" }));
      const [a, b, c] = await Promise.all([A, B, C].map((each) => each.read()));
      const sizes = tripleLoop(a.map(Math.abs), b.map(Math.abs), ROWS, COLUMNS);
      for (const [i, exact] of tripleLoop(a, b, ROWS, COLUMNS).entries()) {
        if (Number.isFinite(exact))
          expect(c[i], `result ${i}`).to.be.closeTo(exact, bound * sizes[i]);
        else expect(c[i], `result ${i}`).to.deep.equal(exact);
      }
    }
    /** Powers of two from 2^-reach to 2^reach. */
    const scale = (index) => 2 ** Math.round(reach * Math.sin(index));

    it(`handles ${dtype} rows of A and columns of B of very different scale`, () =>
      check(
        37,
        (x, row) => x * scale(row),
        (x, _, column) => x * scale(column + 1),
      ));

    it(`handles ${dtype} columns of A and rows of B of very different scale`, () =>
      check(
        37,
        (x, _, k) => x * scale(k),
        (x, k) => x / scale(k),
      ));

    it(`handles ${dtype} near both ends of its range`, () =>
      check(
        37,
        (x) => (x + 1) * 2 ** end,
        (x) => (x + 1) * 2 ** -end,
      ));

    it(`passes on NaN and infinity in ${dtype}, and keeps zeros exact`, () =>
      check(
        37,
        (x, row, k) =>
          ({ "1,5": NaN, "2,0": Infinity, "3,1": Infinity, "3,2": -Infinity })[[row, k]] ??
          (row === 4 || k > 2 * row ? 0 : x),
        (x, k, column) => (k === 36 && column === 7 ? -Infinity : k < column ? 0 : x),
      ));

    it(`handles deep sums of ${dtype} with one sign`, () =>
      check(
        2101,
        (x) => 1 + x / 64,
        () => 2 / 3,
      ));

    it(`takes any views of ${dtype}, in a batch`, () => {
      const random = seeded(7);
      return checkGemm(on.device, {
        A: awkwardView(random, dtype, [2, 1, ROWS, 21]),
        B: repeatingView(random, dtype, [3, 21, COLUMNS]),
        C: awkwardView(random, dtype, [2, 3, ROWS, COLUMNS]),
        alpha: randomScalar(random, dtype, { onDevice: true }),
        beta: randomScalar(random, dtype),
        options: { math: "fast" },
        multiply,
      });
    });
  }
});
