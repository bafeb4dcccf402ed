import { Executor, Flow, Semaphore, serial, TaskError } from "@flow/core";
import { describe as describeValue } from "@flow/core/internal";
import { record, toHtml } from "@flow/core/report";
import { expect } from "chai";
import { FakeQueue } from "./helpers/fake-queue.js";
import { nothing, rejection, throwing } from "./helpers/waiting.js";

describe("values in messages", () => {
  it("go by the names that users know", async () => {
    const flow = new Flow("f");
    const task = flow.task("context", (context) => context);
    const context = (await new Executor().run(flow)).get(task);
    const named = [
      [task, "a Task"],
      [context, "a Context"],
      [serial(nothing), "a Pipe"],
      [new FakeQueue().capture("c"), "a Capture"],
      [new Semaphore(1), "a Semaphore"],
      [new Int32Array(1), "an Int32Array"],
      [(function* () {})(), "a Generator"],
      [new (class {})(), "an object"],
      [[task, [1], "a"], '[a Task, …, "a"]'],
    ];
    for (const [value, name] of named) expect(describeValue(value)).to.equal(name);
  });

  it("may be thrown although they cannot be read", async () => {
    const { proxy, revoke } = Proxy.revocable({}, {});
    revoke();
    const unreadable = Object.defineProperty({}, "message", { get: throwing(new Error("getter")) });
    for (const cause of [proxy, unreadable]) {
      const [flow, executor] = [new Flow("f"), new Executor()];
      const recording = record(executor);
      flow.task("odd", throwing(cause));
      const error = await rejection(executor.run(flow));
      expect([error instanceof TaskError, error.cause === cause]).to.eql([true, true]);
      expect(toHtml(recording)).to.include("odd</button> failed. It threw an object.");
    }
  });
});
