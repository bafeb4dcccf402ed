import { Executor, Flow, Semaphore } from "@flow/core";
import { expect } from "chai";
import { profiledEvents } from "../../src/scheduler/executor.js";
import { FakeQueue } from "../helpers/fake-queue.js";
import { deferred, names, nothing, quiet, rejection, throwing } from "../helpers/waiting.js";

const run = (flow, options) => new Executor().run(flow, options);

describe("batches", () => {
  let flow, gpu;
  beforeEach(() => {
    [flow, gpu] = [new Flow("demo"), new FakeQueue("gpu", { manual: true })];
  });

  for (const count of [100, 100_000]) {
    it(`take ${count} chained captures in one submission`, async () => {
      const queue = new FakeQueue();
      let after = [];
      for (let i = 0; i < count; i++) after = [queue.addTo(flow, "step", { after })];
      expect((await run(flow)).has(after[0])).to.equal(true);
      expect(queue.submitted.map((batch) => batch.length)).to.eql([count]);
    });
  }

  it("stay open for captures behind synchronous tasks, in contested slots too", async () => {
    const [queue, executor, other] = [
      new FakeQueue(),
      new Executor({ concurrency: 1 }),
      new Flow(""),
    ];
    other.task("rival", nothing);
    queue.addTo(flow, "a");
    queue.addTo(flow, "b", { after: [flow.task("sync", nothing)] });
    await Promise.all([executor.run(flow), executor.run(other)]);
    expect(queue.submitted).to.eql([["a", "b"]]);
  });

  it("hold back functions and other devices until they end", async () => {
    const other = new FakeQueue("other");
    let calls = 0;
    const after = [gpu.addTo(flow, "a")];
    gpu.addTo(flow, "b", { after });
    other.addTo(flow, "c", { after });
    flow.task("function", () => calls++, { after });
    const running = run(flow);
    await quiet();
    expect([gpu.submitted, other.submitted, calls]).to.eql([[["a", "b"]], [], 0]);
    gpu.batches[0].end();
    await running;
    expect([other.submitted, calls]).to.eql([[["c"]], 1]);
  });

  it("wait for no promise, slot or permit", async () => {
    const [slow, one] = [deferred(), [new Semaphore(1)]];
    flow.task("slow", () => slow.promise);
    flow.task("needs the slot", nothing);
    for (const name of "ab") gpu.addTo(flow, name, { acquire: one, release: one });
    const running = new Executor({ concurrency: 1 }).run(flow);
    await quiet();
    expect(gpu.submitted).to.eql([["a"]]);
    gpu.batches[0].end();
    await quiet();
    expect(gpu.submitted).to.eql([["a"], ["b"]]);
    gpu.batches[1].end();
    slow.resolve();
    await running;
  });

  it("count as ended only after the ones before them, which may yet fail", async () => {
    const cause = new Error("lost");
    const b = gpu.addTo(flow, "b", {
      after: [gpu.addTo(flow, "a"), flow.task("pause", async () => {})],
    });
    let calls = 0;
    flow.task("reads", () => calls++, { after: [b] });
    const failure = rejection(run(flow));
    await quiet();
    gpu.batches[1].end();
    await quiet();
    gpu.batches[0].end({ failure: { error: cause, positions: [0] } });
    expect([(await failure).cause, calls]).to.eql([cause, 0]);
  });

  for (const [blamed, positions] of Object.entries({ ac: [0, 2], abc: [] })) {
    it(`blame ${blamed} for a failure at [${positions.join()}]`, async () => {
      for (const name of "abc") gpu.addTo(flow, name);
      const failure = rejection(run(flow));
      await quiet();
      gpu.batches[0].end({ failure: { error: "bad", positions } });
      expect(names((await failure).tasks).join("")).to.equal(blamed);
    });
  }

  it("are submitted, with an aborted signal, when a task fails while they are open", async () => {
    const [queue, cause] = [new FakeQueue(), new Error("boom")];
    queue.addTo(flow, "a");
    flow.task("bad", throwing(cause));
    expect((await rejection(run(flow))).cause).to.equal(cause);
    expect([queue.submitted, queue.batches[0].signal.aborted]).to.eql([[["a"]], true]);
  });

  it("that stop for an abort reject the run with its reason", async () => {
    const controller = new AbortController();
    gpu.addTo(flow, "a");
    const failure = rejection(run(flow, { signal: controller.signal }));
    await quiet();
    controller.abort("enough");
    gpu.batches[0].end();
    expect(await failure).to.equal("enough");
  });
});

describe("events", () => {
  it("tell a run's story, through subflows and batches", async () => {
    const [flow, executor, events] = [new Flow("outer"), new Executor(), []];
    const subflow = flow.subflow("sub", (child) => new FakeQueue("gpu").addTo(child, "capture"));
    flow.task("bad", throwing("boom"), { after: [subflow] });
    executor.events.subscribe((event) => events.push(event));
    const error = await rejection(executor.run(flow));
    const tell = (e) =>
      `${e.run} ${e.type} ${e.queue ?? (e.task ?? e.flow).name}${"error" in e ? "!" : ""}`;
    expect(events.map(tell)).to.eql([
      "1 run-start outer",
      "1 task-start sub",
      "2 run-start sub",
      "2 task-start capture",
      "2 batch-submit gpu",
      "2 batch-end gpu",
      "2 task-end capture",
      "2 run-end sub",
      "1 task-end sub",
      "1 task-start bad",
      "1 task-end bad!",
      "1 run-end outer!",
    ]);
    expect(events[2].parent.run).to.equal(1);
    expect(events[2].parent.task).to.equal(subflow);
    expect(names(events[5].tasks)).to.eql(["capture"]);
    expect([events[10].error, events[11].error]).to.eql(["boom", error]);
    const times = events.map((event) => event.time);
    expect(times).to.eql(times.toSorted((a, b) => a - b));
  });

  it("come with spans only while a recorder listens", async () => {
    const [flow, executor, queue, spans] = [new Flow("demo"), new Executor(), new FakeQueue(), []];
    queue.addTo(flow, "capture");
    let heard = 0;
    executor.events.subscribe(() => heard++);
    const recorder = profiledEvents(executor).subscribe((e) => e.spans && spans.push(e.spans));
    await executor.run(flow);
    recorder.unsubscribe();
    await executor.run(flow);
    expect(queue.batches.map((batch) => batch.profile)).to.eql([true, false]);
    expect([spans, heard]).to.eql([[[]], 12]);
  });
});
