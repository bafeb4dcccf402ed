// Each kernel and each of its options, whether or not a strategy would choose it on this device.
import { repeat, scalar, when, zeros } from "@flow/gpu";
import { expect } from "chai";
import { describeOn, GPU } from "../../../../test/support/devices.js";
import { awkwardView, seeded } from "../../../../test/support/numbers.js";
import { strategiesFor } from "../../src/level3/gpu/strategy.js";
import {
  alignedView,
  checkGemm,
  gemmWith,
  preferMatrixUnits,
  randomScalar,
  repeatingView,
  smallIntegers,
  tripleLoop,
} from "./reference.js";

const TILING = {
  rows: 8,
  columns: 8,
  depth: 4,
  threadRows: 2,
  threadColumns: 2,
  layers: 1,
  pages: 1,
};
const tiles = (changes, rest = {}) => ({
  kernel: "tiles",
  parts: 1,
  tiling: { ...TILING, ...changes },
  ...rest,
});
const dots = (lanes, loads, parts) => ({
  kernel: "dots",
  parts,
  teams: { threads: 16, lanes, loads },
});

const rowMajor = (random, dtype, shape) => alignedView(random, dtype, shape, false);
const columnMajor = (random, dtype, shape) => alignedView(random, dtype, shape, true);

describeOn(GPU, "product kernels", (on) => {
  function check(
    dtype,
    [rows, columns, depth],
    [makeA, makeB, makeC = awkwardView],
    choose,
    options = {},
  ) {
    const random = seeded(rows + depth);
    return checkGemm(on.device, {
      A: makeA(random, dtype, [2, rows, depth]),
      B: makeB(random, dtype, [depth, columns]),
      C: makeC(random, dtype, [2, rows, columns]),
      alpha: randomScalar(random, dtype),
      beta: randomScalar(random, dtype),
      options: { conjA: true, ...options },
      multiply: gemmWith(choose),
    });
  }

  for (const [title, dtype, makers, strategy] of [
    [
      "two pages and long runs",
      "f32",
      [rowMajor, columnMajor],
      tiles({ rows: 16, threadRows: 8, pages: 2 }),
    ],
    ["layers, two pages ahead", "f32", [columnMajor, rowMajor], tiles({ layers: 4, ahead: 2 })],
    ["more parts than pages", "f16", [columnMajor, rowMajor], tiles({}, { parts: 16 })],
    [
      "packed factors",
      "f32",
      [repeatingView, awkwardView],
      tiles({}, { packs: ["left", "right"] }),
    ],
    [
      "a packed conjugate, in parts",
      "c64",
      [awkwardView, rowMajor],
      tiles({}, { packs: ["left"], parts: 2 }),
    ],
    ["dots along the depth", "f32", [rowMajor, columnMajor], dots(2, 4, 1)],
    ["dots along the lines, in parts", "f32", [columnMajor, columnMajor], dots(4, 2, 3)],
  ] as const) {
    it(`multiply ${dtype} with ${title}`, () => check(dtype, [17, 9, 44], makers, () => strategy));
  }

  for (const [title, makers, depth] of [
    ["row-major", [rowMajor, rowMajor], 40],
    ["column-major", [columnMajor, columnMajor], 40],
    ["awkward", [awkwardView, repeatingView], 37],
  ] as const) {
    it(`multiply ${title} f16, on matrix units if there are any`, () =>
      check("f16", [33, 19, depth], makers, preferMatrixUnits));
  }

  it("multiply f16 in subgroups that turn out smaller than they may be", async () => {
    let restore;
    const withLargerMaximum = (multiplication, traits, fast) => {
      const { matrixUnits: units } = traits;
      restore ??= () => (traits.matrixUnits = units);
      traits.matrixUnits = units && {
        ...units,
        subgroupSize: 2 * units.subgroupSize,
        mayHaveSpares: true,
      };
      return preferMatrixUnits(multiplication, traits, fast);
    };
    await check("f16", [33, 19, 40], [rowMajor, rowMajor], withLargerMaximum).finally(() =>
      restore?.(),
    );
  });

  for (const dtype of ["f16", "f32", "c64", "f64"]) {
    it(`multiply ${dtype} with each row of the device's table`, async () => {
      // One past the largest tile.
      const shape = on.device.info.software ? [17, 17, 20] : [129, 257, 40];
      const shapeOf = (strategy) => strategy.tiling ?? strategy.blocking;
      let count = 1;
      for (let index = 0; index < count; index++) {
        await check(dtype, shape, [rowMajor, rowMajor, rowMajor], (multiplication, traits) => {
          const whole = strategiesFor(multiplication, traits, false).filter(
            ({ parts }) => parts === 1,
          );
          count = new Set(whole.map(shapeOf)).size;
          return whole[index];
        });
      }
    });
  }

  it("run more workgroups than one axis of a grid holds", async () => {
    const count = 66_000;
    const [A, B] = [
      [count, 2, 3],
      [3, 2],
    ].map((shape, i) => smallIntegers(seeded(i), "f32", shape));
    const C = zeros([count, 2, 2]);
    await on.device.run(gemmWith(() => tiles({ rows: 4, columns: 4 }))(1, A, B, 0, C));
    const expected = tripleLoop(await A.read(), await B.read(), 2 * count, 2);
    expect((await C.read()).findIndex((value, i) => value !== expected[i])).to.equal(-1);
  });

  it("obey loops and flags when they come in several", async () => {
    const A = smallIntegers(seeded(1), "f32", [9, 9]);
    const C = zeros([9, 9]);
    const add = gemmWith(() => tiles({}, { parts: 2 }))(1, A, A, 1, C);
    await on.device.run([when(scalar(0), add), when(scalar(1), repeat(add, { times: 3 }))]);
    const once = tripleLoop(await A.read(), await A.read(), 9, 9);
    expect([...(await C.read())]).to.deep.equal([...once].map((value) => 3 * value));
  });
});
