import { f16round, Float16Array } from "@petamoriken/float16";
import { assertEach, assertOperator, operandPairs, seeded } from "./cases.js";
import { arrayOf, describeOnAdapter, map } from "./shader.js";

const saturate = (x, low, high) => Math.min(Math.max(Math.trunc(x), low), high);
const toFloats = { toF16: f16round, toF32: Math.fround, toF64: (x) => x };
const fromInteger = { ...toFloats, toI32: (x) => x | 0, toU32: (x) => x >>> 0 };
const fromFloat = {
  ...toFloats,
  toI32: (x) => saturate(x, -(2 ** 31), 2 ** 31 - 1) | 0,
  toU32: (x) => saturate(x, 0, 2 ** 32 - 1) >>> 0,
};

const halfBits = Uint16Array.from({ length: 65_536 }, (_, bits) => bits);
const halves = Array.from(new Float16Array(halfBits.buffer));

/** The points where a conversion's result changes, and their closest neighbours in `type`. */
function boundaries(type) {
  const random = seeded(1);
  const betweenHalves = halves.slice(0, 0x7bff).map((half, at) => (half + halves[at + 1]) / 2);
  const betweenSingles = Array.from(
    { length: 5000 },
    () =>
      (2 * random.between(0, 2 ** random.between(0, 24)) + 1) * 2 ** random.pick([-150, 0, 103]),
  );
  const limits = [1, 65_520, 2 ** 31 - 1, 2 ** 31, 3e9, 2 ** 32 - 1, 2 ** 32, 2 ** 128 - 2 ** 103];
  const step = type === "f32" ? 2 ** -23 : 2 ** -52;
  return [...betweenHalves, ...betweenSingles]
    .map((x) => random.sign() * x)
    .concat(limits.flatMap((x) => [x, -x]))
    .flatMap((x) => [x * (1 - step), x, x * (1 + step)]);
}

describeOnAdapter("conversions in WGSL", () => {
  for (const type of Object.keys(arrayOf)) {
    const float = type.startsWith("f");
    const [, mixed] = operandPairs(type, 20_000, 2);
    const values = float ? [mixed, arrayOf[type].from(boundaries(type))] : [mixed];

    for (const [operator, reference] of Object.entries(float ? fromFloat : fromInteger)) {
      it(`${type} ${operator}`, async () => {
        for (const operand of values) await assertOperator(operator, [operand], reference);
      });
    }
  }

  it("decodes every half, whatever the upper 16 bits hold", async () => {
    const a = Uint32Array.from(halfBits, (bits) => bits | ((bits * 7) << 16));
    const decoded = await map("flow_from_half_bits(a)", "f32", { a });
    assertEach("flow_from_half_bits", [a], decoded, (bits) => halves[bits & 0xffff]);
  });

  it("encodes every half in the low 16 bits alone", async () => {
    const a = Float32Array.from(halves);
    const encoded = await map("flow_half_bits(a)", "u32", { a });
    const decoded = Array.from(encoded, (bits) => halves[bits]);
    assertEach("flow_half_bits", [a], decoded, (half) => half);
  });
});
