import { assign, kernel, math, reduce, repeat, scalar, tensor, when, zeros } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn, GPU, PLAIN_GPU } from "../../../../test/support/devices.js";
import { WatchedGpu } from "./watched-gpu.js";

/** u32 elements that count from 0, made on the device from two short vectors. */
function counting(rows, columns) {
  const ramp = (length, step) => tensor(Uint32Array.from({ length }, (_, i) => i * step));
  const matrix = zeros([rows, columns], { dtype: "u32" });
  const fill = assign(matrix, math.add(ramp(rows, columns).reshape([rows, 1]), ramp(columns, 1)));
  return { matrix, fill };
}

async function expectEach(t, wanted) {
  const values = await t.read();
  const wrong = values.findIndex((value, i) => value !== wanted(i) >>> 0);
  expect(wrong, `first wrong position, with ${values[wrong]}`).to.equal(-1);
}

/** Every kind of kernel: element by element, transposing, and reducing rows, columns and all. */
async function checkKernels(device, rows, columns) {
  const { matrix, fill } = counting(rows, columns);
  const [turned, rowSums, columnMaxima, last] = [[columns, rows], [rows, 1], [1, columns], []].map(
    (shape) => zeros(shape, { dtype: "u32" }),
  );
  const operations = [
    fill,
    assign(turned, matrix.T),
    reduce(rowSums, "sum", matrix),
    reduce(columnMaxima, "max", matrix),
    reduce(last, "max", turned),
  ];
  await device.capture(operations, { fuse: false }).run();
  await expectEach(turned, (i) => (i % rows) * columns + Math.floor(i / rows));
  await expectEach(rowSums, (i) => Math.imul(i * columns, columns) + (columns * (columns - 1)) / 2);
  await expectEach(columnMaxima, (j) => (rows - 1) * columns + j);
  expect(await last.item()).to.equal(rows * columns - 1);
  for (const t of [matrix, turned]) t.dispose();
}

describeOn(GPU, "large work", (on) => {
  it("is right in every kind of kernel (1 GiB and over 65,535 workgroups on a GPU)", async () => {
    const [rows, columns] = on.device.info.software ? [70_001, 5] : [2 ** 20 - 1, 256];
    await checkKernels(on.device, rows, columns);
  });

  it("runs each of a user's 70,001 workgroups once", async () => {
    const x = zeros([70_002], { dtype: "u32" });
    const wgsl = "fn main(id: vec3u, local: vec3u, group: vec3u) { x[group.x] += id.x + 1; }";
    const cuda =
      "__device__ void run(uint3 id, uint3 local, uint3 group) { x[group.x] += id.x + 1; }";
    await on.device.run(
      kernel({ name: "k", writes: { x }, workgroupSize: 1, workgroups: 70_001, wgsl, cuda }),
    );
    await expectEach(x, (i) => (i + 1) % 70_002);
  });
});

describeOn(BOTH, "a long f32 sum", (on) => {
  it("stays accurate (2^26 terms, or 2^21 in software)", async () => {
    const data = new Float32Array(on.device.info.software ? 2 ** 21 : 2 ** 26);
    let exact = 0;
    for (let i = 0; i < data.length; i++) {
      data[i] = (Math.imul(i, 0x9e3779b1) >>> 0) / 2 ** 32;
      exact += data[i];
    }
    const [x, tenths] = [tensor(data), scalar(0.1).broadcastTo([data.length])];
    const [mixed, equal, halves] = [scalar(), scalar(), zeros([2, 1])];
    await on.device.run([
      reduce(mixed, "sum", x),
      reduce(equal, "sum", tenths),
      reduce(halves, "sum", x.reshape([2, -1])),
    ]);
    const [first, second] = await halves.read();
    expect((await mixed.item()) / exact).to.be.closeTo(1, 1e-6);
    expect((first + second) / exact).to.be.closeTo(1, 1e-6);
    // Equal terms all round the same way. One running f32 sum would stop growing at 2^21.
    expect((await equal.item()) / (0.1 * data.length)).to.be.closeTo(1, 1e-5);
    x.dispose();
  });
});

describeOn(["host"], "loops and conditions", (on) => {
  it("nest up to their limit, and are refused before the stack runs out", async () => {
    const [x, flag] = [scalar(), scalar(1)];
    function nested(depth) {
      let inner = assign(x, 7);
      for (let i = 0; i < depth; i++)
        inner = i % 2 ? when(flag, inner) : repeat(inner, { times: 1 });
      return inner;
    }
    await on.device.run([nested(128), nested(128)]);
    expect(await x.item()).to.equal(7);
    expect(() => on.device.capture(nested(10_000))).to.throw(/129 deep .* limit is 128/);
  });
});

describeOn(PLAIN_GPU, "a tensor", (on) => {
  it("at the binding limit works to its last element", async () => {
    const x = zeros([2 ** 25]);
    await x.at(-1).write(4);
    await on.device.run(assign(x.slice([-2, null]), math.add(x.slice([-2, null]), 1)));
    expect([...(await x.slice([-3, null]).read())]).to.deep.equal([0, 1, 5]);
    x.dispose();
  });

  it("past it is refused at capture, with its size and the limit, and stays usable", async () => {
    for (const length of [2 ** 25 + 1, 33_792_000, 2 ** 31 - 1]) {
      const [x, before] = [zeros([length], { name: "big" }), on.device.stats.pipelines];
      expect(() => on.device.capture(assign(x, math.exp(x))))
        .to.throw(
          `assign: the storage of big takes ${4 * length} bytes, and this device's limit is ${2 ** 27}.`,
        )
        .with.property("code", "LIMIT_EXCEEDED");
      expect([on.device.stats.pipelines, await x.at(-1).item()]).to.deep.equal([before, 0]);
    }
  });
});

describe("a device's other limits", () => {
  let gpu;
  beforeEach(async function () {
    gpu = await WatchedGpu.request(this);
  });
  afterEach(() => gpu?.real.destroy());

  /** The sum of max(x, n) over `count` integers n, with each number a parameter of one kernel. */
  function manyNumbers(x, count, first = 1) {
    if (count === 1) return math.max(x, first);
    const half = count >> 1;
    return math.add(manyNumbers(x, half, first), manyNumbers(x, count - half, first + half));
  }

  it("on workgroups along an axis folds every kind of kernel", async () => {
    gpu.front.limits.maxComputeWorkgroupsPerDimension = 3;
    await checkKernels(await gpu.open(), 1301, 67);
  });

  it("on a structure's members is kept, however many strides a kernel has", async () => {
    // Twelve axes that cannot merge, in each of 90 views.
    const [shape, strides] = [Array(12).fill(2), Array(12).fill(3)];
    const x = tensor(Int32Array.from({ length: 200 }, (_, i) => i));
    const views = Array.from({ length: 90 }, (_, offset) => x.view({ shape, strides, offset }));
    const out = zeros(shape, { dtype: "i32" });
    await (await gpu.open()).run(assign(out, math.add(...views)));
    expect((await out.read()).at(-1)).to.equal((89 * 90) / 2 + 90 * 36);
    const [members] = gpu.shaders.at(-1).match(/struct flow_Given.*/);
    expect(members.split(":").length - 1).to.be.within(1000, 1023);
  });

  it("on a kernel's parameters is reported at capture", async () => {
    gpu.front.limits.maxUniformBufferBindingSize = 256;
    const [device, x] = [await gpu.open(), zeros([2])];
    expect(() => device.capture(assign(x, manyNumbers(x, 64)))).to.throw(/bytes.* limit is 256/);
  });
});
