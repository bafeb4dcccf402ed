import { AsyncLocalStorage } from "node:async_hooks";
import { Executor, Flow, parallel, pipeline, Semaphore, serial } from "@flow/core";
import { expect } from "chai";
import { FakeQueue } from "../helpers/fake-queue.js";
import { nothing, quiet, rejection, turn } from "../helpers/waiting.js";

const CALLERS = [1, 2, 3, 4, 5, 6];

/** Long enough to use up the scheduler's slice of time. */
function outlastSlice() {
  const end = performance.now() + 5;
  while (performance.now() < end);
}

describe("the caller's async context", () => {
  const storage = new AsyncLocalStorage();
  let sightings;
  const see = (place, caller) => void sightings.push({ place, caller, seen: storage.getStore() });
  const asEachCaller = (call) =>
    Promise.all(CALLERS.map((caller) => storage.run(caller, () => call(caller))));

  function expectOwnContextIn(...places) {
    expect(sightings.filter(({ caller, seen }) => caller !== seen)).to.eql([]);
    expect([...new Set(sightings.map(({ place }) => place))]).to.have.members(places);
  }

  beforeEach(() => (sightings = []));
  after(() => storage.disable());

  const lock = [new Semaphore(1)];
  const settings = {
    "overlapping runs": {},
    "runs that wait for their flow": { concurrency: 1 },
    "runs that wait for a slot": { slots: 1 },
    "runs that wait for a permit": { options: { acquire: lock, release: lock } },
    "runs that outlast their slice, on two executors": { executors: 2, work: outlastSlice },
  };
  for (const [name, setting] of Object.entries(settings)) {
    it(`reaches every function of ${name}`, async () => {
      const { concurrency = 6, slots, options, executors = 1, work = nothing } = setting;
      const pool = Array.from({ length: executors }, () => new Executor({ concurrency: slots }));
      const seeing =
        (place, result = nothing) =>
        ({ input }) => (see(place, input), result(input));
      const inner = new Flow("inner");
      inner.task("task", seeing("module", turn));
      const flow = new Flow("outer", { concurrency });
      const tasks = [
        flow.task("first", seeing("task", work), options),
        flow.task("async", seeing("task", turn), options),
        new FakeQueue().addTo(flow, "capture", options),
        flow.task("after", seeing("after a batch"), options),
        flow.subflow("subflow", (child, { input }) => {
          see("builder", input);
          child.task("child", seeing("child"), options);
        }),
        flow.module("module", inner, { input: seeing("input", (input) => input) }),
        flow.task("nested", ({ input }) => pool.at(-1).run(inner, { input })),
        flow.condition(
          "condition",
          seeing("condition", () => 0),
          options,
        ),
        flow.task("last", seeing("task")),
      ];
      tasks.reduce((before, task) => task.succeed(before));
      await asEachCaller((input) =>
        pool[input % executors].run(flow, { input, until: () => !see("until", input) }),
      );
      const inside = ["builder", "child", "input", "module"];
      expectOwnContextIn("task", "after a batch", "condition", "until", ...inside);
    });
  }

  it("stays apart for flows and executors that share nothing", async () => {
    await asEachCaller((caller) => {
      const flow = new Flow(`flow ${caller}`);
      const first = flow.task("first", () => (see("first", caller), outlastSlice()));
      flow.task("second", () => see("second", caller), { after: [first] });
      return new Executor().run(flow);
    });
    expectOwnContextIn("first", "second");
  });

  it("is absent for a caller that has none", async () => {
    const [flow, executor] = [new Flow("mixed", { concurrency: 2 }), new Executor()];
    flow.task("task", ({ input }) => see("task", input));
    await Promise.all([storage.run(1, () => executor.run(flow, { input: 1 })), executor.run(flow)]);
    expectOwnContextIn("task");
  });

  it("reaches a pipeline's source, stages and subscriber, across turns", async () => {
    await asEachCaller((caller) => {
      function* source() {
        for (let item = 0; item < 3; item++) yield see("source", caller);
      }
      return pipeline(
        source(),
        { lines: 2 },
        serial(() => outlastSlice(see("serial", caller))),
        parallel(async () => see("parallel", caller)),
      ).forEach(() => see("subscriber", caller));
    });
    expectOwnContextIn("source", "serial", "parallel", "subscriber");
  });

  it("reaches what runs when somebody else aborts", async () => {
    const controller = new AbortController();
    const { signal } = controller;
    const untilAbort = (place, caller, context) =>
      new Promise((resolve) => (context.signal.onabort = () => resolve(see(place, caller))));
    const flow = new Flow("aborted", { concurrency: 6 });
    flow.task("task", (context) => untilAbort("task", context.input, context));
    const ends = asEachCaller((input) => {
      function* source() {
        try {
          for (;;) yield;
        } finally {
          see("source", input);
        }
      }
      const stage = serial((_, context) => untilAbort("stage", input, context));
      const items = pipeline(source(), { lines: 1, signal }, stage).forEach(nothing);
      return Promise.all([items, new Executor().run(flow, { input, signal })].map(rejection));
    });
    await quiet();
    storage.run("stranger", () => controller.abort());
    await ends;
    expectOwnContextIn("task", "stage", "source");
  });
});
