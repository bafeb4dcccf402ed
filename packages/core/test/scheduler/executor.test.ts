import { getEventListeners } from "node:events";
import { Executor, Flow, FlowError, TaskError } from "@flow/core";
import { expect } from "chai";
import {
  deferred,
  gauge,
  listen,
  nothing,
  quiet,
  rejection,
  throwing,
  thrown,
  turn,
  warningsDuring,
} from "../helpers/waiting.js";

const run = (flow, options) => new Executor().run(flow, options);

/** Adds a loop around `work`, which goes on while `again` is true. */
function addLoop(flow, work, again) {
  const body = flow.task("body", work, { after: [flow.task("init", nothing)] });
  const test = flow.condition("again", (context) => (again(context) ? 0 : 1), { after: [body] });
  return { body, test: test.precede(body) };
}

describe("values", () => {
  it("pass from the input through sync tasks, promises and thenables", async () => {
    const flow = new Flow("values");
    const a = flow.task("a", async ({ input }) => input + 1);
    // oxlint-disable-next-line no-thenable
    const b = flow.task("b", ({ get }) => ({ then: (resolve) => resolve(get(a) * 2) }), {
      after: [a],
    });
    const c = flow.task("c", ({ get }) => [get(a), get(b)], { after: [b] });
    expect((await run(flow, { input: 2 })).get(c)).to.eql([3, 6]);
  });

  it("and the signal survive a copy of the context", async () => {
    const flow = new Flow("copy");
    const copy = flow.task("copy", (context) => ({ ...context }));
    const context = (await run(flow)).get(copy);
    expect(context).to.have.keys("input", "get", "has", "signal", "attempt", "defer", "use");
    expect([context.signal.aborted, context.has(copy)]).to.eql([false, true]);
  });

  it("are missing for a skipped task, and for another flow's", async () => {
    const flow = new Flow("skip");
    const [taken, skipped] = [flow.task("taken", nothing), flow.task("skipped", nothing)];
    flow.condition("if", async () => 1).precede(skipped, taken);
    const foreign = new Flow("other").task("foreign", nothing);
    const { get, has } = await run(flow);
    expect([has(taken), get(taken), has(skipped), has(foreign)]).to.eql([
      true,
      undefined,
      false,
      false,
    ]);
    expect(thrown(() => get(skipped)).code).to.equal("NOT_RUN");
    expect(thrown(() => get(foreign)).code).to.equal("FOREIGN_TASK");
  });

  it("come from the flow as it was when the run was asked for", async () => {
    const flow = new Flow("growing");
    const first = flow.task("first", turn);
    const earlier = run(flow);
    const added = flow.task("added", () => 1, { after: [first] });
    expect((await earlier).has(added)).to.equal(false);
    expect((await run(flow)).get(added)).to.equal(1);
  });
});

describe("conditions", () => {
  it("end the path on an index with no successor, and fail on what is no index", async () => {
    const flow = new Flow("choice");
    const next = flow.task("next", nothing, {
      after: [flow.condition("if", ({ input }) => input)],
    });
    for (const input of [-1, 1, 2 ** 32])
      expect((await run(flow, { input })).has(next)).to.equal(false);
    for (const input of [true, undefined, NaN, 0.5, "0", [0]]) {
      expect((await rejection(run(flow, { input }))).cause.code).to.equal("INVALID_CHOICE");
    }
  });

  it("pick several successors, each once, as a multi-condition", async () => {
    const [flow, log] = [new Flow("multi"), []];
    const after = [flow.multiCondition("any", ({ input }) => input)];
    for (const name of "abc") flow.task(name, () => log.push(name), { after });
    await run(flow, { input: [2, 0, 7, 2] });
    for (const input of [0, [0, "1"]]) {
      expect((await rejection(run(flow, { input }))).cause.code).to.equal("INVALID_CHOICE");
    }
    expect(log).to.eql(["c", "a"]);
  });

  it("never let one predecessor that finishes twice stand in for another", async () => {
    const [flow, slow] = [new Flow("uneven"), deferred()];
    let [passes, joins] = [0, 0];
    const { body } = addLoop(flow, nothing, () => ++passes < 4);
    flow.task("join", () => joins++, { after: [body, flow.task("slow", () => slow.promise)] });
    const running = run(flow);
    await quiet();
    expect([passes, joins]).to.eql([4, 0]);
    slow.resolve();
    await running;
    expect(joins).to.equal(1);
  });

  it("leave no half-counted join for the next pass", async () => {
    const flow = new Flow("halves");
    let pass = 0;
    const after = [0, 1].map((parity) =>
      flow.task("arm", nothing, { after: [flow.condition("if", () => (pass + parity) % 2)] }),
    );
    const join = flow.task("join", nothing, { after });
    expect((await run(flow, { until: () => ++pass === 4 })).has(join)).to.equal(false);
  });
});

describe("passes and overlapping runs", () => {
  it("repeat `times` times or `until` a test holds, keeping values", async () => {
    const flow = new Flow("count");
    const count = flow.task("count", ({ get, has }) => (has(count) ? get(count) + 1 : 1));
    expect((await run(flow, { times: 5 })).get(count)).to.equal(5);
    expect((await run(flow, { times: 0 })).has(count)).to.equal(false);
    expect((await run(flow, { until: () => true })).get(count)).to.equal(1);
    expect((await run(flow, { until: async ({ get }) => get(count) === 3 })).get(count)).to.equal(
      3,
    );
    const error = new Error("until");
    expect(await rejection(run(flow, { until: throwing(error) }))).to.equal(error);
    expect(await rejection(run(flow, { until: () => Promise.reject(error) }))).to.equal(error);
  });

  it("respect a join in every pass, whichever tasks return promises in it", async () => {
    const [flow, log] = [new Flow("changing"), []];
    let pass = 0;
    const add = (bit, after) => {
      const work = () => void log.push(bit);
      return flow.task("t", () => (pass & bit ? turn().then(work) : work()), { after });
    };
    add(8, [add(1), add(4, [add(2)])]);
    const until = () => {
      expect(log.at(-1)).to.equal(8);
      expect(log.indexOf(2)).to.be.below(log.indexOf(4));
      expect(log.splice(0)).to.have.members([1, 2, 4, 8]);
      return ++pass === 17;
    };
    await run(flow, { until });
    expect(pass).to.equal(17);
  });

  for (const concurrency of [undefined, 3]) {
    it(`keep to a flow's concurrency of ${concurrency}, in order, over all executors`, async () => {
      const [flow, load, order] = [new Flow("shared", { concurrency }), gauge(), []];
      const echo = flow.task(
        "echo",
        ({ input }) => (order.push(input), load.work().then(() => input)),
      );
      const inputs = [0, 1, 2, 3, 4, 5, 6];
      const results = await Promise.all(inputs.map((input) => run(flow, { input })));
      expect(results.map((result) => result.get(echo))).to.eql(inputs);
      expect([order, load.most]).to.eql([inputs, concurrency ?? 1]);
    });
  }
});

describe("priorities and slots", () => {
  it("start ready tasks by priority, then in order", async () => {
    const [flow, log] = [new Flow("ranked"), []];
    [0, -1, 5, 0, 2.5, 5].forEach((priority, i) => flow.task("t", () => log.push(i), { priority }));
    await run(flow);
    expect(log).to.eql([2, 5, 4, 0, 3, 1]);
  });

  it("give a freed slot to the best task of any run, a new one too", async () => {
    const [executor, log] = [new Executor({ concurrency: 1 }), []];
    const [one, two] = [new Flow("one"), new Flow("two")];
    const add = (flow, priority, after) =>
      flow.task("t", () => (log.push(priority), turn()), { priority, after });
    add(one, 1);
    add(one, 4, [add(one, 5)]);
    add(one, 2);
    add(two, 3);
    add(two, 6);
    await Promise.all([executor.run(one), executor.run(two)]);
    expect(log).to.eql([6, 5, 4, 3, 2, 1]);
  });

  const slotless = {
    "passes of an empty flow": (executor, options) => executor.run(new Flow("empty"), options),
    "passes of an empty module": (executor, options) => {
      const flow = new Flow("hollow");
      flow.module("empty", new Flow("empty"));
      return executor.run(flow, options);
    },
    "runs that start each other": async (executor, { until, signal }) => {
      const again = () => until() || signal.aborted || executor.run(new Flow("empty"));
      executor.events.subscribe(({ type }) => type === "run-end" && again());
      again();
    },
  };
  for (const [name, spin] of Object.entries(slotless)) {
    it(`are given out, in order, beside endless ${name}`, async () => {
      const [executor, flow, log] = [new Executor({ concurrency: 1 }), new Flow("work"), []];
      const add = (priority, after) =>
        flow.task("t", () => log.push(priority), { priority, after });
      add(1);
      add(2, [add(3)]);
      const signal = AbortSignal.timeout(2000);
      const spinning = spin(executor, { until: () => log.length === 3, signal });
      await Promise.all([spinning, executor.run(flow, { signal })]);
      expect(log).to.eql([3, 2, 1]);
    });
  }

  it("use all the slots and no more", async () => {
    const [flow, load] = [new Flow("wide"), gauge()];
    for (let i = 0; i < 20; i++) flow.task("t", load.work);
    await new Executor({ concurrency: 3 }).run(flow);
    expect(load.most).to.equal(3);
    await run(flow);
    expect(load.most).to.equal(20);
  });
});

describe("failure and abort", () => {
  it("abort the signal, start nothing, and wait for what is running", async () => {
    const [flow, slow, cause] = [new Flow("demo"), deferred(), new Error("boom")];
    let signal, settled;
    const running = flow.task("slow", (context) => ((signal = context.signal), slow.promise));
    flow.task("next", () => expect.fail("it started"), { after: [running] });
    const bad = flow.task("bad", throwing(cause));
    const failure = rejection(run(flow)).finally(() => (settled = true));
    await quiet();
    expect([signal.aborted, settled]).to.eql([true, undefined]);
    slow.reject(new Error("a later error"));
    const error = await failure;
    expect(error).to.be.instanceOf(TaskError).and.instanceOf(FlowError);
    expect(error).to.include({ cause, code: "TASK_FAILED" }).and.equal(signal.reason);
    expect(error.message).to.equal('Task "bad" of flow "demo" failed: boom');
    expect(error.tasks).to.have.members([bad]);
  });

  it("carry anything that is thrown", async () => {
    for (const cause of [undefined, null, Symbol("s"), Object.create(null), "text"]) {
      const flow = new Flow("odd");
      flow.task("odd", () => Promise.reject(cause));
      expect(await rejection(run(flow)))
        .to.be.instanceOf(TaskError)
        .and.include({ cause });
    }
  });

  it("reject at once a run that waits for its turn or a slot, or was aborted before", async () => {
    const [executor, slow] = [new Executor({ concurrency: 1 }), deferred()];
    const [flow, other] = [new Flow("busy"), new Flow("other")];
    flow.task("slow", () => slow.promise);
    other.task("never", () => expect.fail("it started"));
    const first = executor.run(flow);
    await quiet();
    const controller = new AbortController();
    const waiting = [flow, other].map((f) =>
      rejection(executor.run(f, { signal: controller.signal })),
    );
    await quiet();
    controller.abort("enough");
    expect(await Promise.all(waiting)).to.eql(["enough", "enough"]);
    expect(await rejection(run(other, { signal: controller.signal }))).to.equal("enough");
    slow.resolve();
    await Promise.all([first, executor.run(flow)]);
  });

  for (const [limit, slots, overlap] of [
    ["its flow", Infinity, 1],
    ["a slot", 1, Infinity],
  ]) {
    it(`forget runs that were aborted while they waited for ${limit}`, async () => {
      const executor = new Executor({ concurrency: slots });
      const [flow, slow, inputs] = [new Flow("busy", { concurrency: overlap }), deferred(), []];
      flow.task("slow", () => slow.promise);
      const runs = [executor.run(flow)];
      for (let i = 0; i < 500; i++) {
        if (i % 100 === 50) runs.push(executor.run(flow));
        const [controller, input] = [new AbortController(), {}];
        inputs.push(new WeakRef(input));
        const outcome = rejection(executor.run(flow, { input, signal: controller.signal }));
        await turn();
        controller.abort("enough");
        await outcome;
      }
      gc();
      expect(inputs.filter((input) => input.deref()).length).to.be.below(100);
      slow.resolve();
      await Promise.all(runs);
    });
  }

  it("let many tasks listen to the run's signal without a warning", async () => {
    const flow = new Flow("listeners");
    for (let i = 0; i < 20; i++) flow.task("listens", listen);
    expect(await warningsDuring(() => run(flow))).to.eql([]);
  });

  it("put one listener on a shared signal, and take it off again", async () => {
    const [flow, { signal }] = [new Flow("empty"), new AbortController()];
    const runs = Array.from({ length: 20 }, () => run(flow, { signal }));
    expect(getEventListeners(signal, "abort")).to.have.length(1);
    await Promise.all(runs);
    expect(getEventListeners(signal, "abort")).to.have.length(0);
  });
});

describe("the event loop", () => {
  const forever = (work) => {
    const flow = new Flow("forever");
    addLoop(flow, work, () => true);
    return flow;
  };
  const endless = {
    "a synchronous loop": (signal) => run(forever(nothing), { signal }),
    "a loop of settled promises": (signal) =>
      run(
        forever(async () => {}),
        { signal },
      ),
    "passes of an empty flow": (signal) => run(new Flow("empty"), { signal, until: () => false }),
    "one run after another": async (signal) => {
      for (;;) await run(new Flow("empty"), { signal });
    },
  };
  for (const [name, start] of Object.entries(endless)) {
    it(`gets a turn during ${name}`, async () => {
      expect((await rejection(start(AbortSignal.timeout(10)))).name).to.equal("TimeoutError");
    });
  }

  it("gets a turn soon after a hundred quick tasks give way to slow ones", async () => {
    const flow = new Flow("slowing");
    let [streak, longest] = [0, 0];
    for (let i = 0; i < 100; i++) flow.task("quick", nothing);
    for (let i = 0; i < 12; i++) {
      flow.task("slow", () => {
        longest = Math.max(longest, ++streak);
        setImmediate(() => (streak = 0));
        for (const end = performance.now() + 5; performance.now() < end;);
      });
    }
    await run(flow, { times: 2 });
    expect(longest).to.be.at.most(4);
  });

  it("is shared with other runs, in any executor", async () => {
    const [executor, controller, short] = [
      new Executor(),
      new AbortController(),
      new Flow("short"),
    ];
    const hog = rejection(executor.run(forever(nothing), { signal: controller.signal }));
    const done = short.task("done", async () => true);
    expect((await executor.run(short)).get(done)).to.equal(true);
    expect((await run(short)).get(done)).to.equal(true);
    controller.abort();
    await hog;
  });

  it("has stack enough for a chain of 100,000 tasks", async () => {
    const flow = new Flow("chain");
    let last = flow.task("first", () => 1);
    for (let i = 1; i < 100_000; i++) {
      const previous = last;
      last = flow.task("next", ({ get }) => get(previous) + 1, { after: [previous] });
    }
    expect((await run(flow)).get(last)).to.equal(100_000);
  });
});
