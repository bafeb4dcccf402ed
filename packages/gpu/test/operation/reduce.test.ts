import { assign, math, reduce, scalar, tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn } from "../../../../test/support/devices.js";
import {
  awkwardView,
  isComplex,
  plus,
  positionsOf,
  ROUNDOFF,
  seeded,
} from "../../../../test/support/numbers.js";

const extreme = (pick) => (pairs) => pick(...pairs.map(([re]) => re));
const position = (pick) => (pairs) => [pairs.map(([re]) => re).indexOf(extreme(pick)(pairs)), 0];
const REDUCERS = {
  sum: (pairs) => pairs.reduce(plus, [0, 0]),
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

async function check(device, random, dtype, reducers, [shape, kept]) {
  const input = awkwardView(random, dtype, shape);
  const slots = positionsOf(zeros(kept).broadcastTo(shape));
  const groups = [];
  for (const [i, slot] of slots.entries()) (groups[slot] ??= []).push(input.values[i]);
  const outs = reducers.map((name) =>
    awkwardView(random, name.startsWith("arg") ? "i32" : dtype, kept),
  );
  await device.run(reducers.map((name, i) => reduce(outs[i].view, name, input.view)));
  for (const [i, name] of reducers.entries()) {
    const { length } = groups[0];
    const slack =
      name === "sum" ? 8 * ROUNDOFF[dtype] * (dtype === "f16" ? Math.sqrt(length) : length) : 0;
    outs[i].mirror.expect(outs[i].view, groups.map(REDUCERS[name]), slack);
    await outs[i].mirror.verify(`${name} of ${dtype} ${shape.join("×")} to ${kept.join("×")}`);
  }
}

describeOn(BOTH, "reduce", (on) => {
  for (const [t, dtype] of ["f32", "f16", "f64", "c64", "c128", "i32", "u32"].entries()) {
    it(`equals plain loops in ${dtype}, along any axes`, async () => {
      const random = seeded(t);
      const reducers = isComplex(dtype) ? ["sum"] : Object.keys(REDUCERS);
      const cases = CASES.filter(
        (_, i) => !on.device.info.software || t === 0 || (i + t) % 4 === 0,
      );
      await Promise.all(cases.map((each) => check(on.device, random, dtype, reducers, each)));
    });
  }

  it("gives each reducer's own result for no elements", async () => {
    const outs = [
      ["sum", "f32"],
      ["min", "f32"],
      ["max", "f32"],
      ["argmax", "i32"],
    ].map(([name, dtype]) => {
      const out = tensor([[7], [7]], { dtype });
      return { out, operation: reduce(out, name, zeros([2, 0])) };
    });
    await on.device.run(outs.map(({ operation }) => operation));
    const results = await Promise.all(outs.map(({ out }) => out.at(1, 0).item()));
    expect(results).to.deep.equal([0, Infinity, -Infinity, -1]);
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
    'reducer must be one of "sum"': () => reduce(scalar(), "mean", x),
    "out is f32 but the result is i32": () => reduce(scalar(), "argmax", x),
    "one result has 4294967296 elements to reduce": () =>
      reduce(scalar(), "sum", math.mul(zeros([2 ** 16, 1]), zeros([2 ** 16]))),
    "complex numbers have no order": () =>
      reduce(scalar({ re: 0, im: 0 }), "max", zeros([2], { dtype: "c64" })),
  };
  for (const [message, call] of Object.entries(cases))
    it(message, () => expect(call).to.throw(message));
});
