// Shapes that reach each way in which the host cuts a sparse product.
import { describeOn } from "../../../../test/support/devices.js";
import { seeded } from "../../../../test/support/numbers.js";
import { checkProduct, randomMatrix, TYPES } from "./cases.js";

describeOn(["host"], "a sparse product", (on) => {
  it("is right for every size of tile, where tiles overlap and blocks overhang", async () => {
    const random = seeded(1);
    for (const height of [1, 2, 3, 4, 5, 7, 9]) {
      for (const columns of [undefined, 1, 2, 3, 5, 17, 34]) {
        const block = [height, random.integer(1, 3)];
        const options = {
          shape: [23, 17],
          block,
          lengthOf: () => random.integer(0, 9),
          direction: random.pick(["row", "column"]),
        };
        const layouts = [random.pick(["rows", "columns", undefined]), "rows"];
        await checkProduct(on.device, random, randomMatrix(random, random.pick(TYPES), options), {
          columns,
          layouts,
        });
      }
    }
  });

  // oxfmt-ignore
  const LONG_ROWS = [
    { dtype: "f64", block: [1, 1], longest: 140_001, columns: undefined },
    { dtype: "f32", block: [1, 1], longest: 40_001, columns: 16 },
    { dtype: "c128", block: [5, 2], longest: 11_001, columns: 3 },
  ];
  for (const { dtype, block, longest, columns } of LONG_ROWS) {
    it(`goes on with a long row of ${block.join("×")} ${dtype} blocks in later stages`, async () => {
      const random = seeded(longest);
      const lengthOf = (row) =>
        ({ 3: longest, 4: 0, 39: longest >> 1 })[row] ?? random.integer(0, 5);
      const matrix = randomMatrix(random, dtype, { shape: [40 * block[0], 90], block, lengthOf });
      await checkProduct(on.device, random, matrix, { columns });
    });
  }

  it("is right where most rows have one length, whatever it is", async () => {
    const random = seeded(3);
    for (let usual = 0; usual <= 13; usual++) {
      const lengthOf = () => (random() < 0.9 ? usual : random.integer(0, 15));
      const options = { shape: [1100, 50], block: [1, 1], lengthOf };
      await checkProduct(on.device, random, randomMatrix(random, TYPES[usual % 2], options));
    }
  });

  it("stores zeros for more empty rows than a window holds", async () => {
    const random = seeded(2);
    const lengthOf = (row) => (row % 35_000 === 1 ? 3 : 0);
    await checkProduct(
      on.device,
      random,
      randomMatrix(random, "f32", { shape: [70_009, 9], block: [1, 1], lengthOf }),
    );
  });
});
