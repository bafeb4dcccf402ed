import { assign, math, reduce, scalar, tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn } from "../../../../test/support/devices.js";
import {
  awkwardView,
  FLOAT_TYPES,
  isComplex,
  plus,
  positionsOf,
  realTypeOf,
  ROUNDOFF,
  seeded,
} from "../../../../test/support/numbers.js";

const extreme = (pick) => (pairs) => pick(...pairs.map(([re]) => re));
const position = (pick) => (pairs) => [pairs.map(([re]) => re).indexOf(extreme(pick)(pairs)), 0];
const REDUCERS = {
  sum: (pairs) => pairs.reduce(plus, [0, 0]),
  mean: (pairs) => REDUCERS.sum(pairs).map((part) => part / pairs.length),
  norm: (pairs) => [Math.hypot(...pairs.flat()), 0],
  min: (pairs) => [extreme(Math.min)(pairs), 0],
  max: (pairs) => [extreme(Math.max)(pairs), 0],
  argmin: position(Math.min),
  argmax: position(Math.max),
};

/** Pairs of a shape and what is left of it. The long ones are split over several workgroups. */
const CASES = [
  [
    [5, 7],
    [5, 1],
  ],
  [
    [5, 7],
    [1, 7],
  ],
  [
    [3, 4, 5],
    [1, 4, 1],
  ],
  [
    [3, 4, 5],
    [3, 1, 5],
  ],
  [
    [2, 3],
    [2, 3],
  ],
  [
    [2, 9001],
    [2, 1],
  ],
  [
    [3001, 3],
    [1, 3],
  ],
  [
    [70, 300],
    [1, 300],
  ],
  [[4, 6], []],
];

function resultTypeOf(reducer, dtype) {
  if (reducer.startsWith("arg")) return "i32";
  return reducer === "norm" ? realTypeOf(dtype) : dtype;
}

async function check(device, random, dtype, reducers, [shape, kept]) {
  const input = awkwardView(random, dtype, shape);
  const slots = positionsOf(zeros(kept).broadcastTo(shape));
  const groups = [];
  for (const [i, slot] of slots.entries()) (groups[slot] ??= []).push(input.values[i]);
  const outs = reducers.map((name) => awkwardView(random, resultTypeOf(name, dtype), kept));
  await device.run(reducers.map((name, i) => reduce(outs[i].view, name, input.view)));
  for (const [i, name] of reducers.entries()) {
    const { length } = groups[0];
    const root = Math.sqrt(length);
    const growth = { sum: dtype === "f16" ? root : length, mean: 1, norm: 4 * root }[name] ?? 0;
    const slack = 8 * ROUNDOFF[dtype] * growth;
    outs[i].mirror.expect(outs[i].view, groups.map(REDUCERS[name]), slack);
    await outs[i].mirror.verify(`${name} of ${dtype} ${shape.join("×")} to ${kept.join("×")}`);
  }
}

describeOn(BOTH, "reduce", (on) => {
  for (const [t, dtype] of ["f32", "f16", "f64", "c64", "c128", "i32", "u32"].entries()) {
    it(`equals plain loops in ${dtype}, along any axes`, async () => {
      const random = seeded(t);
      const reducers = isComplex(dtype) ? ["sum"] : ["sum", "min", "max", "argmin", "argmax"];
      const cases = CASES.filter(
        (_, i) => !on.device.info.software || t === 0 || (i + t) % 4 === 0,
      );
      await Promise.all(cases.map((each) => check(on.device, random, dtype, reducers, each)));
    });
  }

  for (const [t, dtype] of FLOAT_TYPES.entries()) {
    it(`finds means and norms in ${dtype}, along any axes`, async () => {
      const random = seeded(t);
      const cases = CASES.filter((_, i) => !on.device.info.software || (i + t) % 5 === 0);
      const reducers = ["mean", "norm"];
      await Promise.all(cases.map((each) => check(on.device, random, dtype, reducers, each)));
    });
  }

  it("keeps a norm, and an f16 mean, in range on the way", async () => {
    const x = tensor(
      [3, 4, 3, 4].map((n, i) => n * 2 ** (i < 2 ? 100 : -100)),
      { shape: [2, 2] },
    );
    const [norms, mean] = [zeros([2, 1]), scalar(0, { dtype: "f16" })];
    const large = scalar(60_000, { dtype: "f16" }).broadcastTo([100]);
    await on.device.run([reduce(norms, "norm", x), reduce(mean, "mean", large)]);
    expect([...(await norms.read())]).to.deep.equal([5 * 2 ** 100, 5 * 2 ** -100]);
    expect(await mean.item()).to.equal(60_000);
  });

  it("gives each reducer's own result for no elements", async () => {
    const outs = [
      ["sum", "f32"],
      ["min", "f32"],
      ["max", "f32"],
      ["argmax", "i32"],
      ["mean", "f32"],
      ["norm", "f32"],
    ].map(([name, dtype]) => {
      const out = tensor([[7], [7]], { dtype });
      return { out, operation: reduce(out, name, zeros([2, 0])) };
    });
    await on.device.run(outs.map(({ operation }) => operation));
    const results = await Promise.all(outs.map(({ out }) => out.at(1, 0).item()));
    expect(results).to.deep.equal([0, Infinity, -Infinity, -1, NaN, 0]);
  });

  it("passes NaN through min and max", async () => {
    const [x, rows, whole] = [
      tensor([
        [1, NaN, 3],
        [4, 5, 6],
      ]),
      zeros([2, 1]),
      scalar(),
    ];
    await on.device.run([reduce(rows, "max", x), reduce(whole, "min", x)]);
    expect([...(await rows.read()), await whole.item()]).to.deep.equal([NaN, 6, NaN]);
  });

  it("may write into its own input, and feed a broadcast", async () => {
    const [x, y, total] = [
      tensor([
        [1, 2],
        [3, 4],
      ]),
      tensor([
        [1, 3],
        [2, 2],
      ]),
      zeros([2, 1]),
    ];
    await on.device.run([
      reduce(x.slice([1, 2]), "sum", x.T),
      reduce(total, "sum", y),
      assign(y, math.div(y, total)),
    ]);
    expect([...(await x.read()), ...(await y.read())]).to.deep.equal([
      1, 2, 3, 7, 0.25, 0.75, 0.5, 0.5,
    ]);
  });

  it("searches plain numbers as f32, whatever the position's type", async () => {
    const position = scalar(0, { dtype: "i32" });
    await on.device.run(reduce(position, "argmax", math.where(tensor([0, 1]), 0.5, 0.25)));
    expect(await position.item()).to.equal(1);
  });

  it("sums f16 in f32", async () => {
    const total = scalar(0, { dtype: "f16" });
    await on.device.run(reduce(total, "sum", scalar(1, { dtype: "f16" }).broadcastTo([8192])));
    expect(await total.item()).to.equal(8192);
  });
});

describe("reduce refuses", () => {
  const x = zeros([3, 3]);
  const cases = {
    "reduce: out is [3] but the expression is 3×3": () => reduce(zeros([3]), "sum", x),
    'reducer must be one of "sum"': () => reduce(scalar(), "median", x),
    "the mean of i32 is no integer": () => reduce(scalar(), "mean", math.lt(x, 0)),
    "out is c64 but the result is f32": () =>
      reduce(scalar({ re: 0, im: 0 }), "norm", zeros([2], { dtype: "c64" })),
    "out is f32 but the result is i32": () => reduce(scalar(), "argmax", x),
    "one result has 4294967296 elements to reduce": () =>
      reduce(scalar(), "sum", math.mul(zeros([2 ** 16, 1]), zeros([2 ** 16]))),
    "complex numbers have no order": () =>
      reduce(scalar({ re: 0, im: 0 }), "max", zeros([2], { dtype: "c64" })),
  };
  for (const [message, call] of Object.entries(cases))
    it(message, () => expect(call).to.throw(message));
});
