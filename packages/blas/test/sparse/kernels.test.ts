// One case for each way that a product can be tiled.
import { CUDA, describeOn, PLAIN_GPU } from "../../../../test/support/devices.js";
import { seeded } from "../../../../test/support/numbers.js";
import { checkProduct, randomMatrix } from "./cases.js";

const even = (length) => () => length;
const uneven = (longest) => (row) =>
  [longest, 0, 1, 3, Math.ceil(longest / 3), 2, 0][row % 41] ?? 1;

const BY_ROWS = ["rows", "rows"];
const BY_COLUMNS = ["columns", "columns"];

// Type, block, direction, shape, blocks in each block row, columns of B, layouts of B and C.
const CASES: any[][] = [
  ["f32", [1, 1], "row", [700, 650], even(5)],
  ["f32", [1, 1], "row", [70, 650], even(61)],
  ["f32", [3, 3], "row", [100, 92], even(20)],
  ["f32", [16, 16], "row", [64, 96], even(3)],
  ["f32", [48, 24], "column", [100, 50], even(3)],
  ["c64", [300, 1], "column", [301, 5], even(2)],
  ["f32", [1, 300], "row", [5, 601], even(2)],
  ["f32", [1, 1], "row", [300, 300], uneven(3000)],
  ["c128", [2, 3], "column", [61, 100], uneven(300)],
  ["f32", [1, 1], "row", [3, 50], even(9000)],
  ["f32", [1, 1], "row", [130, 90], even(7), 68, BY_ROWS],
  ["f32", [2, 3], "row", [66, 60], even(4), 64, BY_ROWS],
  ["f32", [3, 3], "column", [65, 70], even(4), 67, BY_COLUMNS],
  ["f32", [4, 2], "row", [64, 64], even(40), 3, ["columns", "rows"]],
  ["f32", [8, 8], "column", [40, 40], even(2), 20, ["rows", "columns"]],
  ["f32", [48, 24], "row", [96, 48], even(2), 36, BY_COLUMNS],
  ["f32", [37, 35], "row", [75, 71], even(2), 5],
  ["f32", [2, 2], "row", [9, 500], even(1), 6, BY_COLUMNS],
  ["c64", [5, 4], "row", [23, 30], even(3), 17, BY_COLUMNS],
  ["f64", [33, 2], "column", [67, 9], even(3), 9, BY_COLUMNS],
  ["f32", [1, 1], "row", [200, 100], uneven(900), 10, BY_COLUMNS],
  ["f32", [5, 2], "row", [228, 51], uneven(200), 8, BY_ROWS],
  ["f64", [1, 1], "row", [100, 100], uneven(500), 2, BY_ROWS],
];

describeOn(["host", ...PLAIN_GPU, ...CUDA], "sparse kernels", (on) => {
  for (const [index, testCase] of CASES.entries()) {
    const [dtype, block, direction, shape, lengthOf, columns, layouts] = testCase;
    const by = columns ? `${columns} columns` : "a vector";
    it(`multiply ${dtype} ${shape.join("×")} in ${block.join("×")} blocks by ${by}`, async () => {
      const random = seeded(index);
      const matrix = randomMatrix(random, dtype, { shape, block, direction, lengthOf });
      await checkProduct(on.device, random, matrix, { columns, layouts });
    });
  }
});
