import { setTimeout as sleep } from "node:timers/promises";
import { assign, math, openDevice, reduce, scalar, tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn, rejection, skipOutsideNode } from "../../../../test/support/devices.js";
import { currentHeap } from "../../src/backends/host/runtime/heap.js";
import { WatchedGpu } from "./watched-gpu.js";

const MIB = 2 ** 20;
const increment = (x) => assign(x, math.add(x, 1));

async function collect() {
  for (let i = 0; i < 2; i++) {
    globalThis.gc();
    await sleep(1);
  }
}

/** V8's background compiler holds the objects that it has seen, until it has finished. */
async function collectUntil(isFreed) {
  for (let i = 0; i < 100 && !isFreed(); i++) await collect();
}

const PARTS = 5;

/**
 * Runs `round` in equal parts, and checks that those after the second, by which all is compiled,
 * leave nothing behind. V8 sizes its heap as it likes, so only what is used of that counts.
 */
async function expectFlat(device, rounds, round) {
  const samples = [];
  for (let part = 0; part < PARTS; part++) {
    for (let done = 0; done < rounds / PARTS; done += 20)
      await Promise.all(Array.from({ length: 20 }, round));
    await collect();
    const { rss, heapTotal, heapUsed } = process.memoryUsage();
    samples.push({ heapUsed, native: rss - heapTotal, ...device.stats });
  }
  const [before, after] = [samples[1], samples.at(-1)];
  expect(after.liveBytes).to.be.at.most(before.liveBytes);
  expect(after.pipelines).to.equal(before.pipelines);
  expect(after.heapUsed - before.heapUsed, "heap").to.be.below(MIB);
  expect(after.native - before.native, "resident memory outside the heap").to.be.below(32 * MIB);
}

describeOn(BOTH, "memory stays flat", (on) => {
  it("over many replays", async () => {
    const [x, rounds] = [zeros([8]), on.device.info.software ? 3000 : 100_000];
    const capture = on.device.capture(increment(x));
    await expectFlat(on.device, rounds, () => capture.run());
    expect(await x.at(7).item()).to.equal(rounds);
  });

  it("over rounds of make, run and dispose", async () => {
    const rounds = on.kind === "host" ? 1000 : on.device.info.software ? 300 : 10_000;
    await expectFlat(on.device, rounds, async (_, i) => {
      const [x, sum] = [tensor(new Float32Array(200 + i).fill(i)), scalar()];
      await on.device.run([assign(x, x.slice([null, null, -1])), reduce(sum, "sum", x)]);
      expect(await sum.item()).to.equal(i * (200 + i));
      x.dispose();
      sum.dispose();
    });
  });
});

describeOn(["host"], "a dropped tensor", (on) => {
  it("is not kept alive by its device", async function () {
    skipOutsideNode(this);
    const use = () => on.device.run(increment(zeros([16 * MIB]).slice([0, 9])));
    await collect();
    const before = process.memoryUsage().arrayBuffers;
    const growth = () => process.memoryUsage().arrayBuffers - before;
    await use();
    await collectUntil(() => growth() < 32 * MIB);
    expect(growth()).to.be.below(32 * MIB);
  });
});

describe("the scratch arrays of a host capture that is kept", () => {
  const endings = {
    "it is disposed of": (_device, capture) => capture.dispose(),
    "its device is closed": (device) => device.close(),
  };
  for (const [when, end] of Object.entries(endings)) {
    it(`are freed when ${when}`, async () => {
      const [device, x] = [
        await openDevice({ backend: "host" }),
        tensor(new Float32Array(4 * MIB)),
      ];
      const capture = device.capture(assign(x, x.slice([null, null, -1])));
      await capture.run();
      const heap = currentHeap();
      const before = heap.liveBytes;
      await end(device, capture);
      expect(before - heap.liveBytes).to.be.above(15 * MIB);
      expect((await rejection(capture.run())).code).to.be.oneOf(["DISPOSED", "DEVICE_CLOSED"]);
      expect([x.size, device.info.backend]).to.deep.equal([4 * MIB, "host"]);
    });
  }
});

describe("a GPU's memory", () => {
  let gpu, device;
  before(async function () {
    gpu = await WatchedGpu.request(this);
  });
  beforeEach(async () => (device = await gpu.open()));
  afterEach(() => device.close());
  after(() => gpu?.real.destroy());

  it("is freed by dispose once earlier runs are done, and not before", async () => {
    const [x, y] = [tensor(new Float32Array(1000).fill(3)), zeros([1000])];
    const capture = device.capture([assign(x, x.slice([null, null, -1])), assign(y, x)]);
    const running = capture.run();
    capture.dispose();
    x.dispose();
    await running;
    expect([await y.at(999).item(), device.stats.liveBytes]).to.deep.equal([3, 4000]);
    y.dispose();
    expect(device.stats.liveBytes).to.equal(0);
  });

  it("is reclaimed from tensors and captures that are dropped", async () => {
    const kept = zeros([4]);
    const use = (x) => device.capture([reduce(scalar(), "sum", x), assign(x, x.T)]).run();
    await Promise.all([device.run(increment(kept)), use(zeros([30, 30])), use(zeros([20, 20]))]);
    await collectUntil(() => device.stats.liveBytes <= 16);
    expect(device.stats.liveBytes).to.equal(16);
    expect(await kept.at(0).item()).to.equal(1);
  });

  it("does not fill with dropped tensors that the collector has no cause to look for", async () => {
    let asked = 0;
    for (; asked < 1024 * MIB && device.stats.liveBytes >= asked; asked += 32 * MIB) {
      await device.run(assign(zeros([8 * MIB]).at(0), 1));
      // Collecting goes on in the background, and a GPU could outrun it.
      if (asked > 256 * MIB) await sleep(50);
    }
    expect(device.stats.liveBytes).to.be.below(asked);
  });

  it("does not double while many large tensors move at once", async () => {
    const tensors = Array.from({ length: 16 }, (_, i) => tensor(new Float32Array(2 * MIB).fill(i)));
    gpu.peakBytes = 0;
    await device.run(tensors.map((t) => increment(t.at(0))));
    const results = await Promise.all(tensors.map((t) => t.read()));
    expect(results.map((values) => values[0] + values.at(-1))).to.eql(
      tensors.map((_, i) => 2 * i + 1),
    );
    expect(gpu.peakBytes).to.be.below(device.stats.liveBytes + 130 * MIB);
  });
});

describeOn(["webgpu"], "runs that nobody awaits", () => {
  it("are not all sent before the first has ended", async () => {
    const device = await openDevice({ backend: "webgpu" });
    const x = zeros([2]);
    const capture = device.capture(increment(x));
    await capture.run();
    const runs = Array.from({ length: 1000 }, () => capture.run());
    await runs[0];
    expect(device.stats.submits).to.be.below(300);
    expect(await x.at(0).item()).to.equal(1001);
    await device.close();
  });
});
