// Each test does what an error's message says.
import { assign, openDevice, reduce, scalar, tensor } from "@flow/gpu";
import { expect } from "chai";
import { rejection } from "../../../../test/support/devices.js";
import { WatchedGpu } from "./watched-gpu.js";

describe("the advice works", () => {
  it("for an adapter that is not there", async () => {
    const { message } = await rejection(openDevice({ adapter: "no such adapter" }));
    expect(message).to.include('use backend: "host" in place of adapter');
    expect((await openDevice({ backend: "host" })).info.backend).to.equal("host");
  });

  it("for too many scalars", async function () {
    const gpu = await WatchedGpu.request(this);
    const device = await gpu.open();
    gpu.front.limits.maxStorageBufferBindingSize = 256;
    const scalars = Array.from({ length: 16 }, () => scalar());
    await device.run(scalars.map((each) => assign(each, 1)));
    const [extra, sum] = [scalar(), reduce(scalars[1], "sum", tensor([1, 2]))];
    const capture = device.capture(assign(extra, 5));
    expect((await rejection(capture.run())).message).to.include("Dispose of some");
    scalars[0].dispose();
    await capture.run();
    expect(await extra.item()).to.equal(5);

    expect((await rejection(device.run(sum))).message).to.include("Open the device anew");
    await device.close();
    gpu.real.destroy();
  });
});
