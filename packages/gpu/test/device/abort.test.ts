import { assign, kernel, math, repeat, scalar, tensor, when, zeros } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn, GPU, rejection } from "../../../../test/support/devices.js";

const increment = (x) => assign(x, math.add(x, 1));
const listOf = async (t) => [...(await t.read())];

/** A signal that turns at the first look after the device's next dispatch. */
function abortingAfterDispatch(device) {
  const [controller, before] = [new AbortController(), device.stats.dispatches];
  return Object.defineProperty(controller.signal, "aborted", {
    get() {
      if (device.stats.dispatches > before) controller.abort("late");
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
    expect(await rejection(capture.run({ signal }))).to.equal("late");
    expect(await listOf(x)).to.deep.equal([7, 7, 7]);
  });
});

describeOn(GPU, "a loop of a user's kernel, whose cost is unknown,", (on) => {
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

describeOn(GPU, "a loop in f64, which is slow,", (on) => {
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
