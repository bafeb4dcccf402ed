import { tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn, rejection } from "../../../../test/support/devices.js";
import { isComplex, times } from "../../../../test/support/numbers.js";
import { hierarchyOf } from "../../src/solvers/multigrid/hierarchy.js";
import { amg } from "../../src/solvers/preconditioners/amg.js";
import { paced } from "../../src/solvers/setup/pacing.js";
import { rowsOf } from "../../src/solvers/setup/snapshot.js";
import {
  applying,
  iterationsOfCg,
  mapped,
  matrixOf,
  multiply,
  poisson,
  randomVector,
  twisted,
  TYPES,
  valuesOf,
} from "./problems.js";

/** Springs along the edges and diagonals of a square grid, which is held at one corner's two nodes. */
function truss(side) {
  const entries = [0, 1, 2, 3].map((i) => [i, i, [1, 0]]);
  const motions = [];
  for (let node = 0; node < side * side; node++) {
    const [x, y] = [node % side, Math.floor(node / side)];
    motions.push([1, 0, -y], [0, 1, x]);
    for (const [dx, dy] of [
      [1, 0],
      [0, 1],
      [1, 1],
      [-1, 1],
    ]) {
      if (x + dx < 0 || x + dx >= side || y + dy >= side) continue;
      const other = node + dx + dy * side;
      const stretch = [
        [2 * node, dx],
        [2 * node + 1, dy],
        [2 * other, -dx],
        [2 * other + 1, -dy],
      ];
      for (const [i, a] of stretch) for (const [j, b] of stretch) entries.push([i, j, [a * b, 0]]);
    }
  }
  return { problem: { size: 2 * side * side, entries }, motions: tensor(motions) };
}

describeOn(BOTH, "amg", (on) => {
  // Its cycle has no kernel of its own, and a GPU compiles a dozen for each type.
  for (const dtype of on.kind === "webgpu" && !process.env.FLOW_EFFORT ? ["f32"] : TYPES) {
    it(`takes cg few iterations, in ${dtype}, before and after an update`, async () => {
      const first = twisted(poisson([24, 24]), (i) => (isComplex(dtype) ? i / 500 : 0));
      const A = matrixOf(first, dtype);
      const M = await amg(A);
      const apply = applying(on.device, M, first.size, dtype);
      expect(await iterationsOfCg(first, apply)).to.be.at.most(13);
      const second = mapped(first, (value, i, j) => (i === j ? [i % 2 ? 40 : 4, 0] : value));
      await A.values.write(valuesOf(second, dtype));
      expect(await iterationsOfCg(first, apply)).to.be.at.most(13);
      await M.update();
      expect(await iterationsOfCg(second, apply)).to.be.at.most(10);
    });
  }

  it("takes six kernels a level, and two more", async () => {
    const M = await amg(matrixOf(poisson([24, 24]), "f32"));
    const before = on.device.stats.dispatches;
    await applying(on.device, M, 576, "f32")(randomVector(576));
    expect(on.device.stats.dispatches - before).to.equal(6 + 2);
  });
});

describeOn(["host"], "amg's levels", (on) => {
  async function iterationsOf(problem, { A = matrixOf(problem), nearNullSpace, ...rest } = {}) {
    const M = await amg(A, { nearNullSpace });
    return iterationsOfCg(problem, applying(on.device, M, problem.size, A.values.dtype), rest);
  }

  for (const sides of [[3000], [128, 128], [24, 24, 24]]) {
    it(`take few iterations on Poisson ${sides.join("×")}, and less than twice A's entries`, async () => {
      const problem = poisson(sides);
      expect(await iterationsOf(problem)).to.be.at.most(14);
      const rows = await rowsOf("amg", matrixOf(problem));
      const { levels } = await paced(
        hierarchyOf(rows, { block: 1, count: 1, values: undefined }, 0),
      );
      const entries = levels.reduce((sum, level) => sum + (level.A?.colInd.length ?? 0), 0);
      expect(entries).to.be.below(2 * rows.colInd.length);
    });
  }

  const grid = poisson([40, 40]);
  for (const [title, problem] of Object.entries({
    "a weak direction": poisson([40, 40], { strengths: [1, 1e-4] }),
    "a negative definite matrix": mapped(grid, ([re]) => [-re, 0]),
    "entries of 1e-290": mapped(grid, ([re]) => [1e-290 * re, 0]),
    "rows held by a large diagonal": mapped(grid, ([re], i, j) => [
      i === j && i < 40 ? 1e12 : re,
      0,
    ]),
    "a diagonal that needs no coarse level": mapped(grid, ([re], i, j) => [i === j ? 100 : re, 0]),
  })) {
    it(`cope with ${title}`, async () => {
      const b = multiply(problem, randomVector(problem.size));
      expect(await iterationsOf(problem, { b })).to.be.at.most(14);
    });
  }

  it("solve a consistent singular system of many separate parts", async () => {
    const problem = poisson([3, 3, 200], { ends: "free", strengths: [0.1, 0.7, 0] });
    const b = multiply(problem, randomVector(problem.size));
    expect(await iterationsOf(problem, { b })).to.be.at.most(14);
  });

  it("need the rigid motions for elasticity, in blocks or not", async () => {
    const { problem, motions } = truss(30);
    const A = await matrixOf(problem).toBlocks([2, 2]);
    const withMotions = await iterationsOf(problem, { A, nearNullSpace: motions });
    expect(withMotions).to.be.at.most(20);
    expect(await iterationsOf(problem, { A })).to.be.within(withMotions + 4, 60);
    expect(await iterationsOf(problem, { nearNullSpace: motions })).to.be.at.most(24);
  });

  it("take a complex near null space, with a vector that repeats another", async () => {
    const problem = twisted(grid, (i) => i * i);
    const A = matrixOf(problem, "c128");
    const mode = Array.from({ length: grid.size }, (_, i) => [Math.cos(i * i), Math.sin(i * i)]);
    const twice = mode.flatMap((value) => [...value, ...times([0, 2], value)]);
    for (const nearNullSpace of [
      tensor(mode.flat(), { dtype: "c128" }),
      tensor(twice, { dtype: "c128", shape: [grid.size, 2] }),
    ]) {
      expect(await iterationsOf(problem, { A, nearNullSpace })).to.be.at.most(13);
    }
    expect(await iterationsOf(problem, { A })).to.be.above(30);
  });

  it("refuse a bad near null space", async () => {
    const A = matrixOf(poisson([3]));
    for (const [nearNullSpace, words] of [
      [[1, 1, 1], "nearNullSpace must be a tensor"],
      [zeros([2, 3]), "Did you mean nearNullSpace.T?"],
      [zeros([3], { dtype: "c64" }), "nearNullSpace is complex but A is f64"],
      [tensor([1, NaN, 1]), "nearNullSpace[1, 0] must be finite"],
      [
        tensor([
          [1, 0],
          [1, 0],
          [1, 0],
        ]),
        "column 1 of nearNullSpace is all zeros",
      ],
    ]) {
      expect((await rejection(amg(A, { nearNullSpace }))).message).to.include(words);
    }
  });
});
