import {
  assign,
  fromBuffer,
  kernel,
  math,
  openDevice,
  repeat,
  scalar,
  tensor,
  toBuffer,
  when,
  zeros,
} from "@flow/gpu";
import { expect } from "chai";
import {
  BOTH,
  CUDA,
  describeOn,
  GPUBufferUsage,
  rejection,
  requestPlainGpu,
  skipWithoutAdapter,
  WEBGPU,
} from "../../../../test/support/devices.js";

const main = (body) => `fn main(id: vec3u, local: vec3u, group: vec3u) {\n${body}\n}`;

function addReversed(x, y, overrides) {
  return kernel({
    name: "add reversed",
    reads: { x },
    writes: { y },
    params: { factor: 10 },
    workgroupSize: 4,
    workgroups: Math.ceil(y.size / 4),
    wgsl: main("let n = arrayLength(&y);\nif (id.x < n) { y[id.x] += factor * x[n - 1u - id.x]; }"),
    host: (given) =>
      given.y.forEach((old, i) => (given.y[i] = old + given.factor * given.x.at(-1 - i))),
    ...overrides,
  });
}

describeOn(BOTH, "a user's kernel", (on) => {
  it("sees views as packed arrays, and leaves other elements alone", async () => {
    const [x, y] = [
      tensor([
        [1, 2],
        [3, 4],
      ]),
      tensor([1, 2, 3, 4, 5, 6, 7, 8]),
    ];
    await on.device.run(addReversed(x.T, y.slice([1, null, 2])));
    expect([...(await y.read())]).to.deep.equal([1, 42, 3, 24, 5, 36, 7, 18]);
  });

  it("reads the old values of what it also writes, and takes scalars", async () => {
    const [x, s] = [tensor([1, 2, 3]), scalar(2)];
    await on.device.run([
      addReversed(x, x),
      addReversed(x.at(0), s),
      addReversed(zeros([0]), zeros([0])),
    ]);
    expect([...(await x.read()), await s.item()]).to.deep.equal([31, 22, 13, 312]);
  });

  it("is skipped inside a false when", async () => {
    const [x, y] = [tensor([1, 2]), tensor([0, 0])];
    await on.device.run([0, 1].map((flag) => when(scalar(flag), addReversed(x, y))));
    expect([...(await y.read())]).to.deep.equal([20, 10]);
  });
});

describeOn(WEBGPU, "a user's WGSL", (on) => {
  it("may use barriers, its own names and parameters in uniform control flow, under a guard", async () => {
    const [data, words] = [tensor(Uint32Array.of(1, 2, 3, 4)), zeros([4], { dtype: "u32" })];
    const wgsl = `var<workgroup> ring: array<u32, 4>;
      fn emit(value: u32) -> u32 { return value; }
      ${main(`var mine = data[local.x];
        for (var turn = 0.0; turn < turns; turn += 1.0) {
          ring[local.x] = mine;
          workgroupBarrier();
          mine = ring[(local.x + 1u) % 4u];
          workgroupBarrier();
        }
        words[local.x] = emit(mine);`)}`;
    const options = {
      reads: { data },
      writes: { words },
      params: { turns: 3 },
      workgroupSize: 4,
      workgroups: 1,
    };
    await on.device.run(when(scalar(1), kernel({ name: "rotate", ...options, wgsl })));
    expect([...(await words.read())]).to.deep.equal([4, 1, 2, 3]);
  });

  it("gets ids in three dimensions, past 65,535 workgroups along one", async () => {
    const [width, height, depth] = [66_000, 2, 2];
    const out = zeros([depth, height, width], { dtype: "u32" });
    const wgsl = main(
      `out[(id.z * ${height}u + id.y) * ${width}u + id.x] = group.x * 4u + group.z * 2u + local.y;`,
    );
    await on.device.run(
      kernel({
        name: "ids",
        writes: { out },
        workgroupSize: [1, 2],
        workgroups: [width, 1, depth],
        wgsl,
      }),
    );
    expect(
      (await out.read()).findIndex((id, i) => id !== (i % width) * 4 + Math.floor(i / width)),
    ).to.equal(-1);
  });

  it("is blamed at its own line", async () => {
    const capture = on.device.capture(
      addReversed(zeros([2]), zeros([2]), { wgsl: main("let a = 1;\n  y[0] = nothing;") }),
    );
    const error = await rejection(capture.run());
    expect(error.code).to.equal("SHADER_ERROR");
    expect(error.message)
      .to.match(/^add reversed: .*line 3, column 10 .*nothing/)
      .and.include("  y[0] = nothing;");
    expect(await rejection(capture.ready)).to.equal(error);
  });

  it("is refused past the device's limits", () => {
    const operation = addReversed(zeros([2]), zeros([2]), { workgroupSize: 5000 });
    expect(() => on.device.capture(operation)).to.throw("5000 threads in workgroupSize");
  });
});

describeOn(CUDA, "a user's CUDA", (on) => {
  const run = (body) => `__device__ void run(uint3 id, uint3 local, uint3 group) {\n${body}\n}`;
  const cuda = run("if (id.x < y_length) y[id.x] += factor * x[x_length - 1 - id.x];");
  const host = () => expect.fail("the host function ran");

  for (const dtype of ["f16", "f32", "f64", "i32", "u32"]) {
    it(`goes before the host function, and sees views of ${dtype} as packed arrays`, async () => {
      const [x, y] = [tensor([1, 2, 3], { dtype }), tensor([1, 2, 3, 4, 5], { dtype })];
      const plain = cuda.replace("+=", "= y[id.x] +");
      const step = addReversed(x, y.slice([0, null, 2]), { wgsl: undefined, cuda: plain, host });
      await on.device.run([step, when(scalar(0), step)]);
      expect([...(await y.read())]).to.deep.equal([31, 2, 23, 4, 15]);
    });
  }

  it("may use barriers, functions of its own, complex numbers and three dimensions", async () => {
    const z = zeros([2, 2, 4], { dtype: "c128" });
    const source = `__device__ double twice(double x) { return 2 * x; }
      ${run(`__shared__ unsigned ring[4];
        ring[local.x] = id.x + 4 * (id.y + 2 * id.z);
        __syncthreads();
        z[ring[local.x]].x = ring[(local.x + 1) % 4];
        z[ring[local.x]].y = twice(group.z);`)}`;
    const sizes = { workgroupSize: 4, workgroups: [1, 2, 2] };
    await on.device.run(kernel({ name: "ring", writes: { z }, ...sizes, cuda: source }));
    const wanted = Array.from({ length: 16 }, (_, i) => [(i & 12) + ((i + 1) % 4), 2 * (i >> 3)]);
    expect([...(await z.read())]).to.deep.equal(wanted.flat());
  });

  it("is blamed at its own line", async () => {
    const broken = addReversed(zeros([2]), zeros([2]), { cuda: run("int a;\ny[0] = nothing;") });
    const error = await rejection(on.device.run(broken));
    expect(error.code).to.equal("SHADER_ERROR");
    expect(error.message).to.match(/^add reversed: [^]*cuda\W3\b.*nothing/);
  });

  it("is refused past the device's limits", () => {
    const operation = addReversed(zeros([2]), zeros([2]), { cuda, workgroupSize: 5000 });
    expect(() => on.device.capture(operation)).to.throw("5000 threads in workgroupSize");
  });
});

describeOn(WEBGPU, "a user's kernel with no WGSL", (on) => {
  it("is refused", () => {
    const operation = addReversed(zeros([2]), zeros([2]), { wgsl: undefined });
    expect(() => on.device.capture(operation)).to.throw("Give the kernel a wgsl source");
  });
});

describeOn(["host", ...CUDA], "a user's host function", (on) => {
  it("may stand alone, in a loop, on any type, and its f16 results are rounded", async () => {
    const [half, double] = [zeros([1], { dtype: "f16" }), scalar(0, { dtype: "f64" })];
    function host(values) {
      values.half[0] = 2049;
      values.double[0] += 0.1;
    }
    const step = kernel({ name: "alone", writes: { half, double }, host });
    await on.device.run(repeat([step, assign(double, math.mul(double, 2))], { times: 2 }));
    expect([await half.item(), await double.item()]).to.deep.equal([2048, (0.2 + 0.1) * 2]);
  });

  it("is required", () => {
    const operation = addReversed(zeros([2]), zeros([2]), { host: undefined });
    expect(() => on.device.capture(operation)).to.throw("Give the kernel a host function");
  });

  it("spoils its outputs when it throws, or is async", async () => {
    for (const host of [() => JSON.parse("{"), async () => {}]) {
      const y = zeros([2]);
      expect((await rejection(on.device.run(addReversed(zeros([2]), y, { host })))).code).to.equal(
        "KERNEL_FAILED",
      );
      expect((await rejection(y.read())).code).to.equal("SPOILED");
    }
  });
});

describe("kernel refuses", () => {
  const x = zeros([4]);
  const cases = {
    "reads.x is f64": { reads: { x: zeros([4], { dtype: "f64" }) } },
    "reads must be a record": { reads: [x] },
    "each name in params must be used once": { params: { x: 1 } },
    "each name in reads must be a WGSL name": { reads: { "a b": x } },
    'do not need, but it is "storage"': { params: { storage: 1 } },
    "params.n must be exact as an f32": { params: { n: 2 ** 24 + 1 } },
    "workgroups must be an integer of 0 or more": { workgroups: 1.5 },
    "wgsl must be code with fn main": { wgsl: "fn other() {}" },
    "writes.a and writes.b share elements": { writes: { a: x, b: x.slice([1, 2]) } },
  };
  for (const [message, overrides] of Object.entries(cases)) {
    it(message, () => expect(() => addReversed(x, zeros([4]), overrides)).to.throw(message));
  }
});

describe("toBuffer and fromBuffer", () => {
  let gpu, device;
  const bufferOf = (size, usage = GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST) =>
    gpu.createBuffer({ size, usage });

  before(async function () {
    gpu = await requestPlainGpu();
    if (!gpu) skipWithoutAdapter(this);
    device = await openDevice({ device: gpu });
  });
  after(() => device?.close());

  it("copy packed elements on the GPU, in order with other work", async () => {
    const [x, y, buffer] = [
      tensor([
        [1, 2],
        [3, 4],
      ]),
      zeros([8]),
      bufferOf(16),
    ];
    await device.run([
      assign(x, math.mul(x, 2)),
      toBuffer(x.T, buffer),
      when(scalar(0), toBuffer(x, buffer)),
      when(scalar(1), fromBuffer(buffer, y.slice([0, null, 2]))),
    ]);
    expect(device.stats.downloads).to.equal(0);
    expect([...(await y.read())]).to.deep.equal([2, 0, 6, 0, 4, 0, 8, 0]);
  });

  it("take what the page wrote", async () => {
    const [x, buffer] = [zeros([2], { dtype: "f64" }), bufferOf(64)];
    gpu.queue.writeBuffer(buffer, 0, Float64Array.of(0.1, 1e300));
    await device.run(fromBuffer(buffer, x));
    expect([...(await x.read())]).to.deep.equal([0.1, 1e300]);
  });

  it("refuse an unfit buffer, a destroyed one, and the host", async () => {
    const [x, buffer] = [zeros([4]), bufferOf(16)];
    expect(() => toBuffer(x, bufferOf(8))).to.throw("gpuBuffer.size must be at least 16");
    expect(() => toBuffer(x, bufferOf(16, GPUBufferUsage.VERTEX))).to.throw("COPY_DST");
    const host = await openDevice({ backend: "host" });
    expect(() => host.capture(toBuffer(x, buffer))).to.throw("no GPU buffers");
    buffer.destroy();
    expect((await rejection(device.run(fromBuffer(buffer, x)))).message).to.match(/^fromBuffer: /);
  });
});
