// What a report says of runs that end badly.
import { Executor, Flow } from "@flow/core";
import { record, toChromeTrace, toHtml } from "@flow/core/report";
import { expect } from "chai";
import { setTimeout as sleep } from "node:timers/promises";
import { FakeQueue } from "../helpers/fake-queue.js";
import { failureNotices, outlinedCapture, slicesOf } from "../helpers/pictures.js";
import { deferred, nothing, quiet, throwing } from "../helpers/waiting.js";

async function recorded(flow, { limit, ...options } = {}) {
  const executor = new Executor();
  const recording = record(executor, { limit });
  await executor.run(flow, options).catch(nothing);
  return recording.stop();
}

const noticesOf = (recording) => failureNotices(toHtml(recording));

function statusesOf(recording) {
  const trace = toChromeTrace(recording);
  const slices = ["task", "nested", "capture"].flatMap((kind) => slicesOf(trace, kind));
  return Object.fromEntries(slices.map(({ name, args }) => [name, args.status]));
}

const aborted = (signal) => new Promise((resolve) => signal.addEventListener("abort", resolve));

/** The ways in which a task may stop on its signal. */
const WAITERS = {
  reason: ({ signal }) => aborted(signal).then(() => signal.throwIfAborted()),
  node: ({ signal }) => sleep(60_000, 0, { signal }),
  browser: ({ signal }) => aborted(signal).then(throwing(new DOMException("stop", "AbortError"))),
  wrapped: ({ signal }) =>
    aborted(signal).then(() => Promise.reject(new Error("gave up", { cause: signal.reason }))),
};

function waitingFlow() {
  const flow = new Flow("f");
  for (const [name, wait] of Object.entries(WAITERS)) flow.task(name, wait);
  flow.subflow("sub", (child) => child.task("inner", WAITERS.node));
  return flow;
}

const ALL_CANCELLED = Object.fromEntries(
  [...Object.keys(WAITERS), "sub", "inner"].map((name) => [name, "cancelled"]),
);

function failingFlow(error) {
  const flow = new Flow("f");
  flow.task("bad", throwing(error));
  return flow;
}

describe("a report of a run that stopped", () => {
  for (const [error, status, text] of [
    [new Error("boom"), "failed", "Error: boom"],
    [undefined, "failed", "It threw undefined."],
    [new DOMException("its own", "AbortError"), "failed", "AbortError: its own"],
    [new DOMException("too slow", "TimeoutError"), "timed out", "TimeoutError: too slow"],
  ]) {
    it(`blames only the task that ends with ${text}`, async () => {
      const flow = waitingFlow();
      flow.task("bad", () => quiet().then(throwing(error)));
      const recording = await recorded(flow);
      expect(noticesOf(recording)).to.deep.equal([`bad ${status}. ${text}`]);
      expect(statusesOf(recording)).to.deep.equal({ ...ALL_CANCELLED, bad: status });
    });
  }

  for (const [reason, text] of [
    [new Error("enough"), "stopped. Error: enough"],
    [new DOMException("too slow", "TimeoutError"), "timed out. TimeoutError: too slow"],
  ]) {
    it(`says that an aborted run ${text}`, async () => {
      const controller = new AbortController();
      const flow = waitingFlow();
      flow.task("abort", () => quiet().then(() => controller.abort(reason)));
      const recording = await recorded(flow, { signal: controller.signal });
      expect(noticesOf(recording)).to.deep.equal([`A run of f ${text}`]);
      expect(statusesOf(recording)).to.deep.equal({ ...ALL_CANCELLED, abort: undefined });
    });
  }

  it("still shows errors of their own that come later, those alike as one", async () => {
    const flow = new Flow("f");
    for (let i = 0; i < 650; i++) {
      flow.task(`t${i}`, ({ signal }) => aborted(signal).then(throwing(new Error("torn"))));
    }
    flow.task("bad", throwing(new Error("boom")));
    expect(noticesOf(await recorded(flow))).to.deep.equal([
      "bad failed. Error: boom",
      "t0 and 649 other tasks failed. Error: torn",
    ]);
  });

  it("counts no second failure for a run that was handed the signal", async () => {
    const executor = new Executor();
    const recording = record(executor);
    const flow = new Flow("outer");
    flow.task("hands on", ({ signal }) => executor.run(waitingFlow(), { signal }));
    flow.task("bad", () => quiet().then(throwing(new Error("boom"))));
    await executor.run(flow).catch(nothing);
    expect(noticesOf(recording)).to.deep.equal(["outer › bad failed. Error: boom"]);
  });

  it("shows a capture that a failure stopped as cancelled", async () => {
    const queue = new FakeQueue("gpu", { manual: true });
    const flow = new Flow("f");
    flow.task("capture", outlinedCapture({}, queue));
    flow.task("bad", ({ signal }) => {
      void aborted(signal).then(() => queue.batches[0].end());
      return quiet().then(throwing(new Error("boom")));
    });
    const recording = await recorded(flow);
    expect(statusesOf(recording)).to.deep.equal({ bad: "failed", capture: "cancelled" });
    expect(slicesOf(toChromeTrace(recording), "batch")[0].args.status).to.equal("cancelled");
  });

  it("spends no room beyond its limit on cancelled tasks", async () => {
    const flow = waitingFlow();
    flow.task("bad", () => quiet().then(throwing(new Error("boom"))));
    expect(statusesOf(await recorded(flow, { limit: 1 }))).to.deep.equal({ bad: "failed" });
  });
});

describe("a report of a run that never started", () => {
  it("gives the error of validation, and draws the flow", async () => {
    const flow = new Flow("knot");
    const [a, b] = [flow.task("alpha", nothing), flow.task("omega", nothing)];
    a.precede(b.precede(a));
    const recording = await recorded(flow);
    const { message } = await new Executor().run(flow).catch((error) => error);
    expect(noticesOf(recording)).to.deep.equal([
      `A run of knot did not start. FlowError: ${message}`,
    ]);
    expect(toHtml(recording)).to.include(">omega</text>").and.not.include("Nothing was recorded");
    const [event] = JSON.parse(toChromeTrace(recording)).traceEvents;
    expect([event.name, event.args.error]).to.deep.equal([
      "knot did not start",
      `FlowError: ${message}`,
    ]);
  });

  it("gives a bad option, or the reason of a signal that had aborted", async () => {
    const [notice] = noticesOf(await recorded(new Flow("f"), { times: -1 }));
    expect(notice).to.match(/^A run of f did not start. FlowError: executor.run: times/);
    const signal = AbortSignal.abort(new Error("late"));
    expect(noticesOf(await recorded(new Flow("f"), { signal }))).to.deep.equal([
      "A run of f did not start. Error: late",
    ]);
  });

  it("gives the reason of an abort while it waited for its turn", async () => {
    const executor = new Executor();
    const recording = record(executor);
    const [gate, controller] = [deferred(), new AbortController()];
    const flow = new Flow("f");
    flow.task("hold", () => gate.promise);
    const first = executor.run(flow);
    const second = executor.run(flow, { signal: controller.signal }).catch(nothing);
    controller.abort(new Error("bored"));
    await second;
    gate.resolve();
    await first;
    expect(noticesOf(recording)).to.deep.equal(["A run of f did not start. Error: bored"]);
  });

  it("keeps to the limit", async () => {
    const executor = new Executor();
    const recording = record(executor, { limit: 4 });
    for (let i = 0; i < 30; i++) await executor.run(new Flow("f"), { times: -1 }).catch(nothing);
    expect(recording.dropped).to.equal(30 - 4 - 16);
  });
});

describe("a report of an error", () => {
  it("gives its causes, and the errors of an AggregateError", async () => {
    const parts = [new TypeError("first", { cause: 404 }), "second"];
    const error = new Error("outer", { cause: new AggregateError(parts, "all") });
    expect(noticesOf(await recorded(failingFlow(error)))[0].split("\n")).to.deep.equal([
      "bad failed. Error: outer",
      "  Caused by AggregateError: all",
      "    1 of 2: TypeError: first",
      "      Caused by 404",
      '    2 of 2: "second"',
    ]);
  });

  it("gives a stack in Firefox's form too", async () => {
    const error = Object.assign(new Error("boom"), { stack: "load@app.js:3:7\n@app.js:9:1\n" });
    expect(toHtml(await recorded(failingFlow(error)))).to.include(
      'data-details="Error: boom\n    load@app.js:3:7\n    @app.js:9:1"',
    );
  });

  it("ends, for one that is its own cause, holds thousands, or cannot be read", async () => {
    const circle = new Error("circle");
    circle.cause = circle;
    const errors = Array.from({ length: 5000 }, () => new Error("part"));
    const { proxy, revoke } = Proxy.revocable({}, {});
    revoke();
    const lineCounts = [];
    for (const error of [
      circle,
      new AggregateError(errors),
      new Error("outer", { cause: proxy }),
    ]) {
      lineCounts.push(noticesOf(await recorded(failingFlow(error)))[0].split("\n").length);
    }
    expect(lineCounts).to.deep.equal([1, 17, 2]);
  });
});
