// One running f32 sum of 62,500 terms of 0.1 is already off by 6e-4.
import { gemm, gemv } from "@flow/blas";
import { tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn } from "../../../../test/support/devices.js";

const DEPTH = 4_000_000;

const filled = (value, length) => tensor(new Float32Array(length).fill(value));

describeOn(BOTH, "a deep f32 product", (on) => {
  async function expectWithin(result, wanted) {
    for (const value of await result.read()) expect(value).to.be.closeTo(wanted, 1e-5 * wanted);
  }

  it("of a matrix and a vector is within 1e-5, whichever way the matrix lies", async () => {
    const [A, x, y] = [filled(0.1, 2 * DEPTH), filled(1, DEPTH), zeros([2])];
    for (const matrix of [A.reshape([2, DEPTH]), A.reshape([DEPTH, 2]).T]) {
      await on.device.run(gemv(1, matrix, x, 0, y));
      await expectWithin(y, 400_000);
    }
  });

  // Nine by nine is the smallest square that takes tiles, which are slow on a software adapter.
  // Up to 2^17 terms would go to cuBLAS, whose order of sums is its own.
  for (const [edge, depth] of [
    [2, DEPTH],
    [9, Number(process.env.FLOW_EFFORT ?? 1) > 1 ? DEPTH : 140_000],
  ]) {
    it(`with ${edge}×${edge} results and ${depth} terms is within 1e-5`, async () => {
      const [A, B] = [0.1, 1].map((value) => filled(value, depth).broadcastTo([edge, depth]));
      const C = zeros([edge, edge]);
      await on.device.run(gemm(1, A, B.T, 0, C));
      await expectWithin(C, depth / 10);
    });
  }

  it("counts every term once, across the ends of blocks and parts", async () => {
    const depth = 70_001;
    const values = Float32Array.from({ length: 9 * depth }, (_, i) => ((i * i) % 11) - 5);
    const A = tensor(values, { shape: [9, depth] });
    const [y, C] = [zeros([9]), zeros([9, 9])];
    await on.device.run([gemv(1, A, A.at(0), 0, y), gemm(1, A, A.T, 0, C)]);
    const wanted = Array.from({ length: 81 }, (_, at) => {
      const [i, j] = [Math.floor(at / 9) * depth, (at % 9) * depth];
      let sum = 0;
      for (let k = 0; k < depth; k++) sum += values[i + k] * values[j + k];
      return sum;
    });
    expect([...(await C.read())]).to.deep.equal(wanted);
    expect([...(await y.read())]).to.deep.equal(wanted.slice(0, 9));
  });
});
