import { assign, math, tensor } from "@flow/gpu";
import { expect } from "chai";
import { rejection } from "../../../../test/support/devices.js";
import { WatchedGpu } from "./watched-gpu.js";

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
  async function doubleTinyHalves(gpu) {
    const [device, x] = [await gpu.open(), tensor([2 ** -24, 2 ** -20], { dtype: "f16" })];
    await device.run(assign(x, math.add(x, x)));
    const values = [...(await x.read())];
    await device.close();
    return { values, isNative: gpu.shaders.at(-1).includes("enable f16") };
  }

  it("has it used only if it keeps subnormal halves", async function () {
    const gpu = await WatchedGpu.request(this, ["shader-f16"]);
    const values = [2 ** -23, 2 ** -19];
    expect(await doubleTinyHalves(gpu)).to.eql({ values, isNative: true });
    gpu.arm(behaving("vec2<f16>>(u32(a))", "vec2<f16>>(select(u32(a), 0u, a < 1024))"));
    expect(await doubleTinyHalves(gpu)).to.eql({ values, isNative: false });
    gpu.real.destroy();
  });
});
