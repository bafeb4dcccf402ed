import { getEventListeners } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import { assign, kernel, math, openDevice, repeat, scalar, tensor, when, zeros } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn, rejection, WEBGPU } from "../../../../test/support/devices.js";
import { slowCompiler, WatchedGpu } from "./watched-gpu.js";

const increment = (x) => assign(x, math.add(x, 1));
const listOf = async (t) => [...(await t.read())];

/** A signal that turns at the first look after the device's next dispatch. */
function abortingAfterDispatch(device) {
  const [controller, before] = [new AbortController(), device.stats.dispatches];
  let hasTurned = false;
  return Object.defineProperty(controller.signal, "aborted", {
    get() {
      // Deno's `abort` looks at this property itself.
      if (!hasTurned && device.stats.dispatches > before) {
        hasTurned = true;
        controller.abort("late");
      }
      return controller.signal.reason !== undefined;
    },
  });
}

describeOn(BOTH, "an abort", (on) => {
  it("ends a long repeat, with whole passes made", async () => {
    const [x, y] = [zeros([3]), zeros([5])];
    const capture = on.device.capture(repeat([increment(x), increment(y)], { times: 1e12 }));
    await capture.ready;
    const [signal, start] = [AbortSignal.timeout(30), performance.now()];
    expect(await rejection(capture.run({ signal }))).to.equal(signal.reason);
    expect(performance.now() - start).to.be.below(20_000);
    expect(await x.at(0).item()).to.equal(await y.at(4).item());
  });

  it("just before a loop leaves no garbage in what the loop overwrites", async () => {
    const x = tensor([1, 2, 3]);
    const capture = on.device.capture([
      increment(zeros([2])),
      repeat(assign(x, 7), { times: 1e12 }),
    ]);
    const signal = abortingAfterDispatch(on.device);
    // CUDA takes no look of its own while a loop runs.
    const looking = setInterval(() => signal.aborted, 5);
    expect(await rejection(capture.run({ signal }))).to.equal("late");
    clearInterval(looking);
    expect(await listOf(x)).to.deep.equal([7, 7, 7]);
  });
});

describeOn(["host"], "an abort in a long list", (on) => {
  const lists = { steps: (step) => step, "short loops": (step) => repeat(step, { times: 1 }) };
  for (const [kind, wrap] of Object.entries(lists)) {
    it(`of ${kind} stops it there, and spoils what the rest should have written`, async () => {
      const outputs = Array.from({ length: 100 }, () => zeros([2]));
      const [signal, before] = [abortingAfterDispatch(on.device), on.device.stats.dispatches];
      const capture = on.device.capture(
        outputs.map((x) => wrap(increment(x))),
        { fuse: false },
      );
      expect(await rejection(capture.run({ signal }))).to.equal("late");
      expect(on.device.stats.dispatches - before).to.equal(1);
      expect(await listOf(outputs[0])).to.deep.equal([1, 1]);
      for (const x of outputs.slice(1))
        expect((await rejection(x.read())).code).to.equal("SPOILED");
    });
  }

  it("comes too late once the last step has run", async () => {
    const x = zeros([2]);
    await on.device.run(increment(x), { signal: abortingAfterDispatch(on.device) });
    expect(await listOf(x)).to.deep.equal([1, 1]);
  });
});

describe("an abort while a kernel compiles", () => {
  let gpu, device, compiler, controller;
  beforeEach(async function () {
    gpu = await WatchedGpu.request(this);
    [device, compiler, controller] = [await gpu.open(), slowCompiler(), new AbortController()];
    gpu.arm(compiler);
  });
  afterEach(() => gpu?.real.destroy());

  async function abortSoon(...runs) {
    await nextTurn();
    controller.abort("enough");
    for (const run of runs) expect(await rejection(run)).to.equal("enough");
  }

  it("rejects without it, holds up nothing, and leaves the capture fit to run", async () => {
    const [x, y] = [tensor([1, 2]), zeros([2])];
    const capture = device.capture(increment(x));
    await abortSoon(capture.run({ signal: controller.signal }));
    await device.run(assign(y, math.mul(x, x)));
    expect(await listOf(y)).to.deep.equal([1, 4]);
    compiler.finish();
    await capture.run();
    expect(await listOf(x)).to.deep.equal([2, 3]);
  });

  it("rejects the runs that wait behind it, on its device or for its tensor", async () => {
    const [x, y, { signal }] = [tensor([1, 2]), tensor([5, 6]), controller];
    const host = await openDevice({ backend: "host" });
    const first = device.run(increment(x));
    const behind = Array.from({ length: 20 }, () => device.run(increment(y), { signal }));
    expect(getEventListeners(signal, "abort")).to.have.length(1);
    await abortSoon(...behind, host.run(assign(x, 9), { signal }));
    compiler.finish();
    await first;
    expect([...(await x.read()), ...(await y.read())]).to.deep.equal([2, 3, 5, 6]);
    expect(getEventListeners(signal, "abort")).to.have.length(0);
  });
});

describeOn(WEBGPU, "a loop of a user's kernel, whose cost is unknown,", (on) => {
  const wgsl = "fn main(id: vec3u, local: vec3u, group: vec3u) { x[0] += 1; }";
  const stepOn = (x) =>
    kernel({ name: "step", writes: { x }, workgroupSize: 1, workgroups: 1, wgsl });

  it("sends one pass before it first looks at the signal", async () => {
    const x = zeros([2]);
    const signal = abortingAfterDispatch(on.device);
    const running = on.device.run(repeat(stepOn(x), { times: 500 }), { signal });
    expect(await rejection(running)).to.equal("late");
    expect(await x.at(0).item()).to.equal(1);
  });

  it("starts a replay with the chunks that the run before found to be quick", async () => {
    const x = zeros([2]);
    const capture = on.device.capture(repeat(stepOn(x), { times: 40 }));
    async function submitsOfRun() {
      const before = on.device.stats.submits;
      // On a clock that stands still, every chunk is quick.
      performance.now = () => 0;
      await capture.run().finally(() => delete performance.now);
      return on.device.stats.submits - before;
    }
    expect([await submitsOfRun(), await submitsOfRun(), await x.at(0).item()]).to.eql([7, 2, 80]);
  });

  it("keeps its chunks short while a when hides the kernel", async () => {
    const [x, before] = [zeros([2]), on.device.stats.submits];
    await on.device.run(repeat(when(scalar(0), stepOn(x)), { times: 200 }));
    expect(on.device.stats.submits - before).to.be.at.least(50);
  });
});

describeOn(WEBGPU, "a loop in f64, which is slow,", (on) => {
  async function passesBeforeFirstLook(dtype) {
    const x = zeros([on.device.info.software ? 2 ** 12 : 2 ** 22], { dtype });
    const pass = assign(x, math.add(x, ...Array(16).fill(1)));
    const signal = abortingAfterDispatch(on.device);
    await rejection(on.device.run(repeat(pass, { times: 1e6 }), { signal }));
    return (await x.at(0).item()) / 16;
  }

  it("sends fewer passes than one in f32 before it first looks at the signal", async () => {
    const [single, double] = [
      await passesBeforeFirstLook("f32"),
      await passesBeforeFirstLook("f64"),
    ];
    expect(double).to.be.within(1, single / 4);
  });
});
