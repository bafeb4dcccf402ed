// Every routine through the cache of plans. A capture never uses it, so it gives the bits of a miss.
import { setTimeout as sleep } from "node:timers/promises";
import * as blas from "@flow/blas";
import * as classic from "@flow/blas/classic";
import * as lapack from "@flow/blas/lapack";
import * as gpu from "@flow/gpu";
import { expect } from "chai";
import { SIGNATURES, smallCall, typesOf } from "../packages/blas/test/classic/signatures.js";
import { structureOf } from "../packages/gpu/src/operation/structure.js";
import { viewOf } from "../packages/gpu/src/tensor/tensor.js";
import { BOTH, describeOn, rejection, skipOutsideNode } from "./support/devices.js";
import { seeded } from "./support/numbers.js";

const { assign, math, openDevice, tensor, zeros } = gpu;
const EFFORT = Number(process.env.FLOW_EFFORT ?? 1);
const read = async (t) => [...(await t.read())];

/** The values of its transpose are a copy, which Flow keeps up to date. */
const sparse = (values = [1, 2, 3, 4]) =>
  blas.fromTriplets({ shape: [4, 4], rows: [0, 1, 3, 3], cols: [1, 1, 0, 3], values });
const S = sparse();

/** Tensors of a run's own. A is positive definite, and `n` a number that differs from run to run. */
function operandsOf(seed) {
  const random = seeded(seed);
  const made = (...shape) => {
    const length = shape.reduce((a, b) => a * b, 1);
    return tensor(Float32Array.from({ length }, random), { shape });
  };
  const rows = [0, 1, 2, 3].map((i) =>
    [0, 1, 2, 3].map((j) => (i === j ? 5 + random() : random())),
  );
  return {
    A: tensor(rows),
    B: made(4, 4),
    C: made(4, 4),
    x: made(4),
    y: made(4),
    s: made(),
    ids: tensor([4, 3, 3, 4], { dtype: "i32" }),
    id: zeros([], { dtype: "i32" }),
    state: gpu.randomState(seed),
    n: seed + 1.1,
  };
}

const CALLS = {
  assign: ({ x, y, n }) => assign(y, math.where(math.lt(x, 1 / n), math.pow(x, n), n)),
  reduce: ({ s, A }) => gpu.reduce(s, "mean", A),
  check: ({ x, y, s }) => [gpu.check(s, "never"), assign(y, x)],
  when: ({ s, x, y }) => gpu.when(s, assign(y, x)),
  repeat: ({ x, n }) => gpu.repeat(assign(x, math.div(x, n)), { times: 3 }),
  scatter: ({ x, y, ids }) => gpu.scatter(y, math.sub(ids, 1), x, { combine: "add" }),
  scan: ({ x, y }) => gpu.scan(y, "sum", x),
  sort: ({ x, ids }) => gpu.sort(x, { indices: ids }),
  topk: ({ x, y, ids }) => gpu.topk(y.slice([0, 2]), ids.slice([0, 2]), x),
  random: ({ x, state }) => gpu.random(x, state),
  kernel: ({ x, y }) =>
    gpu.kernel({
      name: "copy",
      workgroupSize: 4,
      workgroups: 1,
      reads: { x },
      writes: { y },
      wgsl: "fn main(id: vec3u, local: vec3u, group: vec3u) { y[id.x] = x[id.x]; }",
      host: (arrays) => arrays.y.set(arrays.x),
    }),
  amax: ({ x, id }) => blas.amax(x, id),
  amin: ({ x, id }) => blas.amin(x, id),
  asum: ({ x, s }) => blas.asum(x, s),
  nrm2: ({ x, s }) => blas.nrm2(x, s),
  dot: ({ x, y, s }) => blas.dot(x, y, s),
  dotc: ({ x, y, s }) => blas.dotc(x, y, s),
  axpy: ({ x, y, n }) => blas.axpy(n, x, y),
  scal: ({ x, n }) => blas.scal(n, x),
  copy: ({ x, y }) => blas.copy(x, y),
  swap: ({ x, y }) => blas.swap(x, y),
  rot: ({ x, y, s, n }) => blas.rot(x, y, s, n),
  opTensor: ({ A, B, C, n }) => blas.opTensor("max", n, A, 1, B, 0, C),
  scaleTensor: ({ A, n }) => blas.scaleTensor(A, n),
  setTensor: ({ A, s }) => blas.setTensor(A, s),
  transformTensor: ({ A, B, n }) => blas.transformTensor(n, A.T, 2, B),
  gemv: ({ A, x, y }) => blas.gemv(2, A, x, 1, y),
  gbmv: ({ A, x, y }) => blas.gbmv(2, A, x, 1, y, { rows: 4, kl: 1, ku: 2 }),
  ger: ({ A, x, y, n }) => blas.ger(n, x, y, A),
  gemm: ({ A, B, C, s }) => blas.gemm(s, A, B.T, 0, C),
  symv: ({ A, x, y }) => blas.symv(2, A, x, 1, y),
  symm: ({ A, B, C }) => blas.symm(2, A, B, 1, C),
  syrk: ({ A, C }) => blas.syrk(2, A, 1, C),
  syr2k: ({ A, B, C }) => blas.syr2k(2, A, B, 1, C),
  trmv: ({ A, x }) => blas.trmv(A, x),
  trsv: ({ A, x }) => blas.trsv(A, x),
  trmm: ({ A, B }) => blas.trmm(2, A, B),
  trsm: ({ A, B }) => blas.trsm(2, A, B),
  gebsrmv: ({ x, y }) => blas.gebsrmv(2, S, x, 1, y, { transpose: true }),
  gebsrmm: ({ B, C }) => blas.gebsrmm(2, S, B, 0, C),
  diagonal: ({ x }) => blas.diagonal(S, x),
  potrf: ({ A }) => lapack.potrf(A),
  potrs: ({ A, x }) => lapack.potrs(A, x),
  getrf: ({ A, ids }) => lapack.getrf(A, ids),
  getrs: ({ A, ids, x }) => [assign(ids, 3), lapack.getrs(A, ids, x)],
  geqrf: ({ A, x }) => lapack.geqrf(A, x),
  ormqr: ({ A, x, B }) => lapack.ormqr(A, x, B),
  gels: ({ A, x, y }) => lapack.gels(A, x, y),
  syev: ({ A, x, B }) => lapack.syev(A, x, { vectors: B }),
};
/** Each kernel takes a software GPU a while to compile. */
const ON_GPUS = ["assign", "check", "topk", "kernel", "axpy", "gemm", "gebsrmv", "potrf"];

const keyOf = (operations) => structureOf([operations].flat())?.key;

async function captured(device, operations) {
  using capture = device.capture(operations);
  await capture.run();
}

describe("the structure of a list", () => {
  it("is known for every routine, and the same on other tensors", () => {
    const others = ["csr", "fromTriplets", "gebsr"];
    const routines = Object.keys({ ...blas, ...lapack }).filter((name) => !others.includes(name));
    expect(CALLS).to.include.keys(routines);
    const keys = Object.entries(CALLS).map(([name, call]) => {
      const [first, second] = [1, 2].map((seed) => keyOf(call(operandsOf(seed))));
      expect(first, name).to.be.a("string").and.equal(second);
      return first;
    });
    expect(new Set(keys).size).to.equal(keys.length);
    for (const name of Object.keys(SIGNATURES)) {
      const routine = { ...classic }[name];
      const call = () => routine(...Object.values(smallCall(name, typesOf(name)[0])));
      expect(keyOf(call()), `classic.${name}`).to.be.a("string").and.equal(keyOf(call()));
    }
  });
});

describeOn(BOTH, "a reused plan", (on) => {
  it("gives a capture's bits, on other tensors and data", async function () {
    this.timeout(120_000 * EFFORT);
    async function outcome(call, seed, run) {
      const { n, ...tensors } = operandsOf(seed);
      await run(call({ n, ...tensors }));
      const values = await Promise.all(Object.values(tensors).map(read));
      for (const each of Object.values(tensors)) each.dispose();
      return values;
    }
    for (const name of on.kind === "host" || EFFORT > 1 ? Object.keys(CALLS) : ON_GPUS) {
      for (let seed = 1; seed <= 4; seed++) {
        const expected = await outcome(CALLS[name], seed, (list) => captured(on.device, list));
        expect(await outcome(CALLS[name], seed, (list) => on.device.run(list)), name).to.eql(
          expected,
        );
      }
    }
  });

  it("follows a sparse matrix's values, between runs and within one", async () => {
    const matrices = [sparse(), sparse([4, 3, 2, 1])];
    async function transposed(A, changes = []) {
      using y = zeros([4]);
      const x = tensor([1, 10, 100, 1000]);
      await on.device.run([changes, blas.gebsrmv(1, A, x, 0, y, { transpose: true })]);
      return await read(y);
    }
    const [A, B] = matrices;
    const other = zeros([A.values.size]);
    for (let times = 1; times <= 3; times++) {
      expect(await transposed(B)).to.eql([2000, 34, 0, 1000]);
      await A.values.write([1, 2, 3, 4].map((value) => value * times));
      expect(await transposed(A, blas.scal(2, other))).to.eql(
        [3000, 21, 0, 4000].map((n) => n * times),
      );
      expect(await transposed(A, blas.scal(2, A.values))).to.eql(
        [6000, 42, 0, 8000].map((n) => n * times),
      );
    }
    const late = blas.gebsrmv(1, A, zeros([4]), 0, zeros([4]));
    for (let i = 0; i < 2; i++) await on.device.run(late);
    A.dispose();
    expect((await rejection(on.device.run(late))).code).to.equal("DISPOSED");
  });

  it("keeps no sparse matrix alive, nor what a kernel's function holds", async function () {
    skipOutsideNode(this);
    const [device, kept] = [await openDevice({ backend: on.kind }), sparse()];
    const references = [];
    await (async () => {
      const A = sparse();
      references.push(new WeakRef(A), new WeakRef(viewOf(A.values).storage));
      for (let i = 0; i < 3; i++) {
        const [x, y] = [zeros([4]), zeros([4])];
        references.push(new WeakRef(viewOf(x).storage));
        await device.run([blas.gebsrmv(1, kept, x, 0, y), blas.gebsrmv(1, A, x, 0, y)]);
        await device.run(CALLS.kernel({ x, y }));
        y.dispose();
      }
    })();
    kept.dispose();
    const isFreed = () => !references.some((each) => each.deref()) && device.stats.liveBytes === 0;
    for (let i = 0; i < 100 && !isFreed(); i++) {
      await sleep(1);
      globalThis.gc();
      await sleep(1);
    }
    expect([isFreed(), kept.shape]).to.eql([true, [4, 4]]);
    await device.close();
  });
});
