import { assign, math, repeat, scalar, scatter, tensor, when, zeros } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn, GPU, rejection } from "../../../../test/support/devices.js";
import {
  awkwardView,
  FLOAT_TYPES,
  plus,
  positionsOf,
  ROUNDOFF,
  seeded,
} from "../../../../test/support/numbers.js";
import { orderingOf } from "../../src/kernels/scatter/ordering.js";
import { operation } from "../../src/operation/operation.js";
import { viewOf } from "../../src/tensor/tensor.js";

const COMBINE = {
  assign: (_, value) => value,
  add: plus,
  min: ([a], [b]) => [Math.min(a, b), 0],
  max: ([a], [b]) => [Math.max(a, b), 0],
};
const ADD = { combine: "add" };
const EFFORT = Number(process.env.FLOW_EFFORT ?? 1);
const integers = (data) => tensor(data, { dtype: "i32" });
const product = (lengths) => lengths.reduce((a, b) => a * b, 1);
const listOf = async (t) => [...(await t.read())];

/** A type, a way to combine, the shape of out, the axis, and the shapes of indices and values. */
const CASES = [
  ...[...FLOAT_TYPES, "i32"].map((dtype) => [dtype, "add", [2, 5, 3], 1, [4, 10], [2, 4, 10, 3]]),
  ["u32", "assign", [2, 5, 3], 1, [4, 10], [2, 4, 10, 3]],
  ["f32", "min", [40], 0, [50], [50]],
  ["i32", "max", [40], 0, [50], [50]],
  ["f32", "add", [3, 50], -1, [20], [3, 1]],
  ["c64", "add", [9, 2], 0, [20], [20, 1]],
  ["f32", "add", [2, 4, 2], 0, [2, 3], [3, 1, 2]],
  ["f32", "add", [4], 0, [30], []],
  ["f32", "add", [4, 3], 0, [], [3]],
  ["f32", "add", [1], 0, [3], [3]],
  ["f32", "add", [4], 0, [0], [0]],
];

/** The row-major position in `shape` of each element of `full`, to which it broadcasts. */
function broadcastPositions(shape, full) {
  const lengths = [...Array(full.length - shape.length).fill(1), ...shape];
  const strides = lengths.map((n, axis) => (n === 1 ? 0 : product(lengths.slice(axis + 1))));
  return positionsOf({ shape: full, strides, offset: 0 });
}

/** Indices in streaks of every length, so that they end at and between the edges of threads' chunks. */
function streaks(random, count, places) {
  const picks = [];
  while (picks.length < count) {
    const length = random.pick([1, 1, 2, 15, 16, 17, 32, 130, 1100]);
    picks.push(...Array(length).fill(random.integer(0, places - 1)));
  }
  return picks.slice(0, count);
}

describeOn(BOTH, "scatter", (on) => {
  for (const [seed, [dtype, combine, shape, axis, indexShape, valueShape]] of CASES.entries()) {
    it(`does ${combine} of [${valueShape}] at [${indexShape}] along axis ${axis} of ${dtype}[${shape}]`, async () => {
      const random = seeded(seed);
      const along = (axis + shape.length) % shape.length;
      const [length, inner] = [shape[along], product(shape.slice(along + 1))];
      const count = product(indexShape);
      const picks = Array.from({ length: count }, () => random.integer(-length, length - 1));
      const [out, source] = [shape, valueShape].map((each) => awkwardView(random, dtype, each));
      const wanted = [...out.values];
      const full = shape.toSpliced(along, 1, ...indexShape);
      for (const [i, position] of broadcastPositions(valueShape, full).entries()) {
        const [outer, entry] = [Math.floor(i / inner / count), Math.floor(i / inner) % count];
        const place = (outer * length + ((picks[entry] + length) % length)) * inner + (i % inner);
        wanted[place] = COMBINE[combine](wanted[place], source.values[position]);
      }
      const indices = integers(picks).reshape(indexShape);
      await on.device.run(scatter(out.view, indices, source.view, { axis, combine }));
      out.mirror.expect(out.view, wanted, combine === "add" ? count * ROUNDOFF[dtype] : 0);
      await out.mirror.verify("scatter");
    });
  }

  for (const [dtype, combine] of [
    ["i32", "add"],
    ["u32", "assign"],
  ]) {
    it(`does ${combine} as a loop does, while the indices stay, change in one place, or all change`, async () => {
      const random = seeded(5);
      const [count, places] = [5003, 70_000];
      const [indices, values] = [zeros([count], { dtype: "i32" }), zeros([count], { dtype })];
      const [out, wanted] = [zeros([places], { dtype }), new Int32Array(places)];
      const capture = on.device.capture(scatter(out, indices, values, { combine }));
      const changes = [
        (picks) => picks,
        (picks) => picks.with(count - 1, 7),
        () => streaks(random, count, places),
        (picks) => picks,
        (picks) => picks.with(0, places - 1),
        (picks) => picks.map(() => random.integer(0, places - 1)),
        (picks) => picks.map(() => random.integer(0, 300)),
      ];
      let picks = Array(count).fill(0);
      for (const change of Array(EFFORT).fill(changes).flat()) {
        picks = change(picks);
        const numbers = picks.map(() => random.integer(0, 1000));
        await Promise.all([indices.write(picks), values.write(numbers), capture.run()]);
        for (const [i, place] of picks.entries())
          wanted[place] = (combine === "add" ? wanted[place] : 0) + numbers[i];
        const actual = await out.read();
        expect(wanted.findIndex((value, i) => value !== actual[i])).to.equal(-1);
      }
    });
  }

  for (const [dtype, combine] of [
    ["f32", "add"],
    ["i32", "min"],
    ["f64", "max"],
  ] as const) {
    it(`does ${combine} of more ${dtype} than a cache holds, on hardware or with FLOW_EFFORT`, async function () {
      if (on.device.info.software && EFFORT === 1) this.skip();
      const [random, count, places] = [seeded(6), 2 ** 22 + 5003, 1001];
      const picks = new Int32Array(count).map(() => random.integer(1, places - 1));
      const numbers = picks.map((_, i) => random.integer(-99, 99) * (i < count - 5003 ? 1 : 2));
      const [out, wanted] = [tensor(Array(places).fill(7), { dtype }), Array(places).fill(7)];
      await on.device.run(scatter(out, tensor(picks), tensor(numbers, { dtype }), { combine }));
      const merged = { add: (a, b) => a + b, min: Math.min, max: Math.max }[combine];
      for (let i = 0; i < count; i++) wanted[picks[i]] = merged(wanted[picks[i]], numbers[i]);
      expect(await listOf(out)).to.deep.equal(wanted);
    });
  }

  it("keeps a long sum into one place accurate, and gives the same bits every time", async () => {
    const [count, out] = [40_000, zeros([2])];
    const operations = [assign(out, 0), scatter(out, zeros([count], { dtype: "i32" }), 0.1, ADD)];
    const [capture, sums] = [on.device.capture(operations), []];
    for (let run = 0; run < 2; run++) sums.push(await capture.run().then(() => listOf(out)));
    expect(sums[1]).to.deep.equal(sums[0]);
    expect(sums[0][0]).to.be.closeTo(4000, 4000 * 16 * ROUNDOFF.f32);
  });

  it("rounds an f16 sum once", async () => {
    const out = tensor([2048, 0], { dtype: "f16" });
    const values = tensor(Array(34).fill(1), { dtype: "f16" });
    await on.device.run(scatter(out, zeros([34], { dtype: "i32" }), values, ADD));
    expect(await listOf(out)).to.deep.equal([2082, 0]);
  });

  it("keeps NaN, infinity and −0 to their own places", async () => {
    const [indices, values] = [integers([0, 1, 1, 2, 0]), tensor([NaN, Infinity, 1, -0, 1])];
    const [sums, least] = [tensor([0, 0, -0, -0]), tensor([0, 5, 5, NaN])];
    await on.device.run([
      scatter(sums, indices, values, ADD),
      scatter(least, indices, values, { combine: "min" }),
    ]);
    expect(await listOf(sums)).to.deep.equal([NaN, Infinity, -0, -0]);
    expect(await listOf(least)).to.deep.equal([NaN, 1, -0, NaN]);
  });

  it("reads the old indices and values where they share its output", async () => {
    const x = integers([2, 0, 1]);
    await on.device.run(scatter(x, x, x, ADD));
    expect(await listOf(x)).to.deep.equal([2, 1, 3]);
  });

  it("follows a formula of indices through the passes of a loop, and obeys a condition", async () => {
    const [out, pass] = [zeros([5]), scalar(0, { dtype: "i32" })];
    const indices = math.add(math.iota([2]), math.div(pass, 2));
    const body = [
      when(math.lt(pass, 5), scatter(out, indices, tensor([1, 10]), ADD)),
      assign(pass, math.add(pass, 1)),
    ];
    await on.device.run(repeat(body, { times: 20 }));
    expect(await listOf(out)).to.deep.equal([2, 22, 21, 10, 0]);
  });

  it("fails on an index out of range, and works again once that is mended", async () => {
    const [out, indices] = [zeros([3], { name: "out" }), integers([0, 3, -4])];
    const capture = on.device.capture([assign(out, 0), scatter(out, indices, 1, ADD)]);
    const error = await rejection(capture.run());
    expect(error.code).to.equal("INDEX_OUT_OF_RANGE");
    expect(error.message).to.include("scatter: the index 3, at indices[1], is out of range");
    expect((await rejection(out.read())).code).to.equal("SPOILED");
    await Promise.all([indices.write([0, 2, 2]), capture.run()]);
    expect(await listOf(out)).to.deep.equal([1, 0, 2]);
    const intoNothing = await rejection(on.device.run(scatter(zeros([0]), indices, 1)));
    expect(intoNothing.message).to.include("No index fits it.");
  });
});

describeOn(GPU, "the order of a scatter's indices", (on) => {
  it("is found again only when an index has changed", async () => {
    const [keys, seen] = [integers([2, 0, 1]), zeros([2], { dtype: "u32" })];
    // It leaves a mark on the order, which only another sort would wipe off.
    function gpu([source, target], context) {
      const { positions } = orderingOf(
        context,
        source.storage,
        { count: 1, size: 8, places: 3 },
        8,
      );
      context.kernel((builder) => {
        const order = builder.output("order", positions, "u32");
        const body = `${builder.output("seen", target.storage, "u32")}[0] = ${order}[0]; ${order}[0] = 99u;`;
        return { workgroupSize: 1, groups: 1, body };
      });
    }
    const operands = [
      { view: viewOf(keys), access: "read" },
      { view: viewOf(seen), access: "update" },
    ];
    const probe = operation("probe", (into) => into.routine({ kind: "probe", operands, gpu }));
    const [capture, firsts] = [on.device.capture(probe), []];
    for (const last of [1, 1, 1, 2, 2]) {
      await Promise.all([keys.write([2, 0, last]), capture.run()]);
      firsts.push((await seen.read())[0]);
    }
    expect(firsts).to.deep.equal([1, 99, 99, 1, 99]);
  });
});

describe("the arguments of scatter", () => {
  const [out, indices] = [zeros([4, 3]), integers([0, 1])];
  for (const [call, message] of [
    [() => scatter(out, indices, zeros([2])), "values is [2] and does not broadcast to 2×3"],
    [() => scatter(out, indices, integers([1])), "out is f32 but the expression is i32"],
    [() => scatter(out, indices), "values must be a tensor"],
    [() => scatter(out, zeros([2]), 1), "indices is f32 but must be i32 or u32"],
    [() => scatter(out, indices, 1, { combine: "sum" }), 'combine must be one of "assign", "add"'],
    [() => scatter(out, indices, 1, { axis: -3 }), "axis must be from -2 to 1"],
    [() => scatter(zeros([2], { dtype: "c64" }), 0, 1, { combine: "max" }), "have no order"],
    [() => scatter(zeros([1]).view({ shape: [2], strides: [0] }), 0, 1), "overlaps itself"],
  ]) {
    it(`are refused with "${message}"`, () => expect(call).to.throw(message));
  }
});
