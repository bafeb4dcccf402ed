import { assign, math, tensor } from "@flow/gpu";
import { expect } from "chai";
import { rejection } from "../../../../test/support/devices.js";
import { infoOf } from "../../src/backends/webgpu/support.js";
import { lossAfter, WatchedGpu } from "./watched-gpu.js";

/** Stands in for a device on which the WGSL `from` behaves as `to`. */
function behaving(from, to) {
  return {
    method: "createShaderModule",
    lasts: true,
    strike: (call, [{ code }]) => call({ code: code.replaceAll(from, to) }),
  };
}

describe("opening a device", () => {
  let gpu;
  beforeEach(async function () {
    gpu = await WatchedGpu.request(this);
  });
  afterEach(() => gpu?.real.destroy());

  it("leaves nothing on it, and counts nothing", async () => {
    const device = await gpu.open();
    expect([gpu.buffers.size, ...Object.values(device.stats)]).to.eql([0, 0, 0, 0, 0, 0, 0]);
  });

  it("is refused if it has fewer threads than WebGPU's core limit", async () => {
    gpu.front.limits.maxComputeInvocationsPerWorkgroup = 128;
    const { code, message } = await rejection(gpu.open());
    expect(`${code} ${message}`).to.match(/^UNSUPPORTED openDevice: .*128 threads.* needs the 256/);
  });

  const liberties = {
    "rounds a sum toward zero": ["a + b", "select(a + b, a, abs(b) < 1e-6)", /gives 1.00000011/],
    "takes 0 times anything for 0": [
      "a * b",
      "select(a * b, 0, b == 0)",
      /0 for a \* b, and not NaN/,
    ],
    "saturates a quotient": ["a / b", "min(a / b, 3e38)", /for a \/ b, and not Infinity/],
  };
  for (const [liberty, [from, to, pattern]] of Object.entries(liberties)) {
    it(`is refused if it ${liberty}, as WGSL allows`, async () => {
      gpu.arm(behaving(from, to));
      const { code, message } = await rejection(gpu.open());
      expect(`${code} ${message}`)
        .to.match(/^UNSUPPORTED .*IEEE 754.*backend: "host"/)
        .and.match(pattern as RegExp);
      expect(gpu.buffers.size).to.equal(0);
    });
  }

  it("is refused if it is lost", async () => {
    gpu.real.destroy();
    expect((await rejection(gpu.open())).code).to.equal("DEVICE_LOST");
  });
});

describe("a device with shader-f16", () => {
  let gpu;
  beforeEach(async function () {
    gpu = await WatchedGpu.request(this, ["shader-f16"]);
  });
  afterEach(() => gpu?.real.destroy());

  /** Checks arithmetic on halves of every kind. Gives the kernel that did it. */
  async function kernelOfHalves() {
    const values = [2 ** -24, -(2 ** -20), -0, 1.5, 65504, -Infinity, NaN];
    const [device, x] = [await gpu.open(), tensor(values, { dtype: "f16" })];
    await device.run(assign(x, math.add(x, x)));
    expect([...(await x.read())]).to.eql([2 ** -23, -(2 ** -19), -0, 3, Infinity, -Infinity, NaN]);
    await device.close();
    expect([gpu.buffers.size, await gpu.escapedError()]).to.eql([0, undefined]);
    return gpu.shaders.at(-1);
  }

  it("has it used", async () => {
    const kernel = await kernelOfHalves();
    expect(kernel).to.include("enable f16");
    if (!globalThis.Deno) expect(kernel).to.include("bitcast<vec2<f16>>");
  });

  it("has it used by conversions if its compiler has no bitcast to halves", async () => {
    gpu.arm(behaving("bitcast<vec2<f16>>", "nonsense"));
    expect(await kernelOfHalves()).to.include("f16(unpack2x16float(");
  });

  const flaws = {
    "loads subnormals as zero": ["f32(cells[i].half)", "f32(cells[i].half) * f32(i != 1)"],
    "stores subnormals as zero": ["let bits = cells[i].word", "let bits = cells[i].word & 0xfc00"],
    "stores nothing": ["cells[i].half =", "_ ="],
    "compiles no halves": ["enable f16", "enable nonsense"],
  };
  for (const [flaw, [from, to]] of Object.entries(flaws)) {
    it(`does without it if it ${flaw}`, async () => {
      gpu.arm(behaving(from, to));
      expect(await kernelOfHalves()).not.to.include("enable f16");
    });
  }

  it("is refused if it is lost during that trial", async () => {
    gpu.arm(lossAfter("createShaderModule"), 1);
    expect((await rejection(gpu.open())).code).to.equal("DEVICE_LOST");
  });
});

describe("a device's name", () => {
  const blank = { vendor: "", architecture: "", device: "", description: "" };
  const cases = {
    Dawn: [{ vendor: "nvidia", device: "nvidia-h100-", description: "NVIDIA: 580" }, "nvidia-h100"],
    Deno: [{ vendor: "4318", device: "9008", description: "NVIDIA H100" }, "NVIDIA H100"],
    Chrome: [{ vendor: "nvidia", architecture: "hopper" }, "nvidia hopper"],
    "Chrome for developers": [{ device: "0x2330", description: "NVIDIA H100" }, "NVIDIA H100"],
    "a runtime that gives only numbers": [{ vendor: "4318", device: "0" }, "WebGPU"],
    "a runtime that gives nothing": [{}, "WebGPU"],
  };
  for (const [runtime, [fields, name]] of Object.entries(cases)) {
    it(`is in words under ${runtime}`, () => {
      expect(infoOf({ ...blank, ...fields }).name).to.equal(name);
    });
  }

  it("is in words on this adapter", async function () {
    const gpu = await WatchedGpu.request(this);
    expect((await gpu.open()).info.name).to.match(/[a-z]{2}/i);
    gpu.real.destroy();
  });
});
