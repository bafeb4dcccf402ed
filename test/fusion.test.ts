import { asum, axpy, copy, csr, dot, gebsrmv, gemm, nrm2, scal } from "@flow/blas";
import { assign, math, reduce, repeat, scalar, tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import { CUDA, describeOn, GPU, PLAIN_GPU } from "./support/devices.js";

const ones = (...shape) =>
  tensor(new Float32Array(shape.reduce((a, b) => a * b)).fill(1), { shape });

describeOn(["host", ...PLAIN_GPU, ...CUDA], "fusion", (on) => {
  async function dispatchesOf(operations, options) {
    const before = on.device.stats.dispatches;
    await on.device.capture(operations, options).run();
    return on.device.stats.dispatches - before;
  }

  it("joins chains, and independent work of one shape past other work", async () => {
    const [x, y, z, other] = [ones(9), ones(9), ones(9), ones(4)];
    const operations = [axpy(2, x, y), scal(2, other), scal(3, y), scal(5, z)];
    expect(await dispatchesOf(operations)).to.equal(2);
    expect(await dispatchesOf(operations, { fuse: false })).to.equal(4);
    expect([await y.at(8).item(), await z.at(8).item(), await other.at(0).item()]).to.deep.equal([
      33, 25, 4,
    ]);
  });

  it("makes several reductions in the sweep that feeds them, and finishes them in their consumer", async () => {
    const [x, y, a, b, ratio] = [ones(900), ones(900), scalar(), scalar(), scalar()];
    const operations = [
      axpy(1, x, y),
      nrm2(y, a),
      asum(x, b),
      assign(ratio, math.div(b, a)),
      scal(ratio, x),
    ];
    expect(await dispatchesOf(operations)).to.equal(2);
    expect(await Promise.all([a, b, ratio, x.at(899)].map((t) => t.item()))).to.deep.equal([
      60, 900, 15, 15,
    ]);
  });

  it("joins element-wise work and reductions along the same axes", async () => {
    const [x, sums, most] = [ones(6, 5), zeros([6, 1]), zeros([6, 1])];
    expect(
      await dispatchesOf([scal(2, x), reduce(sums, "sum", x), reduce(most, "max", x)]),
    ).to.equal(1);
    expect([await sums.at(5).item(), await most.at(5).item()]).to.deep.equal([10, 2]);
  });

  it("puts bias and activation into gemm", async () => {
    const [C, bias] = [zeros([70, 3]), tensor([-9, 0, 1])];
    const layer = [
      gemm(1, ones(70, 8), ones(8, 3), 0, C),
      assign(C, math.add(C, bias)),
      assign(C, math.max(C, 0)),
    ];
    expect(await dispatchesOf(layer)).to.equal(1);
    expect([...(await C.at(69).read())]).to.deep.equal([0, 8, 9]);
  });

  it("makes a conjugate-gradient iteration three dispatches, with its stopping test", async () => {
    const n = 600;
    const indices = [...Array(n).keys()];
    const A = csr({
      shape: [n, n],
      rowPtr: [...indices, n],
      colInd: indices,
      values: indices.map((i) => 1 + (i % 5)),
    });
    const [x, r, p, q] = [zeros([n]), ones(n), ones(n), zeros([n])];
    const [rr, next, pq, alpha, minusAlpha, beta] = [n, 0, 0, 0, 0, 0].map((value) =>
      scalar(value),
    );
    const [done, count] = [scalar(0, { dtype: "i32" }), scalar(0, { dtype: "i32" })];
    const iteration = [
      gebsrmv(1, A, p, 0, q),
      dot(p, q, pq),
      assign(alpha, math.div(rr, pq)),
      axpy(alpha, p, x),
      assign(minusAlpha, math.neg(alpha)),
      axpy(minusAlpha, q, r),
      dot(r, r, next),
      assign(beta, math.div(next, rr)),
      copy(next, rr),
      assign(p, math.add(r, math.mul(beta, p))),
      assign(done, math.lt(rr, 1e-6)),
    ];
    // Five distinct eigenvalues take five iterations. One more dispatch clears the count.
    expect(await dispatchesOf(repeat(iteration, { until: done, max: 5, count }))).to.equal(
      1 + 5 * 3,
    );
    expect([await done.item(), await count.item()]).to.deep.equal([1, 5]);
    for (const [i, value] of (await x.read()).entries())
      expect(value).to.be.closeTo(1 / (1 + (i % 5)), 1e-4);
  });

  it("lets scalars that overwrite what a sweep read end that sweep", async () => {
    const [x, old, next] = [ones(900), scalar(300), scalar()];
    const operations = [asum(x, next), assign(x, math.div(next, old)), copy(next, old)];
    expect(await dispatchesOf(operations)).to.equal(2);
    expect([await x.at(899).item(), await old.item()]).to.deep.equal([3, 900]);
  });

  it("stays inside the device's binding limit", async () => {
    const [vectors, sums] = [
      Array.from({ length: 20 }, () => ones(3)),
      Array.from({ length: 20 }, () => scalar()),
    ];
    const operations = vectors.map((x, i) => [scal(i, x), asum(x, sums[i])]);
    expect(await dispatchesOf(operations)).to.be.below(8);
    expect(await sums[19].item()).to.equal(19 * 3);
  });

  it("cuts a long chain into few kernels, which share their code", async () => {
    const [x, y] = [ones(64), zeros([64])];
    const before = on.device.stats.pipelines;
    expect(await dispatchesOf(Array.from({ length: 1000 }, () => axpy(0.5, x, y)))).to.be.below(20);
    expect(on.device.stats.pipelines - before).to.be.at.most(2);
    expect(await y.at(63).item()).to.equal(500);
  });

  it("keeps few views in a kernel, since many are slow to compile", async () => {
    for (const X of [zeros([300]), zeros([300, 2])]) {
      const before = on.device.stats.pipelines;
      const dispatches = await dispatchesOf(
        Array.from({ length: 300 }, (_, i) => assign(X.at(i), i)),
      );
      expect(dispatches).to.be.within(300 / 32, 300 / 8);
      expect(on.device.stats.pipelines - before).to.be.at.most(3);
      expect([...(await X.read())]).to.deep.equal(
        Array.from({ length: X.size }, (_, at) => Math.floor((at * 300) / X.size)),
      );
    }
  });

  it("updates a matrix's trailing block from its own panels in one dispatch", async () => {
    const [n, k] = [20, 4];
    const values = Array.from({ length: n * n }, (_, at) => (at * at) % 7);
    const A = tensor(values, { shape: [n, n] });
    const [panel, rest] = [
      [0, k],
      [k, n],
    ];
    const update = gemm(-1, A.slice(rest, panel), A.slice(panel, rest), 1, A.slice(rest, rest));
    expect(await dispatchesOf(update)).to.equal(1);
    for (let i = k; i < n; i++)
      for (let j = k; j < n; j++)
        for (let p = 0; p < k; p++) values[i * n + j] -= values[i * n + p] * values[p * n + j];
    expect([...(await A.read())]).to.deep.equal(values);
  });
});

describeOn(GPU, "compiled captures", (on) => {
  it("share pipelines when they differ only in tensors, lengths and numbers", async () => {
    const run = (length, alpha) => {
      const [x, y] = [ones(length + 3).slice([3, null]), ones(length)];
      return on.device.run([axpy(alpha, x, y), dot(x, y, scalar())]);
    };
    await run(5, 2);
    const { pipelines } = on.device.stats;
    await run(300_000, -7);
    expect(on.device.stats.pipelines).to.equal(pipelines);
  });

  it("reuse scratch memory between steps", async () => {
    const x = ones(2 ** 14);
    const shift = copy(x.slice([1, null]), x.slice([0, -1]));
    await on.device.run(scal(2, x));
    const before = on.device.stats.liveBytes;
    const capture = on.device.capture(Array(20).fill(shift), { fuse: false });
    await capture.run();
    // CUDA takes turns among a few small regions, so that steps can overlap.
    const regions = on.kind === "cuda" ? 10 : 2;
    expect(on.device.stats.liveBytes - before).to.be.below(regions * 4 * x.size);
  });
});
