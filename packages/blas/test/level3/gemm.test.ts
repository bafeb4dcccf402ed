import { gemm } from "@flow/blas";
import { assign, math, scalar, tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import fc from "fast-check";
import { BOTH, describeOn, GPU, PLAIN_GPU } from "../../../../test/support/devices.js";
import { awkwardView, FLOAT_TYPES, seeded } from "../../../../test/support/numbers.js";
import {
  alignedView,
  checkGemm,
  randomScalar,
  randomTensor,
  repeatingView,
  runsOn,
  smallIntegers,
  tripleLoop,
} from "./reference.js";

const SIZES = [1, 2, 3, 7, 8, 13, 17, 20, 33, 65];

describeOn([...BOTH, ...PLAIN_GPU], "gemm", (on) => {
  for (const dtype of BOTH.includes(on.kind) ? FLOAT_TYPES : ["f16", "f32"]) {
    it(`matches plain loops on any views of ${dtype}`, async () => {
      const property = fc.asyncProperty(fc.nat(), async (seed) => {
        const random = seeded(seed);
        const [rows, columns, depth] = [0, 1, 2].map(() => random.pick(SIZES));
        const batch = random.pick([[], [], [3], [2, 1, 2]]);
        const input = (matrix) => {
          const own = batch
            .slice(random.integer(0, 1))
            .map((length) => random.pick([length, length, 1]));
          return random.pick([repeatingView, alignedView])(random, dtype, [...own, ...matrix]);
        };
        const factor = () =>
          randomScalar(random, dtype, { onDevice: random() < 0.3, zero: random() < 0.1 });
        await checkGemm(on.device, {
          A: input([rows, depth]),
          B: input([depth, columns]),
          C: awkwardView(random, dtype, [...batch, rows, columns]),
          alpha: factor(),
          beta: factor(),
          options: { conjA: random() < 0.5, conjB: random() < 0.5 },
        });
      });
      await fc.assert(property, {
        seed: FLOAT_TYPES.indexOf(dtype),
        numRuns: runsOn(on, dtype === "f32" ? 3 : 1, on.kind === "host" ? 25 : 8),
        endOnFailure: true,
      });
    });
  }
});

describeOn(BOTH, "gemm's exact results", (on) => {
  async function expectProduct(A, B, C = zeros([A.shape[0], B.shape[1]])) {
    const expected = tripleLoop(await A.read(), await B.read(), ...C.shape);
    await on.device.run(gemm(1, A, B, 0, C));
    expect([...(await C.read())]).to.deep.equal([...expected]);
  }

  it("never uses the old C when beta is 0, in edge tiles either", async () => {
    const [A, B] = [1, 2].map((seed) => smallIntegers(seeded(seed), "f32", [65, 65]));
    for (const beta of [0, scalar(0)]) {
      const C = randomTensor(undefined, "f32", [65, 65], () => NaN);
      await on.device.run(gemm(1, A, B, beta, C));
      expect([...(await C.read())]).to.deep.equal([
        ...tripleLoop(await A.read(), await B.read(), 65, 65),
      ]);
    }
  });

  it("never uses A and B when alpha is 0", async () => {
    const A = randomTensor(undefined, "f32", [2, 2], () => NaN);
    for (const alpha of [0, scalar(0)]) {
      const C = tensor([1, 2, 3, 4], { shape: [2, 2] });
      await on.device.run(gemm(alpha, A, A, 3, C));
      expect([...(await C.read())]).to.deep.equal([3, 6, 9, 12]);
    }
  });

  it("gives beta·C when the inner size is 0, and does nothing to an empty C", async () => {
    const C = tensor([1, 2, 3, 4], { shape: [2, 2] });
    await on.device.run([
      gemm(1, zeros([2, 0]), zeros([0, 2]), 2, C),
      gemm(1, zeros([0, 3]), zeros([3, 2]), 0, C.slice([0, 0])),
      gemm(1, zeros([0, 2, 3]), zeros([3, 2]), 0, C.reshape([1, 2, 2]).slice([0, 0])),
    ]);
    expect([...(await C.read())]).to.deep.equal([2, 4, 6, 8]);
  });

  it("equals the triple loop on small integers with one operand transposed", async () => {
    const random = seeded(3);
    const matrix = (...shape) => smallIntegers(random, "f32", shape);
    for (const n of [7, 11, 15]) {
      await expectProduct(matrix(5, 5).T, matrix(5, n));
      await expectProduct(matrix(5, 5), matrix(n, 5).T);
    }
  });

  it("reads an input that overlaps C as it was before", async () => {
    const A = smallIntegers(seeded(4), "f32", [19, 19]);
    await expectProduct(A, A.T, A);
  });

  it("takes nothing from outside its views", async () => {
    for (const shape of [
      [17, 20],
      [21, 19],
    ]) {
      const [A, B] = [1, 2].map(() => randomTensor(undefined, "f32", [24, 24], () => NaN));
      const [a, b] = [A.slice([0, shape[0]], [0, shape[1]]), B.slice([0, shape[1]], [0, shape[0]])];
      for (const view of [a, b])
        await view.write(await smallIntegers(seeded(5), "f32", view.shape).read());
      await expectProduct(a, b);
    }
  });

  it("passes NaN and infinity on to their own rows alone", async () => {
    const [A, B] = [1, 2].map((seed) => smallIntegers(seeded(seed), "f32", [19, 19]));
    await A.at(3, 18).write([NaN]);
    await A.at(18, 0).write([Infinity]);
    await expectProduct(A, B);
  });
});

describeOn(BOTH, "gemm at 412 × 248 × 376", (on) => {
  const [M, N, K] = [412, 248, 376];

  async function check(A, B, C, whole, tolerance) {
    const product = tripleLoop(await A.read(), await B.read(), ...C.shape);
    const expected = Float64Array.from(await whole.read());
    for (const [i, value] of product.entries()) {
      const at =
        C.offset + Math.floor(i / C.shape[1]) * C.strides[0] + (i % C.shape[1]) * C.strides[1];
      expected[at] = 1.5 * value - 0.5 * expected[at];
    }
    await on.device.run(gemm(1.5, A, B, -0.5, C));
    const worst = (await whole.read()).reduce(
      (most, value, i) => Math.max(most, Math.abs(value - expected[i])),
      0,
    );
    expect(worst).to.be.at.most(tolerance);
  }

  for (const [dtype, tolerance] of Object.entries({ f32: 1e-4, f64: 1e-9 })) {
    for (const form of ["NN", "NT", "TN", "TT"]) {
      const operands = () =>
        [
          [M, K],
          [K, N],
          [M, N],
        ].map((shape, i) =>
          form[i] === "T"
            ? randomTensor(seeded(i), dtype, shape.toReversed()).T
            : randomTensor(seeded(i), dtype, shape),
        );
      const isSlow = dtype === "f64" && on.kind !== "host";

      it(`passes in ${dtype}, form ${form}${isSlow ? " (on a software adapter, set FLOW_EFFORT)" : ""}`, async function () {
        if (isSlow && on.device.info.software && !process.env.FLOW_EFFORT) this.skip();
        const [A, B, C] = operands();
        await check(A, B, C, C, tolerance);
      });

      it(`passes on 61 × 75 × 83 slices in ${dtype}, form ${form}`, async () => {
        const [A, B, C] = operands();
        const every = (start, step, count) => [start, start + step * count, step];
        await check(
          A.slice(every(8, 2, 61), every(4, 3, 83)),
          B.slice(every(9, 4, 83), every(6, 2, 75)),
          C.slice(every(5, 2, 61), every(7, 3, 75)),
          C,
          tolerance,
        );
      });
    }
  }
});

describeOn(GPU, "gemm's kernels", (on) => {
  it("are shared between sizes, and give the same bits every time", async () => {
    const productOf = async (size) => {
      const [A, B] = [1, 2].map((seed) => randomTensor(seeded(seed), "f32", [size, size]));
      const C = zeros([size, size]);
      await on.device.run(gemm(1, A, B, 0, C));
      return [...(await C.read())];
    };
    const first = await productOf(29);
    const { pipelines } = on.device.stats;
    await productOf(31);
    expect(await productOf(29)).to.deep.equal(first);
    expect(on.device.stats.pipelines).to.equal(pipelines);
  });

  it("take a bias and an activation into one dispatch", async () => {
    const [A, B, bias] = [[18, 9], [9, 21], [21]].map((shape, i) =>
      smallIntegers(seeded(i), "f32", shape),
    );
    const C = zeros([18, 21]);
    const { dispatches } = on.device.stats;
    await on.device.run([gemm(1, A, B, 0, C), assign(C, math.max(math.add(C, bias), 0))]);
    expect(on.device.stats.dispatches - dispatches).to.equal(1);
    const [a, b, offsets] = await Promise.all([A, B, bias].map((each) => each.read()));
    const expected = tripleLoop(a, b, 18, 21).map((value, i) =>
      Math.max(0, value + offsets[i % 21]),
    );
    expect([...(await C.read())]).to.deep.equal([...expected]);
  });
});

describe("gemm refuses", () => {
  const [A, B, C] = [zeros([4, 3]), zeros([3, 2]), zeros([4, 2])];
  const cases = [
    [
      "SHAPE_MISMATCH",
      "A is 4×3 but B is 2×3; their inner sizes must match. Did you mean B.T?",
      () => gemm(1, A, B.T, 0, C),
    ],
    ["SHAPE_MISMATCH", "Did you mean A.T?", () => gemm(1, A.T, B, 0, C)],
    ["SHAPE_MISMATCH", "C is 2×4 but A·B is 4×2", () => gemm(1, A, B, 0, C.T)],
    ["SHAPE_MISMATCH", "B is [3] but must have two axes", () => gemm(1, A, zeros([3]), 0, C)],
    [
      "SHAPE_MISMATCH",
      "the leading axes of A must broadcast",
      () => gemm(1, zeros([5, 4, 3]), B, 0, C),
    ],
    [
      "TYPE_MISMATCH",
      "A is f32 but B is f64",
      () => gemm(1, A, zeros([3, 2], { dtype: "f64" }), 0, C),
    ],
    ["TYPE_MISMATCH", "beta is complex", () => gemm(1, A, B, { re: 0, im: 1 }, C)],
    [
      "INVALID_ARGUMENT",
      'math must be one of "strict", "fast"',
      () => gemm(1, A, B, 0, C, { math: "quick" }),
    ],
    [
      "INVALID_ARGUMENT",
      'there is no option "transA"',
      () => gemm(1, A, B, 0, C, { transA: true }),
    ],
    ["OVERLAPPING_OUTPUT", "gemm: C", () => gemm(1, A, B, 0, zeros([2]).broadcastTo([4, 2]))],
  ] as const;
  for (const [code, message, call] of cases) {
    it(`with: ${message}`, () => void expect(call).to.throw(message).with.property("code", code));
  }
});
