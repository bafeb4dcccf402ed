import { math, scalar, scan, tensor, when, zeros } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn, PLAIN_GPU } from "../../../../test/support/devices.js";
import {
  awkwardView,
  isComplex,
  plus,
  ROUNDOFF,
  seeded,
} from "../../../../test/support/numbers.js";
import { linesOf, requireSame } from "../../../../test/support/rows.js";

const STEPS = { sum: (a, b) => a + b, min: Math.min, max: Math.max };

function running(data, shape, step, start, { axis = shape.length - 1, exclusive = false } = {}) {
  const results = [];
  for (const line of linesOf(shape, axis)) {
    let sum = start;
    for (const at of line) {
      const next = step(sum, data[at]);
      results[at] = exclusive ? sum : next;
      sum = next;
    }
  }
  return results;
}

// Tiles have 1280 elements on a software adapter, and 3840 on most others.
const SHAPES = [[1, 1], [4000, 1], [900, 5], [600, 15], [70, 77], [3, 1280], [2, 3841], [3, 15_361]]; // prettier-ignore

describeOn(BOTH, "scan", (on) => {
  it("sums rows of any length, and wraps integers", async () => {
    const random = seeded(1);
    for (const shape of SHAPES) {
      const data = Int32Array.from({ length: shape[0] * shape[1] }, () => random() * 2 ** 32);
      for (const exclusive of [false, true]) {
        const out = zeros(shape, { dtype: "i32" });
        await on.device.run(scan(out, "sum", tensor(data, { shape }), { exclusive }));
        const wanted = running(data, shape, (a, b) => (a + b) | 0, 0, { exclusive });
        requireSame(shape.join("×"), await out.read(), wanted);
      }
    }
  });

  for (const [axis, dtype] of ["f16", "f32", "f64", "c64", "c128", "u32"].entries()) {
    it(`sums ${dtype} along an axis of any view, and writes nothing else`, async () => {
      const random = seeded(axis);
      const [shape, options] = [[4, 9, 3], { axis: axis % 3, exclusive: axis % 2 === 1 }];
      const x = awkwardView(random, dtype, shape, { repeats: true });
      const out = awkwardView(random, dtype, shape);
      await on.device.run(scan(out.view, "sum", x.view, options));
      const wanted = running(x.values, shape, plus, [0, 0], options);
      out.mirror.expect(out.view, wanted, 20 * ROUNDOFF[dtype]);
      await out.mirror.verify(dtype);
    });
  }

  for (const dtype of ["f16", "f32", "c64"]) {
    it(`sums a long row of ${dtype} accurately, to the same bits each time`, async () => {
      const [random, length, parts] = [seeded(2), 16_000, isComplex(dtype) ? 2 : 1];
      const x = tensor(Array.from({ length: length * parts }, random), { dtype });
      const out = zeros([length], { dtype });
      const capture = on.device.capture(scan(out, "sum", x));
      await capture.run();
      const found = await out.read();
      const wanted = running(await x.read(), [length, parts], STEPS.sum, 0, { axis: 0 });
      const bound = { f16: 1.01, f32: 16, c64: 16 }[dtype] * ROUNDOFF[dtype];
      expect(wanted.findIndex((sum, i) => !(Math.abs(found[i] - sum) <= bound * sum))).to.equal(-1);
      await capture.run();
      requireSame("the second run", await out.read(), found);
    });
  }

  it("finds running extremes, passes NaN on, and starts each row afresh", async () => {
    const data = [3, 1, 4, NaN, 9, 2, -Infinity, 6, Infinity, 5];
    const [x, out] = [tensor(data, { shape: [2, 5] }), zeros([2, 5])];
    for (const [reducer, start] of Object.entries({ sum: 0, min: Infinity, max: -Infinity })) {
      for (const exclusive of [false, true]) {
        await on.device.run(scan(out, reducer, x, { exclusive }));
        const wanted = running(data, [2, 5], STEPS[reducer], start, { exclusive });
        requireSame(reducer, await out.read(), wanted);
      }
    }
    const integers = tensor([-5, -7, 2], { dtype: "i32" });
    await on.device.run(scan(integers, "max", integers, { exclusive: true }));
    expect([...(await integers.read())]).to.deep.equal([-(2 ** 31), -5, -5]);
  });

  it("takes formulas, which broadcast, and no elements", async () => {
    const [x, out] = [tensor([1, 2, 3]), zeros([2, 3])];
    await on.device.run([
      scan(out, "sum", math.mul(x, x), { axis: 0 }),
      scan(zeros([0]), "min", 1),
    ]);
    expect([...(await out.read())]).to.deep.equal([1, 4, 9, 2, 8, 18]);
    await on.device.run([
      scan(out, "sum", 2),
      when(scalar(0, { dtype: "i32" }), scan(out, "sum", x)),
    ]);
    expect([...(await out.read())]).to.deep.equal([2, 4, 6, 2, 4, 6]);
  });
});

describeOn(PLAIN_GPU, "scan", (on) => {
  it("fits the workgroup memory with the widest type", async () => {
    const out = zeros([2], { dtype: "c128" });
    await on.device.run(when(scalar(1, { dtype: "i32" }), scan(out, "sum", { re: 1, im: 2 })));
    expect([...(await out.read())]).to.deep.equal([1, 2, 2, 4]);
  });
});

describe("scan", () => {
  it("says what is wrong with its arguments", () => {
    const [x, z] = [zeros([5]), zeros([5], { dtype: "c64" })];
    for (const [make, message] of [
      [() => scan(x, "argmax", x), /reducer must be one of "sum", "min", "max"/],
      [() => scan(z, "max", z), /complex numbers have no order/],
      [() => scan(x, "sum", z), /out is f32 but the expression is c64/],
      [() => scan(x, "sum", zeros([4])), /does not broadcast to out/],
      [() => scan(x, "sum", x, { axis: -2 }), /axis must be from -1 to 0/],
      [() => scan(x, "sum", x, { exclusive: 1 }), /exclusive must be a boolean/],
      [() => scan(scalar(), "sum", 1), /a scalar has no axis/],
    ]) {
      expect(make).to.throw(message);
    }
  });
});
