import { setTimeout as sleep } from "node:timers/promises";
import { csr, diagonal, fromTriplets, gebsrmv } from "@flow/blas";
import { tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn, rejection, skipOutsideNode } from "../../../../test/support/devices.js";

const MIB = 2 ** 20;
const N = MIB;
const counting = (length) => new Uint32Array(length).map((_, i) => i);

/** V8's background compiler holds the objects that it has seen, until it has finished. */
async function bytesOnceBelow(limit) {
  for (let i = 0; i < 100; i++) {
    globalThis.gc();
    await sleep(1);
    if (i > 1 && process.memoryUsage().arrayBuffers < limit) break;
  }
  return process.memoryUsage().arrayBuffers;
}

const MAKERS = {
  csr: (values) =>
    csr({
      shape: [N, N],
      rowPtr: counting(N + 1),
      colInd: counting(N),
      values: new Float32Array(values.size),
    }),
  "unsorted triplets over a tensor": (values) =>
    fromTriplets({
      shape: [N, N],
      rows: counting(N).reverse(),
      cols: counting(N).reverse(),
      values,
    }),
};

describeOn(["host"], "a disposed sparse matrix that is kept, with its operations,", (on) => {
  for (const [name, make] of Object.entries(MAKERS)) {
    it(`holds no memory, if made from ${name}`, async function () {
      skipOutsideNode(this);
      const [values, x, y] = [0, 1, 2].map(() => tensor(new Float32Array(N)));
      const limit = (await bytesOnceBelow(Infinity)) + MIB;
      const A = make(values);
      const operations = [
        gebsrmv(1, A, x, 0, y),
        gebsrmv(1, A, x, 0, y, { transpose: true }),
        diagonal(A, y),
      ];
      await on.device.run(operations);
      expect(process.memoryUsage().arrayBuffers).to.be.above(limit + 6 * MIB);
      A.dispose();
      expect(await bytesOnceBelow(limit)).to.be.below(limit);
      expect((await rejection(on.device.run(operations))).code).to.equal("DISPOSED");
      expect([A.shape, await values.at(0).item()]).to.deep.equal([[N, N], 0]);
    });
  }
});

describeOn(["host"], "100 products with one matrix of unsorted triplets", (on) => {
  it("share one copy of its values", async function () {
    skipOutsideNode(this);
    const [values, x, y] = [0, 1, 2].map(() => tensor(new Float32Array(N)));
    const A = MAKERS["unsorted triplets over a tensor"](values);
    const first = on.device.capture(gebsrmv(1, A, x, 0, y));
    await first.run();
    const before = await bytesOnceBelow(Infinity);
    const capture = on.device.capture(Array.from({ length: 100 }, () => gebsrmv(1, A, x, 0, y)));
    await capture.run();
    // The products take turns in one vector for their results, of 4 MiB.
    expect(await bytesOnceBelow(before + 5 * MIB)).to.be.below(before + 5 * MIB);
    for (const each of [first, capture, A]) each.dispose();
  });
});

describeOn(BOTH, "disposing of a sparse matrix", (on) => {
  it("lets earlier runs and snapshots finish", async () => {
    const A = fromTriplets({ shape: [2, 2], rows: [0, 1], cols: [1, 1], values: [3, 4] });
    const y = zeros([2]);
    const [running, transposed] = [
      on.device.run(gebsrmv(1, A, tensor([1, 10]), 0, y)),
      A.transpose(),
    ];
    A.dispose();
    A.dispose();
    await running;
    expect([...(await y.read())]).to.deep.equal([30, 40]);
    expect([...(await (await (await transposed).toDense()).read())]).to.deep.equal([0, 0, 3, 4]);
  });
});
