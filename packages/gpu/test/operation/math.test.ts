import { assign, math, scalar, tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, CUDA, describeOn, PLAIN_GPU } from "../../../../test/support/devices.js";
import { ROUNDOFF, roundTo } from "../../../../test/support/numbers.js";

const FLOATS = [0, 1, -1, 2.5, -7.25, 100, 0.375, Infinity, -Infinity, NaN];
const flag = (holds) => (holds ? 1 : 0);

const nested = (start, depth, wrap) => Array.from({ length: depth }).reduce(wrap, start);

const EXACT = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  div: (a, b) => a / b,
  min: (a, b) => Math.min(a, b),
  max: (a, b) => Math.max(a, b),
  neg: (a) => -a,
  abs: (a) => Math.abs(a),
  sqrt: (a) => Math.sqrt(a),
  floor: (a) => Math.floor(a),
  ceil: (a) => Math.ceil(a),
  sign: (a) => Math.sign(a),
  conj: (a) => a,
  re: (a) => a,
  im: (_a) => 0,
};
const TRANSCENDENTAL = {
  pow: (a, b) => a ** b,
  ...Object.fromEntries(["exp", "log", "tanh", "sin", "cos"].map((name) => [name, Math[name]])),
};
const LOGICAL = {
  lt: (a, b) => flag(a < b),
  le: (a, b) => flag(a <= b),
  gt: (a, b) => flag(a > b),
  ge: (a, b) => flag(a >= b),
  eq: (a, b) => flag(a === b),
  ne: (a, b) => flag(a !== b),
  isNaN: (a) => flag(Number.isNaN(a)),
  and: (a, b) => flag(a !== 0 && b !== 0),
  or: (a, b) => flag(a !== 0 || b !== 0),
  not: (a) => flag(a === 0),
};

/** Applies each function to every pair of `values`, by broadcasting a column against a row. */
async function checkTable(device, dtype, values, functions, { gives = dtype, ulps = 0 } = {}) {
  const row = tensor(values, { dtype });
  const operands = [row.reshape([-1, 1]), row];
  const outs = Object.keys(functions).map(() =>
    zeros([values.length, values.length], { dtype: gives }),
  );
  const entries = Object.entries(functions);
  await device.run(
    entries.map(([name, f], i) => assign(outs[i], math[name](...operands.slice(0, f.length)))),
  );
  for (const [i, [name, f]] of entries.entries()) {
    for (const [at, actual] of (await outs[i].read()).entries()) {
      const [a, b] = [values[Math.floor(at / values.length)], values[at % values.length]];
      const wanted = roundTo(gives, f(a, b));
      const slack = 2 * ulps * ROUNDOFF[gives] * Math.abs(wanted) + (ulps && 2e-38);
      const agrees = Number.isFinite(wanted)
        ? Math.abs(actual - wanted) <= slack
        : Object.is(actual, wanted);
      expect(agrees, `${name}(${a}, ${b}) is ${actual}, not ${wanted}`).to.equal(true);
    }
  }
}

describeOn(BOTH, "math", (on) => {
  async function evaluate(expression, shape, dtype) {
    const out = zeros(shape, { dtype });
    await on.device.run(assign(out, expression));
    return [...(await out.read())];
  }

  for (const dtype of ["f16", "f32", "f64"]) {
    it(`follows IEEE in ${dtype}, for NaN and infinity too`, async () => {
      await Promise.all([
        checkTable(on.device, dtype, FLOATS, EXACT, { ulps: dtype === "f64" ? 0 : 1 }),
        checkTable(on.device, dtype, FLOATS, LOGICAL, { gives: "i32" }),
        dtype !== "f64" && checkTable(on.device, dtype, FLOATS, TRANSCENDENTAL, { ulps: 3 }),
      ]);
    });
  }

  for (const [dtype, values] of [
    ["i32", [0, 1, -1, 7, -2147483648, 2147483647]],
    ["u32", [0, 1, 7, 2 ** 31, 2 ** 32 - 1]],
  ]) {
    it(`wraps in ${String(dtype)}, where x / 0 is x`, async () => {
      const { sqrt: _, ...shared } = EXACT;
      const own = {
        mul: (a, b) => Math.imul(a, b),
        div: (a, b) => (b === 0 ? a : Math.trunc(a / b)),
        mod: (a, b) => (b === 0 ? 0 : a - b * Math.floor(a / b)),
        round: (a) => a,
        bitAnd: (a, b) => a & b,
        bitOr: (a, b) => a | b,
        bitXor: (a, b) => a ^ b,
        shiftLeft: (a, b) => a << b,
        shiftRight: (a, b) => Math.floor(a / 2 ** (b & 31)),
      };
      await checkTable(on.device, dtype, values, { ...shared, ...own });
      await checkTable(on.device, dtype, values, LOGICAL, { gives: "i32" });
    });
  }

  it("lets real tensors scale complex ones, and numbers join either", async () => {
    const [z, x] = [tensor([{ re: 1, im: 2 }]), tensor([2])];
    expect(await evaluate(math.add(math.mul(x, z), 1), [1], "c64")).to.deep.equal([3, 4]);
    expect(await evaluate(math.mul(x, { re: 0, im: 1 }), [1], "c64")).to.deep.equal([0, 2]);
    expect(await evaluate(5, [1], "c128")).to.deep.equal([5, 0]);
    expect(await evaluate(math.eq(z, { re: 1, im: 3 }), [1], "i32")).to.deep.equal([0]);
    const odd = tensor([1, 2, 1, NaN, NaN, 2, 0, 2], { dtype: "c64" });
    expect(await evaluate(math.ne(odd, z), [4], "i32")).to.deep.equal([0, 1, 1, 1]);
    expect(await evaluate(math.isNaN(odd), [4], "i32")).to.deep.equal([0, 1, 1, 0]);
  });

  it("gives numbers the precision of the tensors beside them", async () => {
    const one = tensor([1], { dtype: "f64" });
    expect(await evaluate(math.mul(math.div(1, 3), one), [1], "f64")).to.deep.equal([1 / 3]);
    expect(await evaluate(math.where(tensor([1, 0, NaN]), 0.1, 0.2), [3], "f64")).to.deep.equal([
      0.1, 0.2, 0.1,
    ]);
  });

  it("rounds a number to f16 once", async () => {
    const pastTheTie = 1 + 2 ** -11 + 2 ** -30;
    for (const formula of [pastTheTie, math.cast(pastTheTie, "f16")]) {
      expect(await evaluate(formula, [1], "f16")).to.deep.equal([1 + 2 ** -10]);
    }
  });

  it("truncates and saturates in casts to integers", async () => {
    for (const dtype of ["f32", "f64"]) {
      const x = tensor([2.9, -2.9, 5e9, -5e9, NaN], { dtype });
      expect(await evaluate(math.cast(x, "i32"), [5], "i32")).to.deep.equal([
        2,
        -2,
        2 ** 31 - 1,
        -(2 ** 31),
        0,
      ]);
      expect(await evaluate(math.cast(x, "u32"), [5], "u32")).to.deep.equal([
        2,
        0,
        2 ** 32 - 1,
        0,
        0,
      ]);
    }
    expect(await evaluate(math.cast(tensor(Int32Array.of(-1)), "u32"), [1], "u32")).to.deep.equal([
      2 ** 32 - 1,
    ]);
    expect(await evaluate(math.cast(tensor([1.5]), "c128"), [1], "c128")).to.deep.equal([1.5, 0]);
  });

  it("rounds each fused result to its tensor's type", async () => {
    const [x, large, sum, back] = [tensor([1, 3]), tensor([1e9, 1e9]), zeros([2]), zeros([2])];
    const [half, wide] = [zeros([2], { dtype: "f16" }), zeros([2])];
    const [infinite, difference] = [tensor([Infinity, NaN]), zeros([2])];
    await on.device.run([
      assign(sum, math.add(x, large)),
      assign(back, math.sub(sum, large)),
      assign(half, math.add(math.cast(x, "f16"), 2048)),
      assign(wide, math.cast(half, "f32")),
      assign(difference, math.sub(infinite, infinite)),
    ]);
    expect([
      ...(await back.read()),
      ...(await wide.read()),
      ...(await difference.read()),
    ]).to.deep.equal([0, 0, 2048, 2052, NaN, NaN]);
  });

  it("gives NaN for a computed infinity minus itself", async () => {
    const x = tensor([Infinity, NaN, 0.1]);
    const [sum, square] = [math.add(x, 1), math.mul(x, x)];
    const pairs = [
      [sum, sum],
      [square, square],
      [math.abs(x), math.abs(math.abs(x))],
      [math.mul(x, sum), math.mul(sum, x)],
    ];
    const out = zeros([pairs.length, 3]);
    await on.device.run(pairs.map(([a, b], i) => assign(out.at(i), math.sub(a, b))));
    expect([...(await out.read())]).to.deep.equal(pairs.flatMap(() => [NaN, NaN, 0]));
  });

  it("computes a shared branch once, however often it is used", async () => {
    const doubled = (start) => nested(start, 60, (value) => math.add(value, value));
    expect(await evaluate(doubled(tensor([1, 3])), [2], "f32")).to.deep.equal([
      2 ** 60,
      3 * 2 ** 60,
    ]);
    expect(await evaluate(doubled(1), [1], "f32")).to.deep.equal([2 ** 60]);
  });
});

describeOn(
  [...BOTH, ...PLAIN_GPU],
  "an expression with more tensors than a kernel can bind",
  (on) => {
    it("is split", async () => {
      const terms = Array.from({ length: 60 }, (_, i) => tensor([i, 1, -i, 2], { dtype: "c64" }));
      const out = zeros([2], { dtype: "c64" });
      await on.device.run(assign(out, math.add(...terms)));
      expect([...(await out.read())]).to.deep.equal([1770, 60, -1770, 120]);
    });
  },
);

describeOn(["host", ...PLAIN_GPU, ...CUDA], "a formula too long for one kernel", (on) => {
  it("is split, over elements and over scalars", async () => {
    const [i, start] = [scalar({ re: 0, im: 1 }), { re: 1, im: 2 }];
    const [z, alone] = [tensor([start, { re: 3, im: 4 }]), scalar(start)];
    const turned = (x) =>
      assign(
        x,
        nested(x, 201, (value) => math.mul(value, i)),
      );
    const before = on.device.stats.dispatches;
    await on.device.run([turned(z), turned(alone)]);
    expect(on.device.stats.dispatches - before).to.be.within(4, 8);
    expect([...(await z.read()), ...(await alone.read())]).to.deep.equal([-2, 1, -4, 3, -2, 1]);
  });
});

describeOn(["host"], "a formula at the limit of depth", (on) => {
  it("keeps what its ends share, and fits the stack", async () => {
    const z = tensor([3, 4, 0, -2], { dtype: "c128" });
    const twice = math.add(z, z);
    await on.device.run(
      assign(
        z,
        math.add(
          twice,
          nested(twice, 498, (v) => math.div(1, v)),
        ),
      ),
    );
    for (const [i, value] of (await z.read()).entries()) {
      expect(value).to.be.closeTo([12, 16, 0, -8][i], 1e-10);
    }
  });
});

describe("math and assign refuse", () => {
  const of = (dtype) => zeros([2], { dtype });
  const cases = {
    "math.add: f32 and f64 do not mix": () => math.add(of("f32"), of("f64")),
    "math.add: f32 and c64 do not mix": () => math.add(of("f32"), of("c64")),
    "math.mul: f64 and c64 do not mix": () => math.mul(of("f64"), of("c64")),
    "the number 0.5 goes with i32 tensors": () => math.mul(0.5, of("i32")),
    "math.exp takes f16, f32, f64, c64, c128, but got i32": () => math.exp(of("i32")),
    "math.log1p takes f16, f32, f64, but got c64": () => math.log1p(of("c64")),
    "math.bitAnd takes i32, u32, but got f32": () => math.bitAnd(of("f32"), 1),
    "math.lt takes f16, f32, f64, i32, u32, but got c64": () => math.lt(of("c64"), 1),
    "math.sub: argument 2 must be a tensor": () => math.sub(of("f32")),
    "math.max: the number of arguments must be 2": () => math.max(1, 2, 3),
    "the shapes [2] and [3] do not broadcast": () => math.add(of("f32"), zeros([3])),
    "c64 to f32 would drop the imaginary part": () => math.cast(of("c64"), "f32"),
    "functions deep, and the limit is 500": () => math.add(...Array(20_000).fill(of("f32"))),
    "this formula is 501 functions deep": () => nested(1, 20_000, (value) => math.neg(value)),
    "math.cast: dtype must be one of": () => math.cast(1, "float32"),
    "assign: out is f32 but the expression is i32": () => assign(of("f32"), math.lt(of("f32"), 1)),
    "assign: the expression is [2] and does not broadcast to out": () =>
      assign(scalar(), of("f32")),
    "assign: out overlaps itself": () =>
      assign(zeros([3]).view({ shape: [2, 2], strides: [1, 1], offset: 0 }), 1),
  };
  for (const [message, call] of Object.entries(cases))
    it(message, () => expect(call).to.throw(message));
});
