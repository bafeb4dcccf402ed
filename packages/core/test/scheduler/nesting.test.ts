import { Executor, Flow, Semaphore } from "@flow/core";
import { expect } from "chai";
import {
  deferred,
  gauge,
  names,
  nothing,
  rejection,
  throwing,
  thrown,
  turn,
} from "../helpers/waiting.js";

const runInOneSlot = (flow, options) => new Executor({ concurrency: 1 }).run(flow, options);

describe("subflows", () => {
  it("recurse, pass values up, and need no slot while they wait", async () => {
    const addFibonacci = (flow, n) => {
      if (n < 2) return flow.task("leaf", async () => n);
      const sums = [];
      const after = [1, 2].map((less, i) =>
        flow.subflow("smaller", (child) => (sums[i] = addFibonacci(child, n - less))),
      );
      return flow.task(
        "sum",
        ({ get }) => get(after[0]).get(sums[0]) + get(after[1]).get(sums[1]),
        {
          after,
        },
      );
    };
    const flow = new Flow("fibonacci");
    const total = addFibonacci(flow, 12);
    expect((await runInOneSlot(flow)).get(total)).to.equal(144);
  });

  it("may be built asynchronously, and see the input and the values above", async () => {
    const flow = new Flow("outer");
    const outer = flow.task("outer", () => 10);
    let inner;
    const build = async (child) => {
      await turn();
      inner = child.task("inner", ({ input, get }) => input + get(outer));
    };
    const subflow = flow.subflow("subflow", build, { after: [outer] });
    expect((await runInOneSlot(flow, { input: 1 })).get(subflow).get(inner)).to.equal(11);
  });

  it("fail when what they build is invalid", async () => {
    const flow = new Flow("outer");
    flow.subflow("subflow", (child) => {
      const task = child.task("self", nothing);
      task.precede(task);
    });
    const { tasks, cause } = await rejection(runInOneSlot(flow));
    expect([names(tasks), cause.code]).to.eql([["subflow"], "CYCLE"]);
  });

  it("refuse tasks and edges that come too late to run", async () => {
    const flow = new Flow("outer");
    let pair;
    flow.subflow("subflow", (child) => {
      pair = [child.task("a", nothing), child.task("adds", () => child.task("late", nothing))];
    });
    const { tasks, cause } = await rejection(runInOneSlot(flow));
    expect([names(tasks), cause.code]).to.eql([["adds"], "ALREADY_BUILT"]);
    expect(thrown(() => pair[0].precede(pair[1])).code).to.equal("ALREADY_BUILT");
  });

  it("nest 10,000 deep, and fail from there with the innermost task", async () => {
    const cause = new Error("deep");
    const descend = (flow, depth) =>
      depth === 0
        ? flow.task("bottom", throwing(cause))
        : flow.subflow("level", (child) => descend(child, depth - 1));
    const flow = new Flow("top");
    descend(flow, 10_000);
    const error = await rejection(runInOneSlot(flow));
    expect([names(error.tasks), error.cause]).to.eql([["bottom"], cause]);
  });
});

describe("modules", () => {
  for (const concurrency of [1, 2]) {
    it(`each get their own input and result, ${concurrency} at a time`, async () => {
      const [square, load] = [new Flow("square", { concurrency }), gauge()];
      const value = square.task("value", ({ input }) => load.work().then(() => input ** 2));
      const flow = new Flow("outer");
      const uses = [1, 2, 3].map((n) =>
        flow.module("use", square, { input: ({ input }) => n * input }),
      );
      const { get } = await new Executor().run(flow, { input: 2 });
      expect(uses.map((use) => get(use).get(value))).to.eql([4, 16, 36]);
      expect(load.most).to.equal(concurrency);
    });
  }

  it("take 20,000 turns at one flow", async () => {
    const [flow, inner] = [new Flow("outer"), new Flow("inner")];
    let calls = 0;
    inner.task("count", async () => calls++);
    for (let i = 0; i < 20_000; i++) flow.module("use", inner);
    await new Executor().run(flow);
    expect(calls).to.equal(20_000);
  });

  it("abort their neighbours at once when one of their tasks fails", async () => {
    const [flow, inner] = [new Flow("outer"), new Flow("inner")];
    const aborted = ({ signal }) => new Promise((resolve) => (signal.onabort = resolve));
    let outside;
    flow.task("outside", (context) => (outside = aborted(context)));
    inner.task("waits for the outside", () => outside);
    inner.task("bad", throwing(new Error("boom")));
    flow.module("module", inner);
    const { message } = await rejection(new Executor().run(flow));
    expect(message).to.equal('Task "bad" of flow "inner" failed: boom');
  });

  it("reject when they re-enter a flow above them", async () => {
    const [a, b] = [new Flow("a", { concurrency: Infinity }), new Flow("b")];
    a.module("into b", b);
    b.module("back into a", a);
    const { tasks, cause } = await rejection(runInOneSlot(a));
    expect([names(tasks), cause.code]).to.eql([["back into a"], "REENTERED"]);
  });

  it("reject when two runs each wait for the other's flow", async () => {
    const [a, b] = [new Flow("a"), new Flow("b")];
    for (const [flow, other] of [
      [a, b],
      [b, a],
    ]) {
      const after = [flow.condition("outermost?", ({ input }) => (input ? 0 : 1))];
      flow.module("other", other, { after });
    }
    const outcomes = await Promise.allSettled([a, b].map((f) => runInOneSlot(f, { input: true })));
    expect(outcomes.map(({ reason }) => reason?.cause.code)).to.have.members([
      "DEADLOCK",
      undefined,
    ]);
  });
});

describe("a task that starts a run itself", () => {
  it("lends its slot to that run, and takes it back", async () => {
    const [executor, load] = [new Executor({ concurrency: 1 }), gauge()];
    const [outer, inner] = [new Flow("outer"), new Flow("inner")];
    for (let i = 0; i < 3; i++) inner.task("inner", load.work);
    const after = [outer.task("nested", () => executor.run(inner))];
    for (let i = 0; i < 3; i++) outer.task("later", load.work, { after });
    await executor.run(outer);
    expect(load.most).to.equal(1);
  });

  it("holds no slot when it returns a run that began earlier", async () => {
    const executor = new Executor({ concurrency: 1 });
    const [outer, inner] = [new Flow("outer"), new Flow("inner")];
    const value = inner.task("late", () => 7, { after: [inner.task("early", turn)] });
    const running = executor.run(inner);
    const waits = outer.task("waits", () => running);
    expect((await executor.run(outer)).get(waits).get(value)).to.equal(7);
  });

  it("fails when it returns a run of its own flow, or of one above it", async () => {
    const [executor, outer, inner] = [new Executor(), new Flow("outer"), new Flow("inner")];
    inner.task("again", ({ input }) => input && executor.run(input));
    outer.module("module", inner, { input: ({ input }) => input });
    for (const input of [inner, outer]) {
      const { tasks, cause } = await rejection(executor.run(outer, { input }));
      expect([names(tasks), cause.code]).to.eql([["again"], "DEADLOCK"]);
    }
    await executor.run(outer);
  });

  it("fails when it returns a run that needs its permit", async () => {
    const [outer, inner, acquire] = [new Flow("outer"), new Flow("inner"), [new Semaphore(1)]];
    inner.task("needs", nothing, { acquire });
    outer.task("holds", () => runInOneSlot(inner), { acquire });
    const { tasks, cause } = await rejection(runInOneSlot(outer));
    expect(names([...tasks, ...cause.tasks])).to.eql(["holds", "needs"]);
    expect(cause.cause.code).to.equal("DEADLOCK");
  });

  it("lets an abort through while it waits for a run of its own flow", async () => {
    const [flow, controller, gate] = [new Flow("flow"), new AbortController(), deferred()];
    flow.task("again", () => runInOneSlot(flow));
    flow.task("busy", () => gate.promise);
    const outcome = rejection(new Executor().run(flow, { signal: controller.signal }));
    await turn();
    controller.abort("enough");
    gate.resolve();
    expect(await outcome).to.equal("enough");
  });

  it("may recurse as deep as its flow's concurrency, or queue a run that it does not await", async () => {
    const executor = new Executor({ concurrency: 1 });
    const [deep, queued] = [new Flow("deep", { concurrency: 3 }), new Flow("queued")];
    deep.task("descend", ({ input }) => input > 1 && executor.run(deep, { input: input - 1 }));
    await executor.run(deep, { input: 3 });
    const later = [];
    const echo = queued.task("echo", async ({ input }) => {
      later[0] ??= executor.run(queued, { input: 2 });
      await turn();
      return input;
    });
    await executor.run(queued, { input: 1 });
    expect((await later[0]).get(echo)).to.equal(2);
  });
});
