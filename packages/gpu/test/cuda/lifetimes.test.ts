// Each test also ends with a check that its closed device left nothing. The stand-in loses the
// context if work meets memory or a module that has been freed; a GPU may let that pass.
import { setTimeout as sleep } from "node:timers/promises";
import { Executor, Flow } from "@flow/core";
import { record } from "@flow/core/report";
import { assign, math, reduce, repeat, scalar, tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import { describeCuda, increment, largeProduct, listOf } from "./on-cuda.js";
import { watchEach } from "./watched-driver.js";

/** Work with an upload in chunks, scratch memory, a loop and cuBLAS. */
function workload() {
  const [x, total, turns] = [tensor(new Float32Array(2 ** 20 + 9).fill(1)), scalar(0), zeros([2])];
  const { A, B, C, step } = largeProduct();
  const operations = [reduce(total, "sum", x), repeat(increment(turns), { times: 500 }), step];
  const results = async () => [
    await total.item(),
    await turns.at(0).item(),
    await C.at(1, 1).item(),
  ];
  return { operations, results, tensors: [x, total, turns, A, B, C] };
}

const RESULTS = [2 ** 20 + 9, 500, 1];

describeCuda("the driver's objects", () => {
  const on = watchEach();

  async function collectUntil(isDone) {
    for (let round = 0; round < 100 && !isDone(); round++) {
      gc();
      await sleep(10);
    }
  }

  it("are freed by dispose, and do not grow in number", async () => {
    const counts = [];
    for (let round = 0; round < 6; round++) {
      const { operations, results, tensors } = workload();
      const capture = on.device.capture(operations);
      await capture.run();
      expect(await results()).to.deep.equal(RESULTS);
      expect(on.driver.live).to.include({ executable: 1, memory: tensors.length + 1 });
      for (const each of [capture, ...tensors]) each.dispose();
      await collectUntil(() => !on.driver.live.memory);
      expect(on.driver.live).to.not.have.any.keys("memory", "graph", "executable");
      const { stream, module } = on.driver.live;
      counts.push({ stream, module });
    }
    expect(counts.at(-1)).to.deep.equal(counts[0]);
    expect(on.driver.live.event).to.be.below(12);
  });

  it("are freed once their tensors and captures are dropped", async () => {
    await (() => on.device.capture(workload().operations).run())();
    await collectUntil(() => !on.driver.live.memory && !on.driver.live.executable);
    expect(on.driver.live).to.not.have.any.keys("memory", "executable");
  });

  it("are freed by close, which first finishes the runs and rescues the tensors", async () => {
    const { operations, results } = workload();
    const running = on.device.capture(operations).run();
    await Promise.all([on.device.close(), running]);
    expect(on.driver.live).to.deep.equal({});
    expect(await results()).to.deep.equal(RESULTS);
  });

  it("are freed after a recorded run, which times each kernel", async () => {
    const [executor, flow, { operations, results }] = [
      new Executor(),
      new Flow("timed"),
      workload(),
    ];
    flow.task("work", on.device.capture(operations));
    const recording = record(executor);
    await executor.run(flow);
    recording.stop();
    expect(on.driver.calls).to.include("cuLaunchKernel");
    expect(await results()).to.deep.equal(RESULTS);
  });

  it("are not made by a capture that compiles while its device closes", async () => {
    const capture = on.device.capture(increment(zeros([2])));
    await on.device.close();
    await capture.ready.catch((error) => expect(error.code).to.equal("DEVICE_CLOSED"));
    expect(on.driver.live).to.deep.equal({});
  });

  it("outlast the runs that nobody has awaited", async () => {
    const sum = zeros([2]);
    const runs = [];
    for (let i = 1; i <= 200; i++) {
      const term = tensor([i, 1]);
      const capture = on.device.capture(assign(sum, math.add(sum, term)));
      runs.push(capture.run());
      capture.dispose();
      term.dispose();
      if (i % 50 === 0) await sleep(0).then(() => gc());
    }
    await Promise.all(runs);
    expect(await listOf(sum)).to.deep.equal([20_100, 200]);
  });

  it("outlast a batch on several streams, though they are disposed of as it is issued", async () => {
    const [flow, terms] = [new Flow("wide"), Array.from({ length: 6 }, (_, i) => tensor([i, i]))];
    const outputs = terms.map(() => zeros([2]));
    const captures = terms.map((x, i) => on.device.capture(assign(outputs[i], math.add(x, 1))));
    for (const [i, capture] of captures.entries()) flow.task(`${i}`, capture);
    let launched = 0;
    on.driver.interfere = (name) => {
      if (name !== "cuGraphLaunch" || ++launched < captures.length) return;
      for (const each of [...terms, ...captures]) each.dispose();
    };
    await new Executor().run(flow);
    expect(await Promise.all(outputs.map((y) => y.at(0).item()))).to.deep.equal([1, 2, 3, 4, 5, 6]);
  });

  it("serve one device still when another has closed", async () => {
    const [other, x] = [await on.driver.open(), zeros([2])];
    const capture = on.device.capture(increment(x));
    await capture.run();
    await other.run(increment(x));
    await other.close();
    await capture.run();
    expect(await listOf(x)).to.deep.equal([3, 3]);
  });
});
