// Each test does what an error's message says.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { assign, openDevice, reduce, scalar, tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import { rejection } from "../../../../test/support/devices.js";
import { requireVulkan } from "../../src/backends/webgpu/dawn/vulkan.js";
import { WatchedGpu } from "./watched-gpu.js";

describe("the advice works", () => {
  it("for an adapter that is not there", async () => {
    const { message } = await rejection(openDevice({ adapter: "no such adapter" }));
    expect(message).to.include('use backend: "host" in place of adapter');
    expect((await openDevice({ backend: "host" })).info.backend).to.equal("host");
  });

  it("for a Vulkan driver that is named wrongly", async function () {
    if (process.platform !== "linux") this.skip();
    const folder = mkdtempSync(join(tmpdir(), "flow-"));
    for (const file of ["driver.json", "libvulkan.so.1"]) writeFileSync(join(folder, file), "");
    const naming = (file) => {
      const env = { VK_DRIVER_FILES: join(folder, file), LD_LIBRARY_PATH: folder };
      return requireVulkan(Object.create(process, { env: { value: env } }));
    };
    const { message } = await rejection(naming("misspelt.json"));
    await naming("driver.json").finally(() => rmSync(folder, { recursive: true }));
    expect(message).to.include("VK_DRIVER_FILES names no file that exists: correct it");
  });

  it("for too many scalars", async function () {
    const gpu = await WatchedGpu.request(this);
    const device = await gpu.open();
    gpu.front.limits.maxStorageBufferBindingSize = 256;
    const scalars = Array.from({ length: 16 }, () => scalar());
    await device.run(scalars.map((each) => assign(each, 1)));
    const extra = scalar();
    const capture = device.capture(assign(extra, 5));
    expect((await rejection(capture.run())).message).to.include("Dispose of some");
    scalars[0].dispose();
    await capture.run();
    expect(await extra.item()).to.equal(5);
    await device.close();
    gpu.real.destroy();
  });

  it("for scalars that leave a reduction no room", async function () {
    const gpu = await WatchedGpu.request(this);
    const [device, next] = [await gpu.open(), await gpu.open()];
    gpu.front.limits.maxStorageBufferBindingSize = 2 ** 14 + 128;
    const [scalars, x] = [Array.from({ length: 16 }, () => scalar()), tensor([1, 2])];
    await device.run(scalars.map((each) => assign(each, 1)));
    const { message } = await rejection(device.run(reduce(scalars[0], "sum", x)));
    expect(message).to.include("Open the device anew, and keep such numbers together in a vector");
    const vector = zeros([16]);
    await next.run([assign(vector, 1), reduce(vector.at(0), "sum", x)]);
    expect(await vector.at(0).item()).to.equal(3);
    await Promise.all([device.close(), next.close()]);
    gpu.real.destroy();
  });
});
