import { openDevice, zeros } from "@flow/gpu";
import { expect } from "chai";
import { describeCuda, increment } from "./on-cuda.js";
import { watchEach } from "./watched-driver.js";

const LENGTH = 2 ** 22;

describeCuda("a write of 16 MiB to a tensor on the device", () => {
  const on = watchEach();

  async function written(interfere?) {
    const [x, data] = [zeros([LENGTH]), new Float32Array(LENGTH).map((_, i) => i % 1000)];
    await on.device.run(increment(x.at(0)));
    on.driver.interfere = interfere;
    const before = on.device.stats.uploads;
    const writing = x.write(data);
    data.fill(-1);
    await writing;
    return { x, uploads: on.device.stats.uploads - before };
  }
  const someOf = (x) => Promise.all([0, 1234, LENGTH - 1].map((i) => x.at(i).item()));

  it("goes there at once, and keeps nothing of the array", async () => {
    const { x, uploads } = await written();
    expect(uploads).to.equal(1);
    await on.device.run(increment(x.at(0)));
    expect(await someOf(x)).to.deep.equal([1, 234, 303]);
  });

  it("is seen by another device, and outlives this one", async () => {
    const { x } = await written();
    await on.device.close();
    const host = await openDevice({ backend: "host" });
    await host.run(increment(x.at(0)));
    await host.close();
    expect(await someOf(x)).to.deep.equal([1, 234, 303]);
  });

  it("takes the usual way if the driver cannot pin the array", async () => {
    const { x, uploads } = await written((name) => (name.startsWith("cuMemHostRegister") ? 2 : 0));
    expect(uploads).to.equal(0);
    await on.device.run(increment(x.at(0)));
    expect(await someOf(x)).to.deep.equal([1, 234, 303]);
  });
});
