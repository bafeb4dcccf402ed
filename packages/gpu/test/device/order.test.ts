import { AsyncLocalStorage } from "node:async_hooks";
import {
  assign,
  kernel,
  math,
  openDevice,
  reduce,
  repeat,
  tensor,
  toBuffer,
  zeros,
} from "@flow/gpu";
import { expect } from "chai";
import { rejection } from "../../../../test/support/devices.js";
import { positionsOf, seeded } from "../../../../test/support/numbers.js";
import { WatchedGpu } from "./watched-gpu.js";

/** A tensor, and what it would hold if every call were awaited. */
class Model {
  /** The positions that hold no valid data. */
  spoiled = new Set();
  disposed = false;
  values;
  tensor;

  constructor(random) {
    const [length, isZero] = [random.pick([1, 4, 4, 13]), random() < 0.3];
    this.values = Array.from({ length }, () => (isZero ? 0 : random.integer(-99, 99)));
    this.tensor = isZero ? zeros([length], { dtype: "i32" }) : tensor(Int32Array.from(this.values));
  }

  spoil() {
    this.spoiled = new Set(this.values.keys());
  }

  /** `length` elements, forwards or backwards. One too short for that repeats its element. */
  part(random, length) {
    const room = this.values.length - 1;
    const step = room === 0 ? 0 : random.integer(1, Math.floor(room / Math.max(1, length - 1)));
    const reach = step * (length - 1);
    const [low, backwards] = [random.integer(0, room - reach), random() < 0.3];
    const layout = { shape: [length], strides: [backwards ? -step : step] };
    const view = this.tensor.view({ ...layout, offset: backwards ? low + reach : low });
    const positions = positionsOf(view);
    return {
      model: this,
      view,
      isSpoiled: () => positions.some((position) => this.spoiled.has(position)),
      mend: () => positions.forEach((position) => this.spoiled.delete(position)),
      get: () => positions.map((position) => this.values[position]),
      set: (values) => positions.forEach((position, i) => (this.values[position] = values[i])),
    };
  }
}

/** Makes calls without waiting for them, and notes how each must end. */
class Scenario {
  checks: { what: string; ended: Promise<unknown>; wanted: unknown }[] = [];
  captures = [];
  random;
  devices;
  gpu;
  models;

  constructor(seed, devices, gpu) {
    Object.assign(this, { random: seeded(seed), devices, gpu });
    this.models = Array.from({ length: 4 }, () => new Model(this.random));
  }

  expect(what, promise, wanted) {
    const ended = promise.then(
      (value) => (value ? [...value] : "done"),
      (error) => error.code ?? error,
    );
    this.checks.push({ what: `${this.checks.length}: ${what}`, ended, wanted });
  }

  anyPart() {
    const model = this.random.pick(this.models);
    const { length } = model.values;
    return model.part(this.random, Math.min(length, this.random.pick([1, 3, 4, 4, 13])));
  }

  sourceFor({ view }) {
    const fits = this.models.filter(({ values }) => values.length >= view.size || !(1 in values));
    return this.random.pick(fits).part(this.random, view.size);
  }

  read(part = this.anyPart()) {
    this.expect("read", part.view.read(), part.isSpoiled() ? "SPOILED" : part.get());
  }

  write() {
    const part = this.anyPart();
    const data = Int32Array.from(part.get(), () => this.random.integer(-99, 99));
    part.mend();
    this.expect("write", part.view.write(data), "done");
    part.set(data);
    data.fill(-1000);
  }

  dispose() {
    const index = this.random.integer(0, this.models.length - 1);
    this.models[index].tensor.dispose();
    this.models[index].disposed = true;
    this.models[index] = new Model(this.random);
  }

  capture() {
    const { random } = this;
    const out = this.anyPart();
    const [a, b] = [this.sourceFor(out), this.sourceFor(out)];
    const sum = assign(out.view, math.add(a.view, b.view));
    const add = () => out.set(a.get().map((value, i) => (value + b.get()[i]) | 0));
    const cell = out.model.part(random, 1);
    const total = () => cell.set([a.get().reduce((x, y) => (x + y) | 0)]);
    const [operations, target, sources, apply] = random.pick([
      [sum, out, [a, b], add],
      [repeat(sum, { times: 2 }), out, [a, b], () => (add(), add())],
      [reduce(cell.view, "sum", a.view), cell, [a], total],
    ]);
    const capture = random.pick(this.devices).capture(operations);
    this.captures.push({ capture, target, sources, apply });
    this.replay(this.captures.at(-1));
  }

  replay(entry = this.random.pick(this.captures)) {
    if (!entry) return;
    const { capture, target, sources, apply } = entry;
    if (entry.disposed || [target, ...sources].some(({ model }) => model.disposed)) {
      return this.expect("refused run", capture.run(), "DISPOSED");
    }
    const fails = sources.some((source) => source.isSpoiled());
    if (fails) target.model.spoil();
    else target.mend();
    this.expect("run", capture.run(), fails ? "SPOILED" : "done");
    apply();
    entry.disposed = this.random() < 0.2;
    if (entry.disposed) capture.dispose();
  }

  /** The device finds this out late, when later work is already on its way. */
  fail() {
    const { model } = this.anyPart();
    const operations = [
      assign(model.tensor, 1),
      toBuffer(model.tensor, this.gpu.destroyedBuffer()),
    ];
    this.expect("failing run", this.devices[0].run(operations), "GPU_ERROR");
    model.spoil();
  }
}

const CALLS = Object.entries({
  read: 5,
  write: 6,
  capture: 5,
  replay: 6,
  dispose: 1,
  fail: 1,
}).flatMap(([name, weight]) => Array(weight).fill(name));

describe("calls that nobody awaits", () => {
  let gpu, devices;
  before(async function () {
    gpu = await WatchedGpu.request(this);
    const others = ["webgpu", "host"].map((backend) => openDevice({ backend }));
    devices = await Promise.all([gpu.open(), ...others]);
  });
  after(async () => {
    await Promise.all(devices?.map((device) => device.close()) ?? []);
    gpu?.real.destroy();
  });

  it("take effect in order, over two WebGPU devices and the host", async () => {
    const endings = new Set();
    for (let seed = 0; seed < 12; seed++) {
      const scenario = new Scenario(seed, devices, gpu);
      const { random, checks } = scenario;
      for (let call = 0; call < 80; call++) {
        scenario[random.pick(CALLS)]();
        if (random() < 0.15) await random.pick([undefined, random.pick(checks)?.ended]);
      }
      for (const model of scenario.models) scenario.read(model.part(random, model.values.length));
      for (const { what, ended, wanted } of checks) {
        expect(await ended, `seed ${seed}, call ${what}`).to.deep.equal(wanted);
        endings.add(Array.isArray(wanted) ? "values" : wanted);
      }
    }
    expect(endings).to.have.all.keys("values", "done", "SPOILED", "DISPOSED", "GPU_ERROR");
    expect(await gpu.escapedError()).to.equal(undefined);
  });

  it("never get each other's errors", async () => {
    const [device] = devices;
    const counter = zeros([2]);
    const good = device.capture(assign(counter, math.add(counter, 1)));
    const invalid = device.capture(toBuffer(counter, gpu.destroyedBuffer()));
    const wgsl = "fn main() { nonsense }";
    const sizes = { workgroupSize: 1, workgroups: 1 };
    const broken = device.capture(
      kernel({ name: "bad", writes: { x: zeros([2]) }, wgsl, ...sizes }),
    );
    const rounds = Array.from({ length: 30 }, () =>
      Promise.all([good.run(), rejection(invalid.run()), good.run(), rejection(broken.run())]),
    );
    for (const [, refusal, , failure] of await Promise.all(rounds)) {
      expect(`${refusal.code} ${refusal.message}`).to.match(/^GPU_ERROR toBuffer: /);
      expect(`${failure.code} ${failure.message}`).to.match(/^SHADER_ERROR bad: /);
    }
    expect([...(await counter.read())]).to.deep.equal([60, 60]);
  });

  it("are finished by close, which may come at any moment", async () => {
    const device = await gpu.open();
    const [x, y] = [tensor([1, 2]), zeros([2])];
    const step = device.capture(repeat(assign(x, math.add(x, 1)), { times: 300 }));
    const calls = [step.run(), x.read(), x.at(0).write(0), step.run(), device.close()];
    calls.push(devices[1].run(assign(y, x)), y.read(), device.close(), rejection(step.run()));
    const results = await Promise.all(calls);
    expect([...results[1], ...results[6]]).to.deep.equal([301, 302, 300, 602]);
    expect(results[8].code).to.equal("DEVICE_CLOSED");
  });
});

describe("a user's host function", () => {
  it("sees the async context of its own run's caller", async () => {
    const [device, store] = [await openDevice({ backend: "host" }), new AsyncLocalStorage()];
    const seen = [];
    const capture = device.capture(
      kernel({
        name: "look",
        writes: { x: zeros([2]) },
        workgroupSize: 1,
        workgroups: 1,
        wgsl: "fn main(id: vec3u, local: vec3u, group: vec3u) {}",
        host: () => void seen.push(store.getStore()),
      }),
    );
    await Promise.all([1, 2].map((caller) => store.run(caller, () => capture.run())));
    expect(seen).to.deep.equal([1, 2]);
  });
});
