import { expect } from "chai";
import fc from "fast-check";
import { positionsOf } from "../../../../test/support/numbers.js";
import { overlapOf, overlapsItself } from "../../src/tensor/overlap.js";

const axis = fc.tuple(fc.integer({ min: 0, max: 5 }), fc.integer({ min: -13, max: 13 }));
const layouts = fc
  .tuple(fc.array(axis, { maxLength: 4 }), fc.integer({ min: 220, max: 240 }))
  .map(([axes, offset]) => ({
    shape: axes.map(([length]) => length),
    strides: axes.map(([, stride]) => stride),
    offset,
  }));

describe("overlap", () => {
  it("of two small layouts agrees with a list of their elements", () => {
    const property = fc.property(layouts, layouts, (a, b) => {
      const taken = new Set(positionsOf(a));
      return overlapOf(a, b) === (positionsOf(b).some((i) => taken.has(i)) ? "yes" : "no");
    });
    fc.assert(property, { seed: 2, numRuns: 5000 });
  });

  it("of a layout with itself agrees with a list of its elements", () => {
    const property = fc.property(layouts, (layout) => {
      const positions = positionsOf(layout);
      return overlapsItself(layout) === new Set(positions).size < positions.length;
    });
    fc.assert(property, { seed: 3, numRuns: 5000 });
  });

  it("is decided for blocks and combs of a large matrix", () => {
    const n = 40_000;
    const block = (offset) => ({ shape: [n, n / 2], strides: [n, 1], offset });
    const comb = (offset) => ({ shape: [n, n / 2 - 1], strides: [n, 2], offset });
    expect(overlapOf(block(0), block(n / 2))).to.equal("no");
    expect(overlapOf(block(0), block(n / 2 - 1))).to.equal("yes");
    expect(overlapOf(comb(0), comb(1))).to.equal("no");
    expect(overlapOf(comb(0), comb(2))).to.equal("yes");
  });

  it('says "maybe" when the search is too long, and never a wrong "no"', () => {
    const strides = Array.from({ length: 24 }, (_, i) => 2000 + 2 * i * i);
    const subsetSums = { shape: strides.map(() => 2), strides, offset: 0 };
    const reached = new Set([0]);
    for (const stride of strides) for (const sum of Array.from(reached)) reached.add(sum + stride);
    const answers = Array.from({ length: 200 }, (_, i) => {
      const offset = 10_000 + 98 * i;
      const answer = overlapOf(subsetSums, { shape: [], strides: [], offset });
      expect(answer).to.be.oneOf(["maybe", reached.has(offset) ? "yes" : "no"]);
      return answer;
    });
    expect(answers).to.include("maybe");
  });
});
