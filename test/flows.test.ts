// Real captures as the tasks of flows.
import { Executor, Flow, parallel, pipeline, Semaphore, serial, TaskError } from "@flow/core";
import {
  assign,
  kernel,
  math,
  openDevice,
  reduce,
  repeat,
  scalar,
  tensor,
  toBuffer,
  zeros,
} from "@flow/gpu";
import { expect } from "chai";
import { lastValueFrom, toArray } from "rxjs";
import { WatchedGpu } from "../packages/gpu/test/device/watched-gpu.js";
import { BOTH, describeOn, GPU, rejection } from "./support/devices.js";
import { warningsOf } from "./support/warnings.js";

const increment = (x) => assign(x, math.add(x, 1));
const listOf = async (t) => [...(await t.read())];
const run = (flow, options?) => new Executor().run(flow, options);

/** A flow whose tasks follow one another, named by their keys. */
function chain(works, flow = new Flow("chain")) {
  let after = [];
  for (const [name, work] of Object.entries<any>(works)) after = [flow.task(name, work, { after })];
  return flow;
}

/** It fails on any back end. */
function broken(x) {
  const host = () => {
    throw new Error("no good");
  };
  const wgsl = "fn main() { no good }";
  return kernel({ name: "broken", writes: { x }, workgroupSize: 1, workgroups: 1, wgsl, host });
}

describeOn(BOTH, "captures in a flow", (on) => {
  it("make one submission for a chain of 100, and bring nothing back", async () => {
    const x = tensor([0, 0], { dtype: "u32" });
    const step = (i) => on.device.capture(assign(x, math.add(math.mul(x, 3), i + 2)));
    const flow = chain(Array.from({ length: 100 }, (_, i) => step(i)));
    let expected = 0;
    for (let pass = 0; pass < 2; pass++) {
      const before = on.device.stats;
      await run(flow);
      expect(on.device.stats).to.include({
        submits: before.submits + 1,
        downloads: before.downloads,
      });
      for (let i = 0; i < 100; i++) expected = (3 * expected + i + 2) >>> 0;
    }
    expect(await listOf(x)).to.deep.equal([expected, expected]);
  });

  it("loop on a condition that reads the device", async () => {
    const [x, flow] = [scalar(), new Flow("loop")];
    const init = flow.task("init", () => void x.write(1));
    const double = flow.task("double", on.device.capture(assign(x, math.mul(x, 2))), {
      after: [init],
    });
    const more = flow.condition("more?", async () => Number((await x.item()) > 100), {
      after: [double],
    });
    const done = flow.task("done", () => x.item());
    more.precede(double, done);
    expect((await run(flow, { times: 2 })).get(done)).to.equal(128);
  });

  it("run in subflows and in modules", async () => {
    const [rows, total] = [tensor([1, 2, 3, 4, 5, 6], { shape: [3, 2] }), scalar()];
    const inner = chain({ add: on.device.capture(increment(rows)) });
    const flow = new Flow("outer");
    const each = flow.subflow("each row", (child) => {
      for (const i of [0, 1, 2]) {
        child.task(`row ${i}`, on.device.capture(assign(rows.at(i), math.mul(rows.at(i), i + 2))));
      }
    });
    each.succeed(flow.module("before", inner));
    const last = flow.module("after", inner, { after: [each] });
    flow.task("sum", on.device.capture(reduce(total, "sum", rows)), { after: [last] });
    await run(flow);
    expect(await total.item()).to.equal(2 * 5 + 3 * 9 + 4 * 13 + 6);
  });

  it("are the stages of a pipeline, with tensors for each line", async () => {
    const lines = Array.from({ length: 3 }, () => {
      const [x, sum] = [zeros([2]), scalar()];
      return { x, sum, flow: chain([on.device.capture(reduce(sum, "sum", math.mul(x, x)))]) };
    });
    const items = Array.from({ length: 20 }, (_, i) => i);
    const sums = pipeline(
      items,
      { lines: 3 },
      serial((i, { line }) => void lines[line].x.write([i, 1])),
      parallel((_, { line, signal }) => run(lines[line].flow, { signal })),
      serial((_, { line }) => lines[line].sum.item()),
    );
    expect(await lastValueFrom(sums.pipe(toArray()))).to.deep.equal(items.map((i) => i * i + 1));
  });

  it("are refused if their views race, and only then", async () => {
    const m = zeros([4, 4], { name: "m" });
    function pair(a, b, options = {}) {
      const flow = new Flow("pair");
      flow.task("left", on.device.capture(increment(a)), options);
      flow.task("right", on.device.capture(increment(b)), options);
      return flow;
    }
    const error = await rejection(run(pair(m.at(1), m.T.at(2))));
    expect([error.code, error.message])
      .to.match(/^RACE/)
      .and.match(/left.*right/s);
    await run(pair(m.slice(null, [0, null, 2]), m.slice(null, [1, null, 2])));
    const lock = [new Semaphore(1)];
    await run(pair(m.at(1), m.T.at(2), { acquire: lock, release: lock }));
    expect((await m.read()).join("")).to.equal("1121223211211121");
  });

  it("fail as a TaskError that names the task, and the flow can run again", async () => {
    const [early, x, y] = [zeros([2]), zeros([2]), zeros([2])];
    const [first, bad, next] = [increment(early), broken(x), assign(y, x)].map((operation) =>
      on.device.capture(operation),
    );
    const flow = chain({ first, bad, next, never: () => expect.fail("it ran") });
    for (const count of [1, 2]) {
      await x.write([0, 0]);
      const error = await rejection(run(flow));
      expect(error).to.be.instanceOf(TaskError);
      expect(error.tasks.map(({ name }) => name)).to.deep.equal(["bad"]);
      expect([error.cause.code, error.cause.message]).to.match(
        /^(SHADER_ERROR|KERNEL_FAILED).*broken/,
      );
      expect(await listOf(early)).to.deep.equal([count, count]);
      for (const t of [x, y]) expect((await rejection(t.read())).code).to.equal("SPOILED");
    }
  });

  it("stop at one that is refused, and spoil nothing", async () => {
    const x = zeros([2]);
    const [first, gone, next] = [1, 2, 3].map(() => on.device.capture(increment(x)));
    gone.dispose();
    const error = await rejection(run(chain({ first, gone, next })));
    expect([error.tasks[0].name, error.cause.code]).to.deep.equal(["gone", "DISPOSED"]);
    expect(await listOf(x)).to.deep.equal([1, 1]);
  });

  it("leave an endless loop when another task fails", async () => {
    const [x, later] = [zeros([2]), tensor([5])];
    const endless = on.device.capture(repeat(increment(x), { times: 1e12 }));
    await endless.ready;
    const flow = chain({ endless, later: on.device.capture(increment(later)) });
    flow.task("late", () => new Promise((_, reject) => setTimeout(reject, 20, new Error("late"))));
    expect((await rejection(run(flow))).cause.message).to.equal("late");
    const [first, second] = await x.read();
    expect([first, await later.item()]).to.deep.equal([second, 5]);
  });
});

describeOn(GPU, "captures of several devices in a flow", (on) => {
  it("pass tensors to and fro, in overlapping runs too", async () => {
    const others = await Promise.all(
      (["webgpu", "host"] as const).map((backend) => openDevice({ backend })),
    );
    const devices = [on.device, ...others];
    const [x, y] = [zeros([2]), zeros([2])];
    const flow = new Flow(`crossing from ${on.device.info.backend}`, { concurrency: 4 });
    // Two chains that go round the devices in opposite directions.
    chain(
      [0, 1, 2, 0, 0, 1].map((i) => devices[i].capture(increment(x))),
      flow,
    );
    chain(
      [2, 1, 0, 1, 1, 0].map((i) => devices[i].capture(increment(y))),
      flow,
    );
    const warnings = await warningsOf(() =>
      Promise.all([1, 2, 3, 4].map(() => run(flow, { times: 3 }))),
    );
    expect(warnings.map(({ code }) => code)).to.deep.equal(["SHARED_TENSOR"]);
    await Promise.all(others.map((device) => device.close()));
    expect([...(await x.read()), ...(await y.read())]).to.deep.equal([72, 72, 72, 72]);
  });
});

describe("a device's fault in a flow", () => {
  let gpu, device;
  beforeEach(async function () {
    gpu = await WatchedGpu.request(this);
    device = await gpu.open();
  });
  afterEach(() => gpu?.real.destroy());

  it("names each capture of the submission, and spares a run beside it", async () => {
    const [x, y] = [zeros([2]), zeros([2])];
    const bad = device.capture(toBuffer(x, gpu.destroyedBuffer()));
    const step = device.capture(increment(y));
    const [error] = await Promise.all([
      rejection(run(chain({ good: device.capture(increment(x)), bad }))),
      run(chain([step, step]), { times: 3 }),
    ]);
    expect(error.tasks.map(({ name }) => name)).to.deep.equal(["good", "bad"]);
    expect([error.cause.code, error.cause.message]).to.match(/^GPU_ERROR,assign, toBuffer: /);
    expect([(await rejection(x.read())).code, ...(await y.read())]).to.eql(["SPOILED", 6, 6]);
  });

  it("names the culprit too when a loop finds the fault before its end", async () => {
    const x = zeros([2]);
    const bad = device.capture(repeat(toBuffer(x, gpu.destroyedBuffer()), { times: 1e12 }));
    const error = await rejection(run(chain({ good: device.capture(increment(x)), bad })));
    expect(error.tasks.map(({ name }) => name)).to.deep.equal(["good", "bad"]);
  });

  for (const [code, end] of Object.entries({
    DEVICE_LOST: () => gpu.real.destroy(),
    DEVICE_CLOSED: () => device.close(),
  })) {
    it(`is ${code} for the next capture, if a task brings that about`, async () => {
      const step = device.capture(increment(zeros([2])));
      const error = await rejection(run(chain({ before: step, end, after: step })));
      expect([error.tasks[0].name, error.cause.code]).to.deep.equal(["after", code]);
    });
  }
});
