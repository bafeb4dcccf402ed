// A recording is plain data: it keeps nothing of the user's alive.
import { scal } from "@flow/blas";
import { Executor, Flow } from "@flow/core";
import { record, toChromeTrace, toHtml } from "@flow/core/report";
import { zeros } from "@flow/gpu";
import { expect } from "chai";
import { setTimeout as sleep } from "node:timers/promises";
import { slicesOf, tableCells } from "../packages/core/test/helpers/pictures.js";
import { nothing } from "../packages/core/test/helpers/waiting.js";
import { BOTH, describeOn } from "./support/devices.js";

const RUNS = 60;
const MIB = 2 ** 20;

/** V8's background compiler holds the objects that it has seen, until it has finished. */
async function collectUntil(isFreed) {
  for (let i = 0; i < 100; i++) {
    await sleep(1);
    globalThis.gc();
    if (isFreed()) return;
  }
}

class Watch {
  #watched = [];

  add(label, object) {
    this.#watched.push([label, new WeakRef(object)]);
    return object;
  }

  async expectFreed() {
    const alive = () => this.#watched.filter(([, ref]) => ref.deref()).map(([label]) => label);
    await collectUntil(() => alive().length === 0);
    expect(this.#watched).not.to.have.length(0);
    expect([...new Set(alive())]).to.deep.equal([]);
  }
}

describeOn(BOTH, "a recording of runs with tensors of their own", (on) => {
  it("lets them go, before it stops and after, and can still draw them", async () => {
    const executor = new Executor();
    const recording = record(executor);
    const watch = new Watch();
    const runOne = async () => {
      const x = watch.add("tensor", zeros([MIB / 4], { name: "x" }));
      const flow = watch.add("flow", new Flow("request"));
      const scale = flow.task("scale", watch.add("capture", on.device.capture(scal(2, x))));
      flow.task("read", () => x.at(0).item(), { after: [scale] });
      await executor.run(flow);
    };
    await collectUntil(() => true);
    const before = process.memoryUsage().arrayBuffers;
    const grown = () => (process.memoryUsage().arrayBuffers - before) / MIB;
    for (const finish of [nothing, () => recording.stop()]) {
      for (let i = 0; i < RUNS / 2; i++) await runOne();
      finish();
      await watch.expectFreed();
      await collectUntil(() => grown() < 4);
      expect(grown()).to.be.below(4);
    }
    const html = toHtml(recording);
    expect(html).to.include("scal → x");
    expect(tableCells(html, "kernels").map((cells) => cells.slice(0, 3))).to.deep.equal([
      ["scal", "scale", `${RUNS}`],
    ]);
  });
});

describe("a recording", () => {
  const CASES = {
    "inputs, values and closures": (watch, executor) => {
      const held = watch.add("closure", {});
      const inner = new Flow("inner");
      inner.task("hold", () => held);
      const flow = new Flow("f");
      flow.task("give", () => watch.add("value", {}));
      flow.subflow("sub", (child) => watch.add("child", child).module("module", inner));
      return executor.run(flow, { input: watch.add("input", {}) });
    },
    "errors and their payloads": (watch, executor) => {
      const cause = watch.add("cause", new AggregateError([watch.add("inner", new Error("in"))]));
      const error = Object.assign(new Error("out", { cause }), { body: watch.add("payload", {}) });
      const flow = new Flow("f");
      flow.task("wait", ({ signal }) => sleep(1000, 0, { signal }));
      flow.task("throw", () => Promise.reject(watch.add("error", error)));
      return executor.run(flow);
    },
    "an abort's reason": (watch, executor) => {
      const controller = new AbortController();
      const flow = new Flow("f");
      flow.task("abort", () => controller.abort(watch.add("reason", {})));
      return executor.run(flow, { signal: controller.signal });
    },
  };
  for (const [what, run] of Object.entries(CASES)) {
    it(`keeps ${what} no longer than their run`, async () => {
      const executor = new Executor();
      const recording = record(executor);
      const watch = new Watch();
      await run(watch, executor).then(nothing, nothing);
      await watch.expectFreed();
      expect(slicesOf(toChromeTrace(recording), "run")).to.have.length(1);
    });
  }

  it("keeps neither its executor, nor other subscribers, nor a run that never ends", async () => {
    const watch = new Watch();
    const start = () => {
      const executor = watch.add("executor", new Executor());
      executor.events.subscribe(watch.add("subscriber", () => {}));
      const flow = watch.add("flow", new Flow("f"));
      flow.task("hang", () => new Promise(nothing));
      void executor.run(flow);
      return record(executor);
    };
    const recording = start();
    await watch.expectFreed();
    expect(slicesOf(toChromeTrace(recording.stop()), "task")[0].args.caveat).to.equal("unfinished");
  });
});
