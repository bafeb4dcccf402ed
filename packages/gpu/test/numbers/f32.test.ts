import { applyOperator } from "../../src/backends/webgpu/numbers/index.js";
import { assertEach, assertOperator, flush, operandPairs, seeded, withinUlps } from "./cases.js";
import { describeOnAdapter, map } from "./shader.js";

const count = 30_000;
const [a, b] = operandPairs("f32", count, 1).map((operand) => operand.map(flush));

function sample(seed, draw) {
  const random = seeded(seed);
  return Float32Array.from({ length: count }, () => draw(random));
}

function joined(...arrays) {
  return Float32Array.from(arrays.flatMap((array) => [...array]));
}

describeOnAdapter("f32 in WGSL", () => {
  const rounded = { add: (x, y) => x + y, sub: (x, y) => x - y, mul: (x, y) => x * y };
  for (const [operator, reference] of Object.entries({ ...rounded, floor: Math.floor })) {
    it(`${operator} is correctly rounded`, async () => {
      await assertOperator(operator, [a, b].slice(-reference.length), reference, withinUlps(0.5));
    });
  }

  it("keeps x - x and x / x NaN where they should be", async () => {
    for (const [operator, reference] of Object.entries({ sub: (x) => x - x, div: (x) => x / x })) {
      const results = await map(applyOperator(operator, "f32", ["a", "a"]), "f32", { a });
      assertEach(operator, [a], results, reference);
    }
  });

  it("divides and takes roots over the whole range", async () => {
    // A device that keeps subnormals rounds such a quotient twice, the first time to at most a quarter.
    const accepts = (actual, exact) =>
      withinUlps(Math.abs(exact) < 2 ** -126 ? 0.751 : 0.501)(actual, exact);
    await assertOperator("div", [a, b], (x, y) => x / y, accepts);
    await assertOperator("sqrt", [b], Math.sqrt, accepts);
  });

  it("gives exact quotients and roots exactly", async () => {
    const short = (random) => random.between(1, 4095) * 2 ** random.between(-63, 52);
    const [x, y] = [sample(2, short), sample(3, short)];
    await assertOperator("div", [x.map((value, at) => value * y[at]), y], (p, q) => p / q);
    await assertOperator("sqrt", [x.map((value) => value * value)], Math.sqrt);
  });

  const nearOne = (random) => 1 + random.uniform(-1, 1) * 2 ** -random.between(1, 22);
  const angle = (random) =>
    random.pick([random.uniform(-7, 7), (random.between(1, 1e6) * Math.PI) / 2]);
  const functions = {
    exp: { ulps: 1, draw: (random) => random.uniform(-90, 90) },
    log: { ulps: 1.5, draw: nearOne },
    tanh: { ulps: 2.5, draw: (random) => random.uniform(-3, 3) ** 3 / 2 },
    sin: { ulps: 2, draw: angle },
    cos: { ulps: 2, draw: angle },
  };
  for (const [name, { ulps, draw }] of Object.entries(functions)) {
    it(`${name} is within ${ulps} ulp, and right at zeros, infinities and NaN`, async () => {
      await assertOperator(name, [joined(b, sample(4, draw))], Math[name], withinUlps(ulps));
    });
  }

  it("reduces the angles that lie closest to a multiple of pi / 2", async () => {
    const closest = Float32Array.of(16367173 * 2 ** 72, 16367173 * 2 ** 73, 252.89820861816406);
    await assertOperator("sin", [closest], Math.sin, withinUlps(2));
    await assertOperator("cos", [closest], Math.cos, withinUlps(2));
  });

  it("pow is within 1 ulp of JavaScript's **, special cases included", async () => {
    const bases = sample(5, (random) => random.pick([nearOne(random), random.uniform(0, 30)]));
    const logarithms = sample(6, (random) => random.uniform(-90, 90));
    const exponents = logarithms.map((logarithm, at) => logarithm / Math.log(bases[at]));
    const negated = bases.map((base) => -base);
    const operands = [joined(a, bases, negated), joined(b, exponents, exponents.map(Math.round))];
    await assertOperator("pow", operands, (x, y) => x ** y, withinUlps(1));
  });

  it("takes a subnormal operand either for itself or for zero", async () => {
    const tiny = Float32Array.of(1e-45, -1e-45, 1e-40, -1e-40, 1e-38, -1e-38);
    const threes = tiny.map(() => 3);
    const binary = Object.entries({ div: (x, y) => x / y, pow: (x, y) => x ** y });
    const cases = [
      ...["sqrt", "floor", ...Object.keys(functions)].map((name) => [name, Math[name], [tiny]]),
      ...binary.map((entry) => [...entry, [tiny, threes]]),
      ...binary.map((entry) => [...entry, [threes, tiny]]),
    ];
    for (const [name, reference, operands] of cases) {
      const both = (...values) => [reference(...values), reference(...values.map(flush))];
      const either = (actual, choices) => choices.some((exact) => withinUlps(2.5)(actual, exact));
      await assertOperator(name, operands, both, either);
    }
  });

  it("gives exact powers exactly", async () => {
    const pairs = [];
    for (let base = -300; base <= 300; base++) {
      for (let power = 0; power <= 24 && Math.abs(base) ** power <= 2 ** 24; power++) {
        pairs.push([base, power], [base * base, power / 2]);
      }
    }
    for (let power = -126; power <= 127; power++) pairs.push([2, power]);
    const operands = [0, 1].map((side) => Float32Array.from(pairs, (pair) => pair[side]));
    await assertOperator("pow", operands, (x, y) => Math.fround(x ** y));
  });
});
