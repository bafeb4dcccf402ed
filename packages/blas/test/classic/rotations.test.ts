// The rest of level 1 against reference BLAS.
import { dsdot, rot, rotg, rotm, rotmg, sdsdot } from "@flow/blas/classic";
import { scalar, zeros } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn } from "../../../../test/support/devices.js";
import { isComplex, realTypeOf, seeded } from "../../../../test/support/numbers.js";
import { callNetlib, numbersOf, PREFIXES, requireNetlib, requireSame, tensorOf } from "./netlib.js";

const INCREMENTS = [
  [1, 1],
  [2, -2],
  [-2, 1],
  [-1, -2],
];

const randomNumbers = (random, dtype, length) =>
  numbersOf(
    dtype,
    Array.from({ length: isComplex(dtype) ? 2 * length : length }, () => 2 * random() - 1),
  );

describeOn(BOTH, "rotations and wide dot products against reference BLAS", (on) => {
  before(function () {
    requireNetlib(this);
  });

  /** Emulated f64 is slow to compile. */
  const typesAmong = (...types) =>
    types.filter(
      (dtype) => on.kind === "host" || process.env.FLOW_EFFORT || realTypeOf(dtype) === "f32",
    );

  /** `args` are numbers, or [dtype, numbers] for what both sides may change. */
  async function compare(name, routine, args, scale) {
    const tensors = args.map((value) => (Array.isArray(value) ? tensorOf(...value) : value));
    const call = `${name}(${args.map((value) => value[1] ?? value).join("; ")})`;
    await on.device.run(routine(...tensors));
    callNetlib(
      name,
      args.map((value) => value[1] ?? value),
    );
    for (const [i, value] of args.entries()) {
      if (!Array.isArray(value)) continue;
      requireSame(`${call}, argument ${i}`, value[0], await tensors[i].read(), value[1], 16, scale);
    }
  }

  const single = (dtype, ...numbers) => [dtype, numbersOf(dtype, numbers)];

  for (const dtype of typesAmong("f32", "f64", "c64", "c128")) {
    const real = realTypeOf(dtype);
    it(`rot in ${dtype}`, async () => {
      const random = seeded(1);
      const name = { c64: "csrot", c128: "zdrot" }[dtype] ?? `${PREFIXES[dtype]}rot`;
      for (const [i, [incx, incy]] of INCREMENTS.entries()) {
        const [x, y] = [0, 1].map(() => [dtype, randomNumbers(random, dtype, 9)]);
        await compare(
          name,
          rot,
          [[4, 3, 0, 5][i], x, incx, y, incy, single(real, 0.8), single(real, 0.6)],
          1,
        );
      }
    });

    it(`rotg in ${dtype}`, async () => {
      const huge = real === "f32" ? 1e30 : 1e300;
      const pairs = [
        [0.3, 0.4],
        [0.4, 0.3],
        [-0.3, 0.4],
        [-0.4, 0.3],
        [-0.3, -0.4],
        [0, 0],
        [0, -1],
        [-1, 0],
        [2, -2],
        [huge, 2 * huge],
        [3 / huge, 1 / huge],
      ];
      for (const [a, b] of pairs) {
        const element = (value, slope) =>
          single(dtype, ...(isComplex(dtype) ? [value, slope * value] : [value]));
        await compare(`${PREFIXES[dtype]}rotg`, rotg, [
          element(a, 0.5),
          element(b, -3),
          single(real, 7),
          element(7, 1),
        ]);
      }
    });
  }

  for (const dtype of typesAmong("f32", "f64")) {
    it(`rotm in ${dtype}, which reads only the entries that its flag names`, async () => {
      const random = seeded(2);
      const forms = [
        [-2, NaN, NaN, NaN, NaN],
        [-1, 2, -3, -4, 5],
        [0, NaN, 2, -3, NaN],
        [1, 5, NaN, NaN, -4],
      ];
      for (const [i, [incx, incy]] of INCREMENTS.entries()) {
        const [x, y] = [0, 1].map(() => [dtype, randomNumbers(random, dtype, 9)]);
        await compare(
          `${PREFIXES[dtype]}rotm`,
          rotm,
          [4, x, incx, y, incy, single(dtype, ...forms[i])],
          4,
        );
      }
    });

    it(`rotmg in ${dtype}`, async () => {
      // oxfmt-ignore
      const cases = [
        [0.1, 0.3, 1.2, 0.2], [0.7, 0.2, 0.6, 4.2], [0, 0, 0, 0], [4, -1, 2, 4], [-1, 1, 1, 0], [4, -2, 8, 4], [0, 2, 1, 3],
        [6e-10, 2e-2, 1e5, 10], [4e10, 2e-2, 1e-5, 10], [2e-10, 4e-2, 1e5, 10], [2e10, 4e-2, 1e-5, 10],
      ];
      for (const values of cases) {
        const args = [...values.map((value) => single(dtype, value)), single(dtype, 9, 8, 7, 6, 5)];
        await compare(`${PREFIXES[dtype]}rotmg`, rotmg, args);
      }
    });

    it(`rotmg in ${dtype} still zeroes y after rescaling many times`, async () => {
      const [d1, d2, x, y] =
        dtype === "f32" ? [1e30, 1e-25, 1e-20, 1e7] : [1e250, 1e-200, 1e-100, 1e124];
      const args = [[d1], [d2], [x], [y], [0, 0, 0, 0, 0]].map((list) =>
        tensorOf(...single(dtype, ...list)),
      );
      await on.device.run(rotmg(...args));
      const [[e1], [e2], [r], , [flag, h11, h21, h12, h22]] = await Promise.all(
        args.map((each) => each.read()),
      );
      expect(flag).to.equal(-1);
      for (const weight of [e1, e2]) expect(weight).to.be.within(2 ** -24, 2 ** 24);
      const ratios = [
        (h11 * x + h12 * y) / r,
        (-h21 * x) / (h22 * y),
        (e1 * r * r) / (d1 * x * x + d2 * y * y),
      ];
      for (const ratio of ratios) expect(ratio).to.be.closeTo(1, 1e-5);
    });
  }

  it("dsdot and sdsdot sum in f64", async () => {
    const [x, y] = [
      [1e8, 1 + 2 ** -20, -1e8],
      [3, 0, 1 + 2 ** -20, 0, 3],
    ].map((list) => numbersOf("f32", list));
    for (const n of [0, 3]) {
      const [wide, narrow] = [scalar(9, { dtype: "f64" }), scalar(9)];
      const vectors = [tensorOf("f32", x), 1, tensorOf("f32", y), -2];
      await on.device.run([dsdot(n, ...vectors, wide), sdsdot(n, 0.1, ...vectors, narrow)]);
      expect(await wide.item()).to.be.closeTo(
        callNetlib("dsdot", [n, x, 1, y, -2], "double"),
        1e-7,
      );
      const sum = callNetlib("sdsdot", [n, Float32Array.of(0.1), x, 1, y, -2], "float");
      expect(await narrow.item()).to.be.closeTo(sum, 2e-7);
    }
  });
});

describe("the arguments of rotations", () => {
  it("are refused where an element would get two values", () => {
    const [x, y] = [zeros([4]), zeros([4])];
    expect(() => rot(2, x, 0, y, 1, 1, 0)).to.throw("rot: incx is 0");
    expect(() => rot(2, x, 1, x.slice([1, null]), 1, 1, 0)).to.throw("rot: x and y overlap");
    expect(() => rotg(x.at(0), x.at(1), x.at(2), x.at(0))).to.throw("rotg: a and s overlap");
    expect(() => rotm(2, x, 1, y, 1, x)).to.throw("rotm: param is too short");
  });
});
