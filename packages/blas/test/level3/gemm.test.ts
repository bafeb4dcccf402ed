import fc from "fast-check";
import { BOTH, describeOn } from "../../../../test/support/devices.js";
import { awkwardView, FLOAT_TYPES, seeded } from "../../../../test/support/numbers.js";
import { alignedView, checkGemm, randomScalar, repeatingView } from "./reference.js";

const SIZES = [0, 1, 1, 2, 3, 7, 8, 13, 17, 20, 33, 65];

describeOn(BOTH, "gemm", (on) => {
  for (const dtype of FLOAT_TYPES) {
    it(`matches plain loops on any views of ${dtype}`, async () => {
      const property = fc.asyncProperty(fc.nat(), async (seed) => {
        const random = seeded(seed);
        const [rows, columns, depth] = [0, 1, 2].map(() => random.pick(SIZES));
        const batch = random.pick([[], [], [3], [2, 1, 2]]);
        const input = (matrix) => {
          const own = batch
            .slice(random.integer(0, 1))
            .map((length) => random.pick([length, length, 1]));
          return random.pick([repeatingView, alignedView])(random, dtype, [...own, ...matrix]);
        };
        const factor = () =>
          randomScalar(random, dtype, { onDevice: random() < 0.3, zero: random() < 0.1 });
        await checkGemm(on.device, {
          A: input([rows, depth]),
          B: input([depth, columns]),
          C: awkwardView(random, dtype, [...batch, rows, columns]),
          alpha: factor(),
          beta: factor(),
          options: { conjA: random() < 0.5, conjB: random() < 0.5 },
        });
      });
      await fc.assert(property, {
        seed: 1,
        numRuns: on.kind === "host" ? 60 : 8,
        endOnFailure: true,
      });
    });
  }
});
