import { Executor, Flow, Semaphore, TaskError } from "@flow/core";
import { expect } from "chai";
import { FakeQueue } from "../helpers/fake-queue.js";
import { gauge, nothing, quiet, rejection, throwing, turn } from "../helpers/waiting.js";

const fails = throwing(new Error("trouble"));
const failed = ({ errors }) => errors.map(({ task }) => task.name);
const goOn = (flow, options) =>
  rejection(new Executor().run(flow, { onError: "continue", ...options }));

describe("a TaskError", () => {
  it("lists the later failures, but no task that obeyed its signal, and keeps the values", async () => {
    const flow = new Flow("stop");
    const done = flow.task("done", () => 1);
    flow.task("obeys", ({ signal }) => turn().then(() => signal.throwIfAborted()));
    flow.task("later", () => turn().then(() => Promise.reject(5)));
    const first = flow.task("first", fails);
    const error = await rejection(new Executor().run(flow));
    expect(failed(error)).to.eql(["first", "later"]);
    expect([error.result.get(done), error.result.has(first)]).to.eql([1, false]);
  });

  it("has no value for a capture that came after the failed one in its batch", async () => {
    const [flow, queue] = [new Flow("batch"), new FakeQueue()];
    const captures = [nothing, fails, nothing].map((run) => queue.addTo(flow, "", {}, { run }));
    const { result } = await rejection(new Executor().run(flow));
    expect(captures.map((capture) => result.has(capture))).to.eql([true, false, false]);
  });

  it("can still be made by hand", () => {
    const task = new Flow("").task("a", nothing);
    const error = new TaskError("flow", [task], 5);
    expect([error.errors, error.result.has(task)]).to.eql([[{ task, error: 5 }], false]);
  });
});

describe('onError: "continue"', () => {
  it("runs all that does not depend on a failed task, in one last pass", async () => {
    const [flow, calls] = [new Flow("continue"), []];
    const add = (name, after, work = nothing) =>
      flow.task(name, ({ signal }) => (calls.push(name + (signal.aborted ? "!" : "")), work()), {
        after,
      });
    const [a, b] = [add("a", []), add("b", [], fails)];
    add("c", [a, b]);
    add("e", [add("d", [a])], fails);
    const last = add("f", [], () => 6);
    const error = await goOn(flow, { times: 3 });
    expect(calls).to.have.members(["a", "b", "d", "e", "f"]);
    expect([failed(error), error.tasks, error.result.get(last)]).to.eql([["b", "e"], [b], 6]);
  });

  it("goes on within a subflow, which then fails", async () => {
    const [flow, calls] = [new Flow("outer"), []];
    const inner = flow.subflow("inner", (child) => {
      child.task("bad", fails);
      child.task("good", () => turn().then(() => calls.push("good")));
    });
    flow.task("after", [inner], () => calls.push("after"));
    const beside = flow.subflow("beside", (child) => child.task("slow", quiet));
    const error = await goOn(flow);
    expect([calls, failed(error), error.result.has(beside)]).to.eql([["good"], ["bad"], true]);
  });

  it("tells a failed capture from its neighbours on the device", async () => {
    const [flow, queue] = [new Flow("captures"), new FakeQueue()];
    const bad = queue.addTo(flow, "bad", {}, { run: fails });
    const good = queue.addTo(flow, "good");
    queue.addTo(flow, "after bad", { after: [bad] });
    queue.addTo(flow, "after good", { after: [good] });
    expect(failed(await goOn(flow))).to.eql(["bad"]);
    expect(queue.submitted.flat()).to.eql(["bad", "good", "after good"]);
  });

  it("gives back the permits that a failed or skipped task would have released, and no others", async () => {
    const [outer, inner] = [[new Semaphore(1)], [new Semaphore(1)]];
    const [flow, insideOuter] = [new Flow("permits"), gauge()];
    flow.task("itself", fails, { acquire: inner, release: inner });
    const opened = flow.task("open", nothing, { acquire: inner });
    flow.task("close", [flow.task("between", [opened], fails)], nothing, { release: inner });
    let most = 0;
    const ends = [0, 1].map(() => {
      const enter = flow.task("enter", () => (most = Math.max(most, ++insideOuter.now)), {
        acquire: outer,
      });
      const work = flow.task("work", [enter], turn, { acquire: inner, release: inner });
      return flow.task("leave", [work], () => insideOuter.now--, { release: outer });
    });
    const error = await goOn(flow);
    expect([failed(error), ends.map(error.result.has), most]).to.eql([
      ["itself", "between"],
      [true, true],
      1,
    ]);
  });

  it("still stops at a deadlock and at an abort, and refuses other words", async () => {
    const [flow, lock, controller] = [new Flow("stuck"), [new Semaphore(1)], new AbortController()];
    flow.task("second", [flow.task("first", nothing, { acquire: lock })], nothing, {
      acquire: lock,
    });
    expect((await goOn(flow)).cause.code).to.equal("DEADLOCK");
    flow.task("bad", fails);
    flow.task("abort", () => controller.abort());
    expect(await goOn(flow, { signal: controller.signal })).to.equal(controller.signal.reason);
    expect((await goOn(flow, { onError: "ignore" })).message).to.contain(
      'must be "stop" or "continue"',
    );
  });
});
