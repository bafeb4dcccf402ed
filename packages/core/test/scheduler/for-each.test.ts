import { Readable } from "node:stream";
import { Executor, Flow, Semaphore } from "@flow/core";
import { expect } from "chai";
import {
  gauge,
  never,
  nothing,
  quiet,
  rejection,
  thrown,
  throwing,
  turn,
} from "../helpers/waiting.js";

const trouble = new Error("trouble");
const upTo = (length) => Array.from({ length }, (_, i) => i);
const untilAbort = ({ signal }) =>
  new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));

function runEach(items, each, options, { slots, ...runOptions } = {}) {
  const flow = new Flow("one");
  const task = flow.forEach("each", items, each, options);
  return new Executor({ concurrency: slots }).run(flow, runOptions).then(({ get }) => get(task));
}

function counting(log) {
  return function* () {
    try {
      for (log.pulled = 0; ;) yield log.pulled++;
    } finally {
      log.closed = true;
    }
  };
}

describe("forEach", () => {
  it("gives results in the items' order, from any kind of source", async () => {
    const each = (item, { input }, index) =>
      item === "a" ? quiet().then(() => [item, index, input]) : [item, index, input];
    for (const items of [
      () => ["a", "b"],
      () => new Set("ab"),
      async () => ["a", "b"],
      async function* () {
        yield* "ab";
      },
      async () => Readable.from(["a", "b"]),
    ]) {
      const results = await runEach(items, each, {}, { input: 5 });
      expect(results).to.eql([
        ["a", 0, 5],
        ["b", 1, 5],
      ]);
    }
    expect(await runEach(() => [], throwing(trouble))).to.eql([]);
  });

  it("keeps to its concurrency and the executor's, and to neither by default", async () => {
    for (const [concurrency, slots, most] of [
      [undefined, undefined, 20],
      [3, undefined, 3],
      [5, 2, 2],
      [2, 5, 2],
    ]) {
      const [state, gate] = [gauge(), quiet().then(quiet)];
      let waiting = 0;
      const each = async () => {
        state.most = Math.max(state.most, ++waiting);
        await gate;
        waiting--;
      };
      await runEach(() => upTo(20), each, { concurrency }, { slots });
      expect(state.most).to.equal(most);
    }
  });

  it("holds its semaphores once, for all its items", async () => {
    const [lock, flow, log] = [[new Semaphore(1)], new Flow("locked"), []];
    const options = { acquire: lock, release: lock };
    const each = async (item) => (log.push(item), await turn(), log.push(item));
    flow.forEach("each", () => "ab", each, options);
    flow.task("other", () => log.push("other"), options);
    await new Executor().run(flow);
    expect(log).to.eql(["a", "b", "a", "b", "other"]);
  });

  for (const onError of ["stop", "continue"]) {
    it(`aborts the rest and closes the source when an item fails, with "${onError}"`, async () => {
      const log = {};
      const each = (item, context) =>
        item === 2 ? turn().then(throwing(trouble)) : untilAbort(context);
      const error = await rejection(runEach(counting(log), each, { concurrency: 4 }, { onError }));
      expect(error.message).to.equal('Task "each" of flow "one" failed on item 2: trouble');
      expect(error.errors.map(({ error }) => error)).to.eql([trouble]);
      expect(log).to.eql({ pulled: 4, closed: true });
    });
  }

  it("fails with its source, once its items have settled", async () => {
    const state = gauge();
    function* broken() {
      yield 1;
      throw trouble;
    }
    async function* brokenLater() {
      yield* broken();
    }
    for (const items of [throwing(trouble), () => Promise.reject(trouble), broken, brokenLater]) {
      expect((await rejection(runEach(items, state.work))).cause).to.equal(trouble);
      expect(state.now).to.equal(0);
    }
    const { message } = await rejection(runEach(() => 5, nothing));
    expect(message).to.contain("what items returns must be an iterable");
  });

  it("ends at an abort: with an endless source, a silent one, or no slot", async () => {
    const [log, stream] = [{}, new Readable({ read: nothing })];
    async function* silent() {
      yield await never();
    }
    for (const [items, each, slots] of [
      [counting(log), nothing],
      [silent, nothing],
      [() => stream, nothing],
      [() => upTo(3), (_, context) => untilAbort(context), 1],
    ]) {
      const controller = new AbortController();
      const outcome = rejection(runEach(items, each, {}, { slots, signal: controller.signal }));
      await quiet();
      controller.abort(trouble);
      expect(await outcome).to.equal(trouble);
    }
    expect([log.closed, stream.destroyed]).to.eql([true, true]);
  });

  it("retries and times each item alone", async () => {
    const each = (item, { attempt }) => {
      if (attempt > item) return attempt;
      return item === 1 ? never() : throwing(trouble)();
    };
    const options = { retry: 2, timeoutMs: 1 };
    expect(await runEach(() => upTo(3), each, options, { slots: 1 })).to.eql([1, 2, 3]);
    const { message } = await rejection(runEach(() => upTo(4), each, options));
    expect(message).to.contain("failed on item 3 after 3 attempts: trouble");
  });

  it("shares the thread with a loop that polls for its end", async () => {
    const flow = new Flow("polled");
    const each = flow.forEach(
      "each",
      () => upTo(100_000),
      (item) => item,
    );
    const poll = flow.condition("done?", ({ has }) => (has(each) ? -1 : 0));
    flow.task("start", nothing).precede(poll.precede(poll));
    expect((await new Executor().run(flow)).get(each).at(-1)).to.equal(99_999);
  });

  it("shows each item in the events", async () => {
    const [executor, flow, seen] = [new Executor(), new Flow("events"), []];
    flow.forEach(
      "each",
      () => [turn, nothing],
      (work) => work(),
    );
    executor.events.subscribe(
      ({ type, item }) => item === undefined || seen.push(`${type} ${item}`),
    );
    await executor.run(flow);
    expect(seen).to.eql(["attempt-start 0", "attempt-start 1", "attempt-end 1", "attempt-end 0"]);
  });

  it("refuses bad arguments", () => {
    const refusal = (...rest) => thrown(() => new Flow("").forEach("bad", ...rest)).message;
    expect(refusal([1], nothing)).to.contain("items must be a function that returns them");
    expect(refusal(nothing)).to.contain("each must be a function");
    expect(refusal(nothing, nothing, { concurrency: 0 })).to.contain("concurrency must be");
    expect(refusal(nothing, nothing, 4)).to.contain("options must be an object");
  });
});
