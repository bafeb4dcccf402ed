import {
  assign,
  fromBuffer,
  kernel,
  math,
  openDevice,
  reduce,
  scalar,
  tensor,
  toBuffer,
  when,
  zeros,
} from "@flow/gpu";
import { getFloat16 } from "@petamoriken/float16";
import { expect } from "chai";
import { describeOn, GPU, GPUBufferUsage, PLAIN_GPU } from "../../../../test/support/devices.js";
import { CHUNK_BYTES } from "../../src/backends/webgpu/runtime/transfers.js";
import { WatchedGpu } from "./watched-gpu.js";

const increment = (x) => assign(x, math.add(x, 1));
const listOf = async (t) => [...(await t.read())];

/** Which of the device's counts `work` changes, and by how much. */
async function cost(device, work) {
  const before = device.stats;
  await work();
  const changes = Object.entries<number>(device.stats).map(([key, n]) => [key, n - before[key]]);
  return Object.fromEntries(changes.filter(([, change]) => change !== 0));
}

async function moves(device, work) {
  const { uploads = 0, downloads = 0 } = await cost(device, work);
  return `${uploads} up, ${downloads} down`;
}

function firstDifference(actual, expected) {
  expect(actual.length).to.equal(expected.length);
  return actual.findIndex((value, i) => !Object.is(value, expected[i]));
}

describeOn(GPU, "data", (on) => {
  const movesOf = (operations) => moves(on.device, () => on.device.run(operations));

  it("goes up when first needed, and comes back only when read, once", async () => {
    const [x, y] = [tensor([1, 2]), zeros([2])];
    expect(await moves(on.device, () => on.device.capture(increment(x)).ready)).to.equal(
      "0 up, 0 down",
    );
    expect(await movesOf([assign(y, x), increment(y)])).to.equal("1 up, 0 down");
    expect(await moves(on.device, () => x.read())).to.equal("0 up, 0 down");
    const readOften = () => Promise.all([y.read(), y.read()]).then(() => y.at(0).item());
    expect(await moves(on.device, readOften)).to.equal("0 up, 1 down");
    expect(await movesOf(assign(x, y))).to.equal("0 up, 0 down");
    expect(await moves(on.device, () => x.write([7, 8]))).to.equal("0 up, 0 down");
    expect(await movesOf(assign(y, math.add(x, y)))).to.equal("1 up, 0 down");
    expect(await listOf(y)).to.deep.equal([9, 11]);
  });

  it("is not uploaded if it is zeros, or certainly overwritten whole", async () => {
    const fresh = () => tensor([1, 2, 3, 4], { shape: [2, 2] });
    const [seen, part, guarded] = [zeros([2]), fresh(), fresh()];
    await seen.read();
    expect(await movesOf(increment(seen))).to.equal("0 up, 0 down");
    expect(await movesOf(assign(fresh().T, 5))).to.equal("0 up, 0 down");
    expect(await movesOf(reduce(scalar(3), "sum", seen))).to.equal("0 up, 0 down");
    expect(await movesOf(assign(part.at(0), 5))).to.equal("1 up, 0 down");
    expect(await movesOf(when(scalar(), assign(guarded, 5)))).to.equal("1 up, 0 down");
    expect([await listOf(part), await listOf(guarded)].join(" ")).to.equal("5,5,3,4 1,2,3,4");
  });

  it("stays current on every device that has only read it", async () => {
    const other = await openDevice({ backend: "webgpu" });
    const [x, y] = [zeros([2]), zeros([2])];
    await on.device.run(increment(x));
    expect(await moves(on.device, () => other.run(assign(y, x)))).to.equal("0 up, 1 down");
    expect(await moves(other, () => other.run(assign(y, x)))).to.equal("0 up, 0 down");
    expect(await movesOf(increment(x))).to.equal("0 up, 0 down");
    expect(await moves(other, () => other.run(assign(y, x)))).to.equal("1 up, 0 down");
    await other.close();
    expect(await listOf(y)).to.deep.equal([2, 2]);
  });

  it("finds zeros in a scalar whose place another has had", async () => {
    const [old, fresh] = [scalar(), scalar()];
    await on.device.run(assign(old, 9));
    old.dispose();
    await on.device.run(increment(fresh));
    expect(await fresh.item()).to.equal(1);
  });

  it("may be empty", async () => {
    const [none, sum] = [tensor([]), scalar(5)];
    const wgsl = "fn main(id: vec3u, local: vec3u, group: vec3u) {}";
    const sizes = { workgroupSize: 1, workgroups: 1 };
    const idle = kernel({ name: "idle", writes: { none }, wgsl, host() {}, ...sizes });
    await on.device.run([idle, increment(none), reduce(sum, "sum", none)]);
    await (await openDevice({ backend: "host" })).run(idle);
    await on.device.run(idle);
    expect([await listOf(none), await sum.item()]).to.deep.equal([[], 0]);
  });
});

describe("a borrowed GPUDevice", () => {
  let gpu;
  before(async function () {
    gpu = await WatchedGpu.request(this);
  });
  after(() => gpu?.real.destroy());

  it("sees a replay compile, allocate and upload nothing", async () => {
    const device = await gpu.open();
    const [x, sum] = [tensor([1, 2, 3]), scalar()];
    const capture = device.capture([assign(x, x.slice([null, null, -1])), reduce(sum, "sum", x)]);
    const { dispatches } = await cost(device, () => capture.run());
    const made = gpu.made;
    for (const method of ["writeBuffer", "createBindGroup", "createShaderModule"]) {
      gpu.arm({ method, strike: () => expect.fail(`a replay called ${method}`) });
      expect(await cost(device, () => capture.run())).to.deep.equal({ submits: 1, dispatches });
    }
    gpu.arm();
    expect(gpu.made).to.equal(made);
    const longer = tensor([1, 2, 3, 4, 5]);
    const twin = [assign(longer, longer.slice([null, null, -1])), reduce(sum, "sum", longer)];
    expect(await cost(device, () => device.run(twin))).not.to.have.property("pipelines");
    await device.close();
  });

  it("outlives close, which rescues tensors and frees every buffer", async () => {
    const device = await gpu.open();
    const tensors = Array.from({ length: 150 }, (_, i) => tensor(i % 2 ? [i] : [i, i]));
    const usage = GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    const own = gpu.real.createBuffer({ size: 8, usage });
    await device.run([tensors.map(increment), toBuffer(tensors[10], own)]);
    const made = gpu.made;
    await device[Symbol.asyncDispose]();
    expect(gpu.made - made, "staging buffers").to.be.within(1, 100);
    expect([gpu.buffers.size, device.stats.liveBytes]).to.deep.equal([0, 0]);
    for (const [i, t] of tensors.entries()) expect(await t.at(-1).item()).to.equal(i + 1);

    const [again, back] = [await gpu.open(), zeros([2])];
    await again.run(fromBuffer(own, back));
    expect(await listOf(back)).to.deep.equal([11, 11]);
    await again.close();
  });
});

describeOn([...GPU, ...PLAIN_GPU], "f16 transfers", (on) => {
  it("keep every bit pattern, both ways", async () => {
    const bits = new DataView(Uint16Array.from({ length: 2 ** 16 }, (_, i) => i).buffer);
    const all = Float32Array.from({ length: 2 ** 16 }, (_, i) => getFloat16(bits, 2 * i, true));
    const [halves, wide, back] = [
      tensor(all, { dtype: "f16" }),
      zeros([all.length]),
      zeros([all.length], { dtype: "f16" }),
    ];
    await on.device.run([assign(wide, math.cast(halves, "f32")), assign(back, halves)]);
    expect(firstDifference(await wide.read(), all)).to.equal(-1);
    expect(firstDifference(await back.read(), all)).to.equal(-1);
  });

  it("start and end at odd offsets", async () => {
    const expected = Float32Array.from({ length: 600_001 }, (_, i) => i % 2039);
    const [x, y] = [tensor(expected, { dtype: "f16" }), zeros([600_001], { dtype: "f16" })];
    const copy = on.device.capture(assign(y, x));
    for (const [start, stop] of [
      [1, 2],
      [3, 6],
      [8, 9],
      [599_999, 600_001],
      [600_000, 600_001],
    ]) {
      await copy.run();
      await x
        .slice([start, stop])
        .write(expected.fill(-1 - (start % 99), start, stop).subarray(start, stop));
      await copy.run();
      for (const from of [start - 1, start]) {
        const part = await y.slice([from, stop + 1]).read();
        expect(part).to.deep.equal(expected.slice(from, stop + 1));
      }
    }
    expect(firstDifference(await y.slice([1, null]).read(), expected.subarray(1))).to.equal(-1);
  });
});

describeOn(GPU, "transfers of several chunks", (on) => {
  for (const [dtype, length, Kind] of [
    ["u32", CHUNK_BYTES / 4 + 3, Uint32Array],
    ["c128", CHUNK_BYTES / 16 + 5, Float64Array],
    ["f16", CHUNK_BYTES / 2 + 7, Float32Array],
  ] as const) {
    it(`are exact in ${dtype}, into a shared array at an offset`, async () => {
      const parts = dtype === "c128" ? 2 : 1;
      const data = new Kind(length * parts);
      for (let i = 0; i < data.length; i++) data[i] = dtype === "f16" ? i % 2039 : i;
      const x = tensor(data, { dtype });
      // Once the device has written one element, it alone holds them all.
      await on.device.run(assign(x.at(0), 0));
      const shared = new Kind(new SharedArrayBuffer(data.byteLength) as never);
      await x.slice([1, null]).read({ into: shared.subarray(parts) });
      const bytesOf = (array) => Buffer.from(array.buffer).subarray(parts * Kind.BYTES_PER_ELEMENT);
      expect(bytesOf(shared).equals(bytesOf(data))).to.equal(true);
      x.dispose();
    });
  }
});
