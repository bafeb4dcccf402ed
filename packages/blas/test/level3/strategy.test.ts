// Strategies for devices that need not be here.
import { expect } from "chai";
import { multiplicationOf } from "../../src/level3/multiplication.js";
import { strategyFor } from "../../src/level3/gpu/strategy.js";
import { workgroupBytesOf } from "../../src/level3/gpu/tiles.js";

const PLAIN = {
  software: false,
  emulatesF64: true,
  mostThreads: 256,
  workgroupBytes: 16384,
  largestStorage: 2 ** 27,
};

const LARGE = {
  ...PLAIN,
  workgroupBytes: 49152,
  largestStorage: 2 ** 31,
  matrixUnits: { edge: 16, subgroupSize: 32, mayHaveSpares: false },
};

function strategy(traits, dtype, [rows, columns, depth], { fast = false, step = 1 } = {}) {
  const view = (...shape) => ({
    storage: { dtype },
    shape,
    strides: [shape[1] * step, step],
    offset: 0,
  });
  return strategyFor(
    multiplicationOf([view(rows, depth), view(depth, columns)], [], {}),
    traits,
    fast,
  );
}

describe("a product's strategy", () => {
  const cube = [2048, 2048, 2048];
  const cramped = { ...LARGE, largestStorage: 2 ** 12 };

  it("takes large tiles for large products, and smaller ones for small products", () => {
    expect(strategy(LARGE, "f32", cube)).to.nested.include({ "tiling.rows": 128, parts: 1 });
    expect(strategy(LARGE, "f32", [256, 256, 256]).tiling.rows).to.be.below(64);
    expect(strategy(LARGE, "f32", [8192, 4, 8192]).tiling.columns).to.be.at.most(16);
  });

  it("stays within WebGPU's default limits", () => {
    for (const dtype of ["f16", "f32", "f64", "c64", "c128"]) {
      const { kernel, tiling } = strategy(PLAIN, dtype, cube, { fast: true });
      expect(kernel).to.equal("tiles");
      expect(workgroupBytesOf(tiling, dtype)).to.be.below(16384);
    }
  });

  it("uses matrix units for f16, and for f32 and f64 only when asked", () => {
    const kernels = (fast) =>
      ["f16", "f32", "f64", "c64"].map((dtype) => strategy(LARGE, dtype, cube, { fast }).kernel);
    expect(kernels(false)).to.deep.equal(["fragments", "tiles", "tiles", "tiles"]);
    expect(kernels(true)).to.deep.equal(["fragments", "slices", "slices", "tiles"]);
  });

  it("splits a great depth, unless the parts would not fit a binding", () => {
    for (const shape of [
      [64, 64, 65536],
      [128, 1, 2 ** 22],
    ]) {
      expect(strategy(LARGE, "f32", shape).parts).to.be.above(1);
      expect(strategy({ ...LARGE, largestStorage: 512 }, "f32", shape).parts).to.equal(1);
    }
  });

  it("keeps a tile's f32 sums short, but never splits a large square", () => {
    for (const edge of [4096, 8192, 16384])
      expect(strategy(LARGE, "f32", [edge, edge, edge]).parts).to.equal(1);
    for (const traits of [LARGE, { ...PLAIN, software: true }]) {
      for (const edge of [9, 64, 512]) {
        const { parts, tiling } = strategy({ ...traits, largestStorage: 2 ** 31 }, "f32", [
          edge,
          edge,
          1e6,
        ]);
        expect(1e6 / parts / tiling.layers).to.be.at.most(Math.max(512, 4 * edge));
      }
    }
  });

  it("packs and slices only where the copies fit a binding", () => {
    expect(strategy(LARGE, "f32", cube, { step: 3 }).packs).to.deep.equal(["left", "right"]);
    expect(strategy(LARGE, "f16", cube, { step: 3 }).kernel).to.equal("fragments");
    for (const dtype of ["f16", "f32", "f64"]) {
      expect(strategy(cramped, dtype, cube, { step: 3, fast: true })).to.deep.include({
        kernel: "tiles",
        parts: 1,
        packs: [],
      });
    }
  });
});
