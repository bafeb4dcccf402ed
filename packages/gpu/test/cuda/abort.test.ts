import { setTimeout as sleep } from "node:timers/promises";
import { assign, kernel, math, repeat, zeros } from "@flow/gpu";
import { expect } from "chai";
import { rejection } from "../../../../test/support/devices.js";
import { describeCuda, increment, largeProduct, listOf } from "./on-cuda.js";
import { watchEach } from "./watched-driver.js";

const endless = (operations) => repeat(operations, { times: 1e12 });
const counter = (length) => zeros([length], { dtype: "i32" });

describeCuda("an abort", () => {
  const on = watchEach();

  /** Aborts once timers have fired a few times since the launch. Gives the number of launches. */
  async function interrupt(capture, meanwhile = async () => {}) {
    const [controller, before] = [new AbortController(), on.driver.launches.length];
    let error;
    const running = rejection(capture.run({ signal: controller.signal })).then((e) => (error = e));
    while (on.driver.launches.length === before && !error) await sleep(1);
    for (let turn = 0; turn < 5; turn++) await sleep(4);
    await meanwhile().finally(() => controller.abort("enough"));
    expect(await running).to.equal("enough");
    return on.driver.launches.length - before;
  }

  it("ends a loop on the device after whole passes, and the capture runs again", async () => {
    const [x, y] = [counter(3), counter(5)];
    const capture = on.device.capture(endless([increment(x), increment(y)]));
    let before = 0;
    for (let round = 0; round < 2; round++) {
      expect(await interrupt(capture)).to.equal(1);
      expect(await x.at(0).item())
        .to.equal(await y.at(4).item())
        .and.be.above(before);
      before = await x.at(0).item();
    }
  });

  it("is awaited without polling", async () => {
    await interrupt(on.device.capture(endless(increment(counter(3)))), async () => {
      expect((await on.driver.during(() => sleep(50))).calls).to.not.include("cuEventQuery");
    });
  });

  it("keeps what came before the loop, and spoils what should have come after", async () => {
    const [before, x, after] = [counter(2), counter(3), counter(3)];
    await interrupt(
      on.device.capture([increment(before), endless(increment(x)), assign(after, math.add(x, 1))]),
    );
    expect(await listOf(before)).to.deep.equal([1, 1]);
    expect((await rejection(after.read())).code).to.equal("SPOILED");
  });

  it("ends loops in loops, and loops side by side", async () => {
    const [x, y, z] = [counter(3), counter(3), counter(3)];
    expect(await interrupt(on.device.capture(endless(endless(increment(z)))))).to.equal(1);
    expect(
      await interrupt(on.device.capture([endless(increment(x)), endless(increment(y))])),
    ).to.equal(1);
  });

  it("ends a loop around cuBLAS", async () => {
    const [{ step, values }, passes] = [largeProduct(), counter(2)];
    expect(await interrupt(on.device.capture(endless([step, increment(passes)])))).to.equal(1);
    expect(await values()).to.deep.equal([await passes.at(0).item()]);
  });

  it("ends a loop that the host drives", async () => {
    const [x, y] = [counter(3), counter(3)];
    const onHost = kernel({
      name: "count",
      writes: { y },
      host: (arrays) => {
        arrays.y[0]++;
      },
    } as never);
    await interrupt(on.device.capture(endless([increment(x), onHost])));
    expect(await x.at(0).item()).to.equal(await y.at(0).item());
  });

  it("does not stop the next run's loop", async () => {
    await interrupt(on.device.capture(endless(increment(counter(3)))));
    const x = counter(3);
    await on.device.run(repeat(increment(x), { times: 1000 }));
    expect(await x.at(0).item()).to.equal(1000);
  });
});
