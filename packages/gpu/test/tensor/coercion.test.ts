import { assign, math, reduce, scalar, tensor, when, zeros } from "@flow/gpu";
import { expect } from "chai";

const NUMERIC_USES = [
  (x) => x * 2,
  (x) => 1 - x,
  (x) => x / x,
  (x) => x ** 2,
  (x) => x % 2,
  (x) => -x,
  (x) => +x,
  (x) => x | 0,
  (x) => x < 1e-8,
  (x) => 0 >= x,
  Number,
  Math.sqrt,
  isNaN,
  (x) => Float32Array.of(x),
];

for (const [kind, x] of [
  ["Tensor", tensor([1, 2])],
  ["Tensor", scalar(1)],
  ["Expression", math.abs(scalar(1))],
  ["Expression", math.add(1, 2)],
] as const) {
  describe(`JavaScript's operators on ${kind} ${JSON.stringify(x.shape)} of ${x.dtype}`, () => {
    const advice = /math\.mul.*await x\.item\(\)/;

    it("throw a TypeError that names math and item()", () => {
      for (const use of NUMERIC_USES) expect(() => use(x), String(use)).to.throw(TypeError, advice);
    });

    it("still give its string", () => {
      // oxlint-disable-next-line no-base-to-string, restrict-template-expressions
      expect([`${x}`, String(x), "" + x, [x].join()]).to.deep.equal(
        Array(4).fill(`[object ${kind}]`),
      );
    });

    it("are found out where the string that + made is used", () => {
      const y = zeros([2]);
      for (const use of [
        () => assign(y, x + 1),
        () => math.abs(x + x),
        () => reduce(scalar(), "sum", 1 + x),
        () => when(x + 1, []),
      ]) {
        expect(use).to.throw(TypeError, advice);
      }
    });
  });
}
