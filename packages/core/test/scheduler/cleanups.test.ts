import { Executor, Flow, Semaphore } from "@flow/core";
import { expect } from "chai";
import { FakeQueue } from "../helpers/fake-queue.js";
import {
  deferred,
  nothing,
  quiet,
  rejection,
  throwing,
  turn,
  warningsDuring,
} from "../helpers/waiting.js";

const [trouble, mess] = [new Error("trouble"), new Error("mess")];
const listed = ({ errors }) => errors.map(({ task, error }) => `${task.name}: ${error.message}`);

describe("cleanups", () => {
  let flow, log;
  const note = (entry) => () => void log.push(entry);
  const run = (options) => new Executor().run(flow, options);
  beforeEach(() => ([flow, log] = [new Flow("cleanups"), []]));

  for (const ending of ["success", "failure", "abort"]) {
    it(`run last first and are awaited, after a ${ending}`, async () => {
      const controller = new AbortController();
      const first = flow.task("first", async (context) => {
        const { defer, use } = { ...context };
        defer(note("defer"));
        await turn();
        const file = { [Symbol.asyncDispose]: () => quiet().then(note("async")) };
        expect([use(file), use(null)]).to.eql([file, null]);
        use({
          name: "sync",
          [Symbol.dispose]() {
            log.push(this.name);
          },
        });
      });
      flow.task("last", [first], () => {
        log.push("last");
        if (ending === "failure") throw trouble;
        if (ending === "abort") controller.abort();
      });
      const [{ status }] = await Promise.allSettled([run({ signal: controller.signal })]);
      expect(status).to.equal(ending === "success" ? "fulfilled" : "rejected");
      expect(log).to.eql(["last", "sync", "async", "defer"]);
    });
  }

  it("run at the end of their own subflow: after its batches, and before its permits return", async () => {
    const lock = [new Semaphore(1)];
    const inner = flow.subflow("inner", (child, { defer }) => {
      defer(note("builder's"));
      const cleanup = () => quiet().then(note("cleanup"));
      child.task("open", ({ defer }) => defer(cleanup), { acquire: lock });
      new FakeQueue().addTo(child, "capture", {}, { run: note("batch") });
    });
    flow.task("rival", note("rival"), { acquire: lock, after: [flow.task("wait", turn)] });
    flow.task("next", [inner], note("next"));
    await run();
    expect(log.slice(0, 2)).to.eql(["batch", "cleanup"]);
    expect(log.slice(2, 4)).to.have.members(["rival", "next"]);
    expect(log.slice(4)).to.eql(["builder's"]);
  });

  it("of a failed attempt run before its retry, and at once if it is still at work", async () => {
    const late = deferred();
    const work = async ({ defer, attempt }) => {
      log.push(`start ${attempt}`);
      defer(() => turn().then(note(`close ${attempt}`)));
      if (attempt === 1) await late.promise.then(() => defer(note("late")));
    };
    const flaky = flow.task("flaky", work, { retry: 1, timeoutMs: 20 });
    flow.task("next", [flaky], () => (late.resolve(), turn().then(note("next"))));
    await run();
    expect(log).to.eql(["start 1", "close 1", "start 2", "late", "next", "close 2"]);
  });

  it("fail the run in their own task's name, all run, and hide no earlier error", async () => {
    flow.task(
      "a",
      async ({ defer }) => (await turn(), defer(note("still")), defer(throwing(mess))),
    );
    flow.task("b", quiet);
    const alone = await rejection(run());
    expect(alone.message).to.equal('Task "a" of flow "cleanups" failed in a cleanup: mess');
    flow.task("c", throwing(trouble));
    const both = await rejection(run());
    expect([both.cause, listed(both)]).to.eql([trouble, ["c: trouble", "a: mess"]]);
    expect(log).to.eql(["still", "still"]);
  });

  it("blame all who may have left them, where the context was kept over an await", async () => {
    flow.task("a", (context) => turn().then(() => context.defer(throwing(mess))));
    flow.task("b", turn);
    flow.task("c", nothing);
    expect(listed(await rejection(run()))).to.eql(["a: mess", "b: mess"]);
  });

  it("that fail stop a task's retries, and the successors of a subflow", async () => {
    const work = ({ defer }) => (defer(throwing(mess)), log.push("attempt"), throwing(trouble)());
    flow.task("flaky", work, { retry: 3 });
    const inner = flow.subflow("inner", (child) =>
      child.task("open", ({ defer }) => defer(throwing(mess))),
    );
    flow.task("next", [inner], note("next"));
    const error = await rejection(run({ onError: "continue" }));
    expect(listed(error)).to.have.members(["flaky: trouble", "flaky: mess", "open: mess"]);
    expect(log).to.eql(["attempt"]);
  });

  it("run at once after the end, and warn where no error can be given", async () => {
    const controller = new AbortController();
    const keep = flow.task("keep", ({ defer }) => defer);
    const defer = (await run()).get(keep);
    defer(note("late"));
    expect(log).to.eql(["late"]);
    flow.task(
      "abort",
      ({ defer }) => (defer(throwing(new Error("aborted"))), controller.abort(trouble)),
    );
    const warnings = await warningsDuring(async () => {
      defer(throwing(new Error("late")));
      expect(await rejection(run({ signal: controller.signal }))).to.equal(trouble);
    });
    expect(warnings).to.eql(["FlowWarning", "FlowWarning"]);
  });

  it("refuse what cannot be called or disposed of", async () => {
    flow.task("promise", ({ use }) => use(Promise.resolve()));
    flow.task("object", ({ use }) => use({ close: nothing }));
    flow.task("called", ({ defer }) => defer(nothing()));
    const [promise, object, called] = listed(await rejection(run({ onError: "continue" })));
    expect(promise).to.contain("await it first");
    expect(object).to.contain("call defer(");
    expect(called).to.contain("cleanup must be a function");
  });
});
