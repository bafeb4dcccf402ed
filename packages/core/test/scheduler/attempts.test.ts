import { mock } from "node:test";
import { Executor, Flow, Semaphore } from "@flow/core";
import { expect } from "chai";
import { FakeQueue } from "../helpers/fake-queue.js";
import {
  deferred,
  never,
  nothing,
  quiet,
  rejection,
  thrown,
  throwing,
} from "../helpers/waiting.js";

const trouble = new Error("trouble");
const failsUntil =
  (last) =>
  ({ attempt }) =>
    attempt < last ? throwing(trouble)() : attempt;

function runOne(work, options, runOptions) {
  const flow = new Flow("one");
  const task = flow.task("work", work, options);
  return new Executor().run(flow, runOptions).then(({ get }) => get(task));
}

async function pass(ms) {
  await quiet();
  mock.timers.tick(ms);
  await quiet();
}

describe("retry and timeoutMs", () => {
  beforeEach(() => mock.timers.enable({ apis: ["setTimeout"] }));
  afterEach(() => mock.timers.reset());

  it("count further attempts, from 1", async () => {
    expect(await runOne(({ attempt }) => attempt)).to.equal(1);
    expect(await runOne(failsUntil(3), { retry: 2 })).to.equal(3);
    expect(await runOne(async (c) => failsUntil(20_000)(c), { retry: Infinity })).to.equal(20_000);
    const error = await rejection(runOne(failsUntil(4), { retry: 2 }));
    expect(error.message).to.equal('Task "work" of flow "one" failed after 3 attempts: trouble');
    expect(error.errors.map(({ error }) => error)).to.eql([trouble]);
    expect((await rejection(runOne(failsUntil(2), { retry: 0 }))).cause).to.equal(trouble);
  });

  it("ask `when` about each error, and keep both if that throws", async () => {
    const work = ({ attempt }) => Promise.reject(attempt);
    const when = (error) => error < 3;
    expect((await rejection(runOne(work, { retry: { times: 9, when } }))).cause).to.equal(3);
    const { errors } = await rejection(
      runOne(work, { retry: { times: 9, when: throwing(trouble) } }),
    );
    expect(errors.map(({ error }) => error)).to.eql([1, trouble]);
    const late = await rejection(runOne(work, { retry: { times: 9, when: async () => false } }));
    expect(late.errors[1].error.message).to.contain("must be true or false, but it is a promise");
  });

  it("double the delay, and meanwhile hold the permits but no slot", async () => {
    const lock = [new Semaphore(1)];
    const flow = new Flow("delays");
    const calls = [];
    const flaky = (context) => failsUntil(4)(context, calls.push(context.attempt));
    flow.task("flaky", flaky, { retry: { times: 3, delayMs: 100 }, acquire: lock, release: lock });
    flow.task("locked", () => calls.push("locked"), { acquire: lock });
    flow.task("free", () => calls.push("free"));
    const run = new Executor({ concurrency: 1 }).run(flow);
    const counts = [];
    for (const ms of [99, 1, 199, 1, 399]) counts.push((await pass(ms), calls.length));
    expect(counts).to.eql([2, 3, 3, 4, 4]);
    await pass(1);
    await run;
    expect(calls).to.eql([1, "free", 2, 3, 4, "locked"]);
  });

  it("never retry once aborted: in an attempt, a delay, or the wait for a slot", async () => {
    for (const place of ["attempt", "delay", "slot"]) {
      const [controller, blocker, flow] = [new AbortController(), deferred(), new Flow(place)];
      let calls = 0;
      const work = () => {
        calls++;
        if (place === "attempt") controller.abort();
        throw trouble;
      };
      flow.task("work", work, { retry: { times: 5, delayMs: place === "delay" ? 1e6 : 0 } });
      flow.task("blocker", () => blocker.promise);
      const run = new Executor({ concurrency: 1 }).run(flow, { signal: controller.signal });
      const outcome = rejection(run);
      await quiet();
      controller.abort();
      blocker.resolve();
      expect([await outcome, calls]).to.eql([controller.signal.reason, 1]);
    }
  });

  it("abandon a slow attempt at once, abort only its signal, and free its slot", async () => {
    const [first, signals, flow] = [deferred(), [], new Flow("slow")];
    const work = ({ signal, attempt }) => (signals.push(signal), attempt === 1 ? first.promise : 2);
    const slow = flow.task("slow", work, { timeoutMs: 5000, retry: 1 });
    const plain = flow.task("plain", ({ signal }) => signal.aborted);
    const run = new Executor({ concurrency: 1 }).run(flow);
    await pass(1000);
    expect(signals.map(({ aborted }) => aborted)).to.eql([false]);
    await pass(4000);
    const { get } = await run;
    first.reject(trouble);
    await pass(10_000);
    expect([get(slow), get(plain)]).to.eql([2, false]);
    expect(signals.map(({ reason }) => reason?.code)).to.eql(["TIMEOUT", undefined]);
  });

  it("fail with TIMEOUT, and end an aborted run that its task ignores", async () => {
    const timed = rejection(runOne(never, { timeoutMs: 5000 }));
    const controller = new AbortController();
    let seen;
    const deaf = ({ signal }) => never((seen = signal));
    const aborted = rejection(runOne(deaf, { timeoutMs: 5000 }, { signal: controller.signal }));
    await quiet();
    controller.abort(trouble);
    expect(seen.reason).to.equal(trouble);
    await pass(5000);
    expect((await timed).cause).to.include({ code: "TIMEOUT" });
    expect(await aborted).to.equal(trouble);
  });

  it("lend an attempt's slot to a run that it starts", async () => {
    const [executor, inner, flow] = [
      new Executor({ concurrency: 1 }),
      new Flow("in"),
      new Flow("out"),
    ];
    const leaf = inner.task("leaf", () => 1);
    const nested = async (context) =>
      (await executor.run(inner)).get(leaf) + failsUntil(2)(context);
    const task = flow.task("nested", nested, { retry: 1 });
    expect((await executor.run(flow)).get(task)).to.equal(3);
  });

  it("show each attempt in the events", async () => {
    const [executor, flow, seen] = [new Executor(), new Flow("events"), []];
    flow.task("flaky", failsUntil(2), { retry: 1 });
    executor.events.subscribe(({ type, attempt, error }) => seen.push([type, attempt, error]));
    await executor.run(flow);
    expect(seen.slice(1, -1).map((each) => each.filter(Boolean))).to.eql([
      ["task-start"],
      ["attempt-start", 1],
      ["attempt-end", 1, trouble],
      ["attempt-start", 2],
      ["attempt-end", 2],
      ["task-end"],
    ]);
  });

  it("refuse bad values, and tasks that are no plain function", () => {
    const flow = new Flow("refusals");
    const refusal = (options) => thrown(() => flow.task("bad", nothing, options)).message;
    for (const retry of [-1, 1.5, "3", true, null, NaN])
      expect(refusal({ retry })).to.contain("retry must");
    expect(refusal({ retry: {} })).to.contain("retry.times must");
    expect(refusal({ retry: { times: 1, delay: 5 } })).to.contain('no option "delay"');
    expect(refusal({ retry: { times: 1, delayMs: -1 } })).to.contain("retry.delayMs must");
    expect(refusal({ retry: { times: 1, when: true } })).to.contain("retry.when must");
    for (const timeoutMs of [0, "5", NaN, 2 ** 31])
      expect(refusal({ timeoutMs })).to.contain("timeoutMs must");
    for (const add of [
      (options) => new FakeQueue().addTo(flow, "", options),
      (options) => flow.subflow("", nothing, options),
      (options) => flow.condition("", nothing, options),
      (options) => flow.module("", new Flow(""), options),
    ]) {
      expect(thrown(() => add({ retry: 1 })).message).to.contain("Only flow.task with a function");
    }
  });
});
