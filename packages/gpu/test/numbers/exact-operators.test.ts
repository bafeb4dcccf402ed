// The operators that never round: signs, order and choice in every type, and integer arithmetic.

import { expect } from "chai";
import { assertEach, assertOperator, operandPairs } from "./cases.js";
import { apply, arrayOf, describeOnAdapter, map } from "./shader.js";

const everyType = {
  neg: (a) => -a,
  abs: Math.abs,
  min: Math.min,
  max: Math.max,
  lt: (a, b) => Number(a < b),
  le: (a, b) => Number(a <= b),
  eq: (a, b) => Number(a === b),
};

const integersOnly = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: Math.imul,
  div: (a, b) => (b === 0 ? a : a / b),
  bitAnd: (a, b) => Number(BigInt(a) & BigInt(b)),
  bitOr: (a, b) => Number(BigInt(a) | BigInt(b)),
  bitXor: (a, b) => Number(BigInt(a) ^ BigInt(b)),
  shiftLeft: (a, b) => a * 2 ** (b & 31),
  shiftRight: (a, b) => Math.floor(a / 2 ** (b & 31)),
};

const wrap = { f32: (x) => x, f64: (x) => x, i32: (x) => x | 0, u32: (x) => x >>> 0 };
const wordsIn = (array) => new Uint32Array(array.buffer);

describeOnAdapter("exact operators in WGSL", () => {
  for (const type of Object.keys(arrayOf)) {
    const pairs = operandPairs(type, 10_000, 1);
    const operators = type.startsWith("f") ? everyType : { ...everyType, ...integersOnly };

    for (const [operator, reference] of Object.entries(operators)) {
      it(`${type} ${operator}`, async () => {
        const operands = pairs.slice(-reference.length);
        await assertOperator(operator, operands, (...values) => wrap[type](reference(...values)));
      });
    }

    it(`${type} where keeps every bit`, async () => {
      const conditions = Int32Array.from(pairs[0], (_, at) => [0, 1, -5][at % 3]);
      const chosen = wordsIn(await apply("where", [conditions, ...pairs]));
      const width = chosen.length / conditions.length;
      const holds = chosen.map((_, at) => conditions[Math.floor(at / width)]);
      assertEach("where", [holds, ...pairs.map(wordsIn)], chosen, (c, a, b) => (c ? a : b));
    });
  }

  it("changes only the sign bit in f32 neg and abs", async () => {
    const [, x] = operandPairs("f32", 10_000, 2);
    const [negated, sizes] = [await apply("neg", [x]), await apply("abs", [x])];
    assertEach("neg", [wordsIn(x)], wordsIn(negated), (bits) => (bits ^ 0x80000000) >>> 0);
    assertEach("abs", [wordsIn(x)], wordsIn(sizes), (bits) => bits & 0x7fffffff);
  });

  it("tells NaN and infinity, also in a value that was just computed", async () => {
    const a = Float32Array.of(1, NaN, Infinity, 3e38);
    const classes = "i32(flow_is_nan(a * a)) + 2 * i32(flow_is_finite(a * a))";
    expect([...(await map(classes, "i32", { a }))]).to.deep.equal([2, 1, 0, 0]);
    expect([...(await map("flow_f32_eq(a, a)", "i32", { a }))]).to.deep.equal([1, 0, 1, 1]);
  });
});
