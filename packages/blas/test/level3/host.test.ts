// Shapes that reach each way in which the host cuts a dense product.
import { gemm } from "@flow/blas";
import { tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import { describeOn } from "../../../../test/support/devices.js";
import { awkwardView, FLOAT_TYPES, seeded } from "../../../../test/support/numbers.js";
import {
  alignedView,
  checkGemm,
  randomScalar,
  repeatingView,
  smallIntegers,
  tripleLoop,
} from "./reference.js";

// oxfmt-ignore
const SHAPES = {
  "several blocks of rows": [[], 261, 9, 5],
  "several blocks of columns": [[], 7, 267, 5],
  "several panels deep": [[], 13, 11, 300],
  "many matrices in a piece": [[2, 3], 3, 2, 3],
  "a tall matrix by a vector": [[2], 263, 1, 7],
  "a vector by a wide matrix": [[], 1, 263, 7],
} as const;

describeOn(["host"], "a dense product", (on) => {
  for (const [seed, [title, [batch, m, n, k]]] of Object.entries(SHAPES).entries()) {
    it(`of ${title} agrees with plain loops`, async () => {
      const random = seeded(seed);
      const layouts = [true, false].map(
        (columnMajor) =>
          (...given) =>
            alignedView(given[0], given[1], given[2], columnMajor),
      );
      for (const [i, viewOf] of [...layouts, repeatingView].entries()) {
        for (const dtype of FLOAT_TYPES) {
          const [A, B] = [
            [m, k],
            [k, n],
          ].map((shape) => viewOf(random, dtype, [...batch, ...shape]));
          const C = awkwardView(random, dtype, [...batch, m, n]);
          const options = {
            conjA: random() < 0.5,
            conjB: random() < 0.5,
            math: i === 0 ? "strict" : "fast",
          };
          const [alpha, beta] = [0, 1].map(() => randomScalar(random, dtype));
          await checkGemm(on.device, { A, B, C, alpha, beta, options });
        }
      }
    });
  }

  const LONG = { "in stages": [5, 3, 33_001], "by a vector in stages": [3, 1, 70_001] };
  for (const [title, [m, n, k]] of Object.entries(LONG)) {
    it(`${title} is exact on small integers, along and against the grain`, async () => {
      const random = seeded(k);
      const B = smallIntegers(random, "f32", [k, n]);
      for (const A of [
        smallIntegers(random, "f32", [m, k]),
        smallIntegers(random, "f32", [k, m]).T,
      ]) {
        const C = zeros([m, n]);
        await on.device.run(gemm(1, A, B, 0, C));
        expect([...(await C.read())]).to.deep.equal([
          ...tripleLoop(await A.read(), await B.read(), m, n),
        ]);
      }
    });
  }

  it("of a batch that takes several pieces reaches every matrix", async () => {
    const [A, B, C] = [
      smallIntegers(seeded(1), "f64", [3001, 2, 3]),
      smallIntegers(seeded(2), "f64", [3, 2]),
      zeros([3001, 2, 2], { dtype: "f64" }),
    ];
    await on.device.run(gemm(1, A, B, 0, C));
    expect([...(await C.read())]).to.deep.equal([
      ...tripleLoop(await A.read(), await B.read(), 6002, 2),
    ]);
  });

  async function fastProduct(a, b, [m, n]) {
    const [A, B] = [
      tensor(a, { shape: [m, a.length / m] }),
      tensor(b, { shape: [b.length / n, n] }),
    ];
    const C = zeros([m, n]);
    await on.device.run(gemm(1, A, B, 0, C, { math: "fast" }));
    return C.read();
  }

  const SCALES = { plain: [0, 0], "tiny terms": [-70, -70], "unlike factors": [100, -110] };
  for (const [title, [left, right]] of Object.entries(SCALES)) {
    it(`that is fast keeps its bound over a long sum of one sign, with ${title}`, async () => {
      const [random, size, depth] = [seeded(5), [5, 9], 2 ** 16];
      const [a, b] = [left, right].map((exponent, i) =>
        Float32Array.from({ length: size[i] * depth }, () => (1 + random() / 64) * 2 ** exponent),
      );
      const exact = tripleLoop(a, b, ...size);
      for (const [i, value] of (await fastProduct(a, b, size)).entries())
        expect(value / exact[i]).to.be.closeTo(1, 2e-5);
    });
  }

  it("that is fast does not overflow on the way to a finite sum", async () => {
    const a = Float32Array.of(3e38, -3e38, 1, 1, 1, 1);
    const b = Float32Array.of(4, 4, 4, 4, 7, Infinity);
    expect([...(await fastProduct(a, b, [2, 2]))]).to.deep.equal([7, Infinity, 15, Infinity]);
  });
});
