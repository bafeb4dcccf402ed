import { FlowError } from "@flow/core";
import { assign, kernel, math, openDevice, reduce, repeat, scalar, tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import {
  BOTH,
  describeOn,
  GPU,
  rejection,
  skipOutsideNode,
  WEBGPU,
} from "../../../../test/support/devices.js";
import { FAULTS, lossAfter, slowCompiler, WatchedGpu } from "./watched-gpu.js";

const increment = (x) => assign(x, math.add(x, 1));
const listOf = async (t) => [...(await t.read())];
const codeOf = async (promise) => (await rejection(promise)).code;
const outcomeOf = (promise) =>
  promise.then(
    (value) => ({ value }),
    (error) => ({ error }),
  );

/** Large enough to be uploaded through a mapped buffer. */
const large = Float32Array.from({ length: 300_000 }, (_, i) => i);

/** A run with an upload and a loop, a second run that does not wait for it, and a read. */
function scenario(device) {
  const [input, stop] = [tensor(large), scalar(0)];
  const [x, y] = [tensor([1, 2, 3], { name: "x" }), zeros([3], { name: "y" })];
  const captures = [
    device.capture([
      assign(x, math.add(x, input.slice([-3, null]))),
      repeat(increment(x), { until: stop, max: 20 }),
    ]),
    device.capture(assign(y, math.add(x, 1))),
  ];
  const play = () =>
    Promise.all([...captures.map((capture) => capture.run()), listOf(y)].map(outcomeOf));
  return { input, x, y, play };
}

const X = [300_018, 300_020, 300_022];
const Y = X.map((value) => value + 1);

/** The tensor holds `values`, or else refuses to be read. Which of the two is the result. */
async function isSound(t, values) {
  const { value, error } = await outcomeOf(listOf(t));
  if (error) expect(error.code, error.message).to.equal("SPOILED");
  else expect(value).to.deep.equal(values);
  return !error;
}

function expectTyped([first, second, read], code) {
  for (const { error } of [first, second].filter((outcome) => outcome.error)) {
    expect(error).to.be.instanceOf(FlowError);
    expect(error.code, error.message).to.be.oneOf([code, "SPOILED"]);
    expect(error.message).to.match(/^(assign|flag)/);
  }
  if (first.error) expect([first.error.code, !!second.error]).to.deep.equal([code, true]);
  if (second.error) expect(read.error.code).to.equal("SPOILED");
  if (read.error) expect(read.error.message).to.match(/(Reading|tensor) y /);
  else expect(read.value).to.deep.equal(Y);
}

describe("a fault at any call to the device", () => {
  let gpu;
  before(async function () {
    gpu = await WatchedGpu.request(this);
    // While these pipelines live, the driver need not compile them again.
    gpu.warm = await gpu.open();
    await scenario(gpu.warm).play();
  });
  after(() => gpu?.real.destroy());

  for (const [name, fault] of Object.entries(FAULTS)) {
    it(`is typed, spoils only what it should, and passes: ${name}`, async () => {
      let failures = 0;
      for (let spared = 0; spared === 0 || gpu.struck; spared++) {
        gpu.buffers.clear();
        const [device, bystander] = [await gpu.open(), zeros([3])];
        await device.run(increment(bystander));
        gpu.arm(fault, spared);
        const { input, x, y, play } = scenario(device);
        const outcomes = await play();
        gpu.arm();
        expectTyped(outcomes, fault.code);
        failures += Number(outcomes.some(({ error }) => error));
        expect(await isSound(x, X)).to.equal(!outcomes[0].error);
        expect(await isSound(y, Y)).to.equal(!outcomes[1].error);
        expect(await listOf(bystander)).to.deep.equal([1, 1, 1]);
        expect(await input.at(-1).item()).to.equal(299_999);

        // A capture that did not compile stays so.
        await x.write([1, 2, 3]);
        const again = fault.code === "SHADER_ERROR" ? scenario(device).play : play;
        expect((await again())[2]).to.deep.equal({ value: Y });
        await device.close();
        expect(await gpu.escapedError()).to.equal(undefined);
        expect([device.stats.liveBytes, gpu.buffers.size]).to.deep.equal([0, 0]);
      }
      expect(failures).to.be.above(0);
    });
  }

  it("goes unnoticed if memory is short only until the driver has freed some", async () => {
    const [device, x] = [await gpu.open(), tensor([1, 2, 3])];
    await device.run(increment(zeros([3])));
    gpu.arm({ ...FAULTS["no memory for a buffer"], lasts: false });
    await device.run(increment(x));
    expect([gpu.struck, ...(await x.read())]).to.deep.equal([true, 2, 3, 4]);
    await device.close();
  });

  it("says how to go on after memory has run out, and that works", async () => {
    const [device, x] = [await gpu.open(), tensor([1, 2, 3])];
    const capture = device.capture(increment(x));
    gpu.arm(FAULTS["no memory for a buffer"]);
    const { message } = await rejection(capture.run());
    expect(message).to.match(/Dispose of tensors.*overwrite the tensors that it updates/);
    gpu.arm();
    await x.write([1, 2, 3]);
    await capture.run();
    expect(await listOf(x)).to.deep.equal([2, 3, 4]);
    await device.close();
  });

  it("keeps the scalars when the buffer that holds them fails to grow", async () => {
    const device = await gpu.open();
    const kept = scalar(41);
    const step = device.capture(increment(kept));
    await step.run();
    // Partial results lie in the same buffer, and take much of it.
    const [x, sums] = [tensor([1, 2, 3]), zeros([8])];
    const many = device.capture(
      Array.from({ length: 8 }, (_, i) => reduce(sums.at(i), "sum", math.mul(x, i))),
    );
    gpu.arm(FAULTS["a dropped submission"]);
    expect(await codeOf(many.run())).to.equal("GPU_ERROR");
    expect(await kept.item()).to.equal(42);
    await step.run();
    await sums.write(new Float32Array(8));
    await Promise.all([many.run(), step.run()]);
    expect([await kept.item(), await sums.at(7).item()]).to.deep.equal([44, 42]);
    await device.close();
  });
});

describe("a lost device", () => {
  const moments = {
    "while compiling": ["createComputePipelineAsync", 0],
    "during an upload": ["mapAsync", 0],
    "during a loop": ["submit", 2],
    "as a run ends": ["onSubmittedWorkDone", 0],
    "before a read": ["onSubmittedWorkDone", 1],
    "during a read": ["mapAsync", 3],
  };
  for (const [moment, [method, spared]] of Object.entries(moments)) {
    it(`${moment} gives no wrong number, and another device carries on`, async function () {
      const gpu = await WatchedGpu.request(this);
      const device = await gpu.open();
      gpu.arm(lossAfter(method), spared);
      const { input, x, y, play } = scenario(device);
      const outcomes = await play();
      expect(gpu.struck).to.equal(true);
      expectTyped(outcomes, "DEVICE_LOST");
      expect(outcomes[2].error.cause.code).to.equal("DEVICE_LOST");
      expect([await isSound(x, X), await isSound(y, Y)]).to.deep.equal([false, false]);
      await device.close();
      const host = await openDevice({ backend: "host" });
      await host.run(assign(x, input.slice([0, 3])));
      expect(await listOf(x)).to.deep.equal([0, 1, 2]);
    });
  }

  it("takes only what it alone held, ends an endless loop, and refuses new work", async function () {
    const gpu = await WatchedGpu.request(this);
    const device = await gpu.open();
    const [held, fetched, looped] = [zeros([3]), zeros([3]), zeros([3])];
    for (const t of [held, fetched]) await device.run(increment(t));
    await fetched.read();
    gpu.arm(lossAfter("submit"), 3);
    const endless = device.run(repeat(increment(looped), { times: 1e12 }));
    expect(await codeOf(endless)).to.equal("DEVICE_LOST");
    expect(await codeOf(device.run(increment(zeros([3]))))).to.equal("DEVICE_LOST");
    expect(await codeOf(device.capture(assign(zeros([3]), 5)).ready)).to.equal("DEVICE_LOST");
    await device.close();
    expect([await codeOf(held.read()), await codeOf(looped.read())]).to.eql(["SPOILED", "SPOILED"]);
    const fresh = await openDevice({ backend: "webgpu" });
    await fresh.run(assign(held, math.add(fetched, 1)));
    expect(await listOf(held)).to.deep.equal([2, 2, 2]);
    await fresh.close();
  });
});

describeOn(GPU, "a device that is closed", () => {
  it("while a kernel compiles says so, and first finishes the runs that it has", async function () {
    skipOutsideNode(this);
    const [device, x] = [await openDevice({ backend: "webgpu" }), tensor([1, 2])];
    const { ready } = device.capture(assign(x, math.exp(x)));
    await device.close();
    expect(await codeOf(ready)).to.equal("DEVICE_CLOSED");

    const next = await openDevice({ backend: "webgpu" });
    const [, values] = await Promise.all([next.run(increment(x)), listOf(x), next.close()]);
    expect(values).to.deep.equal([2, 3]);
  });

  it("says so too if it was borrowed", async function () {
    const gpu = await WatchedGpu.request(this);
    const [device, compiler] = [await gpu.open(), slowCompiler()];
    gpu.arm(compiler);
    const { ready } = device.capture(increment(zeros([2])));
    await device.close();
    compiler.finish();
    expect(await codeOf(ready)).to.equal("DEVICE_CLOSED");
    gpu.real.destroy();
  });
});

describeOn(WEBGPU, "kernels that fail alike", (on) => {
  it("each get an error with their own name and line", async () => {
    const wgsl = "fn main(id: vec3u, local: vec3u, group: vec3u) {\n  x[0] = nothing;\n}";
    const run = (name) =>
      on.device.run(
        kernel({ name, writes: { x: zeros([2]) }, workgroupSize: 1, workgroups: 1, wgsl }),
      );
    const errors = await Promise.all(["one", "two"].map((name) => rejection(run(name))));
    expect(errors[0].message).to.match(/^one: .*line 2, column 10/);
    expect(errors[1].message).to.match(/^two: .*line 2, column 10/);
  });
});

describeOn(BOTH, "a run that never starts", (on) => {
  it("spoils nothing: a disposed tensor or capture, a closed device, an early abort", async () => {
    const [x, gone] = [tensor([1, 2]), tensor([3, 4])];
    const other = await openDevice({ backend: on.device.info.backend });
    const [plain, disposed, orphan, closed] = [
      ...[9, 9, gone].map((value) => on.device.capture(assign(x, value))),
      other.capture(assign(x, 9)),
    ];
    disposed.dispose();
    gone.dispose();
    await other.close();
    expect(await codeOf(disposed.run())).to.equal("DISPOSED");
    expect(await codeOf(orphan.run())).to.equal("DISPOSED");
    expect(await codeOf(closed.run())).to.equal("DEVICE_CLOSED");
    expect(() => other.capture([])).to.throw(/is closed/);
    expect(await rejection(plain.run({ signal: AbortSignal.abort("early") }))).to.equal("early");

    const controller = new AbortController();
    const compiling = plain.run({ signal: controller.signal });
    controller.abort("while compiling");
    expect(await rejection(compiling)).to.equal("while compiling");
    expect(await listOf(x)).to.deep.equal([1, 2]);
  });
});
