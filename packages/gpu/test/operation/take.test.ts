import { assign, math, reduce, tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn, rejection } from "../../../../test/support/devices.js";
import { awkwardView, FLOAT_TYPES, seeded } from "../../../../test/support/numbers.js";

const { add, cast, iota, lt, mul, take, where } = math;
const integers = (data, options) => tensor(data, { dtype: "i32", ...options });
const product = (lengths) => lengths.reduce((a, b) => a * b, 1);
const listOf = async (t) => [...(await t.read())];

/** A type, the shape of the source, the axis, and the shape of the indices. */
const CASES = [
  ...[...FLOAT_TYPES, "i32", "u32"].map((dtype) => [dtype, [4, 5, 3], 1, [2, 6]]),
  ["f32", [7], 0, [300]],
  ["f32", [7, 20], 0, [33]],
  ["f32", [18, 7], -1, [20]],
  ["c64", [3, 4], 0, []],
  ["f32", [1], 0, [3]],
  ["f64", [5], 0, []],
  ["f32", [5, 2], 0, [0]],
];

describeOn(BOTH, "math.iota", (on) => {
  it("counts along an axis, by default the last, and broadcasts", async () => {
    const [out, sum] = [zeros([2, 2, 3], { dtype: "i32" }), zeros([], { dtype: "i32" })];
    await on.device.run([
      assign(out, add(mul(10, iota([2, 1], 0)), iota([1, 3]), iota([1]))),
      reduce(sum, "sum", iota([5000])),
    ]);
    expect(await listOf(out)).to.deep.equal([0, 1, 2, 10, 11, 12, 0, 1, 2, 10, 11, 12]);
    expect(await listOf(sum)).to.deep.equal([(5000 * 4999) / 2]);
  });
});

describeOn(BOTH, "math.take", (on) => {
  for (const [seed, [dtype, shape, axis, indexShape]] of CASES.entries()) {
    it(`takes [${indexShape}] along axis ${axis} of ${dtype}[${shape}]`, async () => {
      const random = seeded(seed);
      const along = (axis + shape.length) % shape.length;
      const [length, inner] = [shape[along], product(shape.slice(along + 1))];
      const picks = Array.from({ length: product(indexShape) }, () =>
        random.integer(-length, length - 1),
      );
      const source = awkwardView(random, dtype, shape);
      const out = awkwardView(random, dtype, shape.toSpliced(along, 1, ...indexShape));
      const wanted = [];
      for (let outer = 0; outer < product(shape.slice(0, along)); outer++) {
        for (const pick of picks) {
          const first = (outer * length + ((pick + length) % length)) * inner;
          wanted.push(...source.values.slice(first, first + inner));
        }
      }
      const indices = integers(picks).reshape(indexShape);
      await on.device.run(assign(out.view, take(source.view, indices, { axis })));
      out.mirror.expect(out.view, wanted, 0);
      await out.mirror.verify("take");
    });
  }

  it("takes at a formula, at a number, and at what was itself taken", async () => {
    const [x, next, out] = [tensor([10, 20, 30]), tensor([1, 2, 0], { dtype: "u32" }), zeros([3])];
    await on.device.run(assign(out, add(take(x, take(next, math.sub(iota([3]), 1))), take(x, -1))));
    expect(await listOf(out)).to.deep.equal([40, 50, 60]);
  });

  it("reads the old values of a tensor that it permutes, and the new ones of an earlier write", async () => {
    const n = 3000;
    const [x, order] = [zeros([n]), zeros([n], { dtype: "i32" })];
    await on.device.run([
      assign(x, cast(iota([n]), "f32")),
      assign(order, math.sub(n - 1, iota([n]))),
      assign(x, take(x, order)),
      assign(order, take(order, order)),
      assign(x, add(x, take(x, 0))),
    ]);
    expect(await listOf(x)).to.deep.equal(Array.from({ length: n }, (_, i) => 2 * (n - 1) - i));
    expect(await listOf(order)).to.deep.equal(Array.from({ length: n }, (_, i) => i));
  });

  it("feeds a reduction along an axis", async () => {
    const sums = zeros([2, 1]);
    const corners = integers([0, 1, 1, 2]).reshape([2, 2]);
    await on.device.run(reduce(sums, "sum", take(tensor([1, 10, 100]), corners)));
    expect(await listOf(sums)).to.deep.equal([11, 110]);
  });

  it("chases indices through more tensors than a kernel can bind", async () => {
    const tables = Array.from({ length: 11 }, () => integers([1, 2, 0]));
    const out = zeros([3], { dtype: "i32" });
    const chased = tables.reduce((indices, table) => take(table, indices), iota([3]));
    await on.device.run(assign(out, chased));
    expect(await listOf(out)).to.deep.equal([2, 0, 1]);
  });

  it("fuses with the work around it", async () => {
    const [x, y, z, indices] = [tensor([1, 2, 3]), zeros([4]), zeros([4]), integers([2, 0, 0, 1])];
    const capture = on.device.capture([assign(y, mul(2, take(x, indices))), assign(z, add(y, 1))]);
    const before = on.device.stats.dispatches;
    await capture.run();
    // One for the elements, and one for the verdict on the indices.
    expect(on.device.stats.dispatches - before).to.equal(2);
    expect(await listOf(z)).to.deep.equal([7, 3, 3, 5]);
  });

  it("names the first index that is out of range, its place and the length", async () => {
    const picks = new Int32Array(6000).fill(1).fill(-4, 4321, 4322).fill(3, 5000);
    const x = tensor([1, 2, 3], { name: "x" });
    const indices = integers(picks).reshape([6, 1000]);
    const error = await rejection(on.device.run(assign(zeros([6, 1000]), take(x, indices))));
    expect(error.code).to.equal("INDEX_OUT_OF_RANGE");
    expect(error.message).to.equal(
      "math.take: the index -4, at indices[4, 321], is out of range for axis 0 of x, whose length " +
        "is 3. Keep indices from -3 to 2.",
    );
  });

  it("gives the shape of a tensor that has no name", async () => {
    const error = await rejection(on.device.run(assign(zeros([3]), take(zeros([2, 3]), 2))));
    expect(error.message).to.include("axis 0 of f32[2, 3], whose length is 2.");
  });

  it("fails on the extremes of both types, and on any index into nothing", async () => {
    for (const [dtype, index, length] of [
      ["u32", 2 ** 32 - 1, 3],
      ["i32", -(2 ** 31), 3],
      ["i32", 2 ** 31 - 1, 3],
      ["i32", 0, 0],
    ]) {
      const taken = take(zeros([length]), tensor([index, index], { dtype }));
      const error = await rejection(on.device.run(assign(zeros([2]), taken)));
      expect(error.message).to.include(`the index ${index}, at indices[0],`);
    }
  });

  for (const fuse of [true, false]) {
    it(`is excused by where, and not by and, with fuse: ${fuse}`, async () => {
      const [x, indices, out] = [tensor([5, 6]), integers([1, 9, 0]), zeros([3])];
      const [fits, taken] = [lt(indices, 2), take(x, indices)];
      const run = (formula) => on.device.capture(assign(out, formula), { fuse }).run();
      await run(add(where(fits, taken, -1), where(math.not(fits), 0, taken)));
      expect(await listOf(out)).to.deep.equal([12, -1, 10]);
      for (const formula of [
        where(fits, -1, taken),
        add(where(fits, taken, -1), taken),
        cast(math.and(fits, taken), "f32"),
      ]) {
        expect((await rejection(run(formula))).message).to.include("the index 9, at indices[1],");
      }
    });
  }
});

describe("the arguments of math.take and math.iota", () => {
  const x = zeros([2, 3]);
  for (const [call, message] of [
    [() => take(x, tensor([1])), "indices is f32 but must be i32 or u32"],
    [() => take(x, 0.5), "indices is 0.5 but must be a whole number"],
    [() => take(x, 2 ** 31), "that fits i32"],
    [() => take(x, 0, { axis: 2 }), "axis must be from -2 to 1"],
    [() => take(x, 0, { axes: 1 }), "axes"],
    [() => take(add(x, 1), 0), "t must be a tensor"],
    [() => take(zeros([]), 0), "a scalar has no axis"],
    [() => iota(3), "shape"],
    [() => iota([3], 0.5), "axis must be an integer"],
  ]) {
    it(`are refused with "${message}"`, () => expect(call).to.throw(message));
  }
});
