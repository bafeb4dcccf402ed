import { assertEach, assertOperator, operandPairs, seeded } from "./cases.js";
import { describeOnAdapter, map } from "./shader.js";

const arithmetic = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  div: (a, b) => a / b,
  sqrt: Math.sqrt,
  floor: Math.floor,
};

describeOnAdapter("f64 in WGSL", () => {
  Object.entries(arithmetic).forEach(([operator, reference], seed) => {
    it(`${operator} equals JavaScript's bit for bit on 100,000 cases`, async () => {
      const operands = operandPairs("f64", 100_000, seed).slice(-reference.length);
      await assertOperator(operator, operands, reference);
    });
  });

  it("rounds quotients and roots that are exact, or all but exact", async () => {
    const random = seeded(7);
    const short = () => random.between(1, 2 ** 27) * 2 ** random.between(-200, 200);
    const nudged = (x) => x * (1 + random.between(-1, 1) * 2 ** -52);
    const roots = Float64Array.from({ length: 20_000 }, short);
    await assertOperator("sqrt", [roots.map((root) => nudged(root * root))], Math.sqrt);
    await assertOperator("div", [roots.map((x) => nudged(x * short())), roots], arithmetic.div);
  });

  it("rounds a product before adding to it, with constants among the operands", async () => {
    const [a, b] = operandPairs("f64", 10_000, 8);
    const sum = "flow_f64_add(flow_f64_add(vec2u(), flow_f64_mul(a, b)), flow_f64_mul(a, a))";
    const results = await map(sum, "f64", { a, b });
    assertEach("sum of products", [a, b], results, (x, y) => 0 + x * y + x * x);
  });
});
