import fc from "fast-check";
import { BOTH, describeOn } from "../../../../test/support/devices.js";
import { seeded } from "../../../../test/support/numbers.js";
import { checkProduct, randomFactor, randomMatrix, TYPES } from "./cases.js";

const SIDES = [0, 1, 2, 3, 7, 16, 33, 61];

describeOn(BOTH, "sparse products", (on) => {
  for (const dtype of TYPES) {
    it(`match plain loops on any views, in ${dtype}`, async () => {
      const numRuns = on.kind === "host" ? 150 : 8;
      const property = fc.asyncProperty(fc.nat(), async (seed) => {
        const random = seeded(seed);
        const matrix = randomMatrix(random, dtype, {
          shape: [random.pick(SIDES), random.pick(SIDES)],
          block: random() < 0.3 ? [1, 1] : [random.integer(1, 5), random.integer(1, 5)],
          lengthOf: () => random.pick([0, 1, 2, 5]),
          direction: random.pick(["row", "column"]),
          indexBase: random.pick([0, 1]),
          borrowed: random() < 0.4,
        });
        await checkProduct(on.device, random, matrix, {
          columns: random.pick([undefined, undefined, undefined, 0, 1, 2, 5, 8, 19]),
          factors: [randomFactor(random, dtype), randomFactor(random, dtype)],
        });
      });
      await fc.assert(property, { numRuns, seed: 1, endOnFailure: true });
    });
  }
});
