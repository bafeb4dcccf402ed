import { Executor, Flow, toDot, toGraphlib, toMermaid } from "@flow/core";
import { record, toChromeTrace, toHtml, toSvg } from "@flow/core/report";
import { expect } from "chai";
import { setTimeout as sleep } from "node:timers/promises";
import { warningsOf } from "../../../../test/support/warnings.js";
import { FakeQueue } from "../helpers/fake-queue.js";
import {
  chainFlow,
  failureNotices,
  outlinedCapture,
  pageData,
  slicesOf,
  tableCells,
} from "../helpers/pictures.js";
import { deferred, nothing, quiet } from "../helpers/waiting.js";

async function recorded(flow, { limit, ...options } = {}) {
  const executor = new Executor();
  const recording = record(executor, { limit });
  await executor.run(flow, options).catch(nothing);
  return recording.stop();
}

/** A loop of `passes` that starts the task from `add` in each, and does not wait for it. */
function launching(passes, add) {
  const flow = new Flow("launching");
  const body = flow.task("body", nothing, { after: [flow.task("start", nothing)] });
  flow.condition("again?", () => (--passes > 0 ? 0 : 1), { after: [body] }).precede(body);
  body.precede(add(flow));
  return flow;
}

const namesOf = (recording, kind) =>
  slicesOf(toChromeTrace(recording), kind).map(({ name }) => name);
const pathOf = (recording) =>
  tableCells(toHtml(recording), "path").map((cells) => cells.slice(0, 3).join(" | "));

/** A clock that only tasks move, so that every time is exact. */
function useFakeClock() {
  const clock = { now: 0, taking: (ms, value) => () => ((clock.now += ms), value) };
  beforeEach(() => {
    clock.now = Math.ceil(performance.now());
    performance.now = () => clock.now;
  });
  afterEach(() => delete performance.now);
  return clock;
}

describe("record", () => {
  it("profiles batches only until it stops", async () => {
    const queue = new FakeQueue();
    const flow = new Flow("f");
    flow.task("work", outlinedCapture({}, queue));
    const executor = new Executor();
    const recording = record(executor);
    await executor.run(flow);
    recording.stop().stop();
    await executor.run(flow);
    expect(queue.batches.map(({ profile }) => profile)).to.deep.equal([true, false]);
    expect(namesOf(recording, "capture")).to.deep.equal(["work"]);
  });

  it("keeps to its limit, says what it dropped, and still keeps a failure", async () => {
    const flow = chainFlow(50);
    const build = (child) => child.task("bad", () => Promise.reject(new Error("boom")));
    flow.subflow("late", build, { priority: -1 });
    const recording = await recorded(flow, { limit: 11 });
    const tasks = namesOf(recording, "task");
    expect(tasks.at(-1)).to.equal("bad");
    expect(tasks.length).to.be.within(10, 11);
    expect(recording.dropped).to.equal(51 - tasks.length);
    expect(JSON.parse(toChromeTrace(recording)).otherData.dropped).to.equal(recording.dropped);
    expect(toHtml(recording))
      .to.include(`dropped ${recording.dropped} entries`)
      .and.include("late › bad</button> failed. Error: boom");
  });

  it("exports whatever the limit cuts off", async () => {
    const flow = new Flow("f");
    const after = [flow.task("a", outlinedCapture())];
    flow.subflow("s", (child) => child.task("b", outlinedCapture()), { after });
    for (let limit = 1; limit <= 7; limit++) {
      const recording = await recorded(flow, { limit });
      expect(recording.dropped).to.equal(7 - limit);
      expect(toHtml(recording).includes("recording dropped")).to.equal(limit < 7);
    }
  });

  it("counts the tasks of a run that began before it as dropped", async () => {
    const executor = new Executor();
    const flow = new Flow("f");
    let recording;
    flow.task("second", nothing, {
      after: [flow.task("first", () => (recording = record(executor)))],
    });
    await executor.run(flow);
    expect(recording.dropped).to.equal(1);
    expect(toHtml(recording)).to.include("Nothing was recorded");
  });

  it("can be exported while a run is under way", async () => {
    const executor = new Executor();
    const recording = record(executor);
    const flow = new Flow("f");
    const look = flow.task("look", () => [toChromeTrace(recording), toHtml(recording)]);
    const [trace, html] = (await executor.run(flow)).get(look);
    expect(slicesOf(trace, "task")[0].args.caveat).to.equal("unfinished");
    expect(html).to.include("still under way");
  });

  it("draws subflows as they ran, and those that look alike as one", async () => {
    const flow = new Flow("f");
    const names = ["a", "b", "a", "a"];
    flow.subflow("sub", (child) => child.task(names.shift(), nothing));
    const rows = tableCells(toHtml(await recorded(flow, { times: 4 })), "tasks");
    expect(rows.map(([name, calls]) => `${name} ${calls}`)).to.have.members([
      "sub 4",
      "sub › a 3",
      "sub › b 1",
    ]);
  });

  it("tells tasks of one name apart by their paths", async () => {
    const flow = new Flow("f");
    for (const name of ["a", "b"]) {
      flow.subflow(name, (outer) => outer.subflow("in", (inner) => inner.task("load", nothing)));
    }
    for (const name of ["twin", "twin (2)", "twin"]) flow.task(name, nothing);
    const other = new Flow("g");
    other.task("twin", nothing);
    const executor = new Executor();
    const recording = record(executor);
    const titles = () => tableCells(toHtml(recording), "tasks").map(([title]) => title);
    await executor.run(flow);
    const paths = ["a", "b"].flatMap((name) => [name, `${name} › in`, `${name} › in › load`]);
    expect(titles()).to.have.members([...paths, "twin", "twin (2)", "twin (3)"]);
    await executor.run(other);
    expect(titles()).to.include.members(["f › a › in › load", "f › twin", "g › twin"]);
  });

  it("keeps paths short and distinct, however deep", async () => {
    let flow = chainFlow(1);
    for (let level = 0; level < 500; level++) {
      const inner = flow;
      (flow = new Flow("level")).module("down", inner);
    }
    const titles = tableCells(toHtml(await recorded(flow)), "tasks").map(([title]) => title);
    expect(new Set(titles).size).to.equal(501);
    expect(Math.max(...titles.map(({ length }) => length))).to.be.below(150);
  });

  it("follows a flow that grows between its runs", async () => {
    const flow = chainFlow(1);
    const executor = new Executor();
    const recording = record(executor);
    await executor.run(flow);
    flow.task("added", nothing);
    await executor.run(flow);
    const rows = tableCells(toHtml(recording), "tasks");
    expect(rows.map(([name, calls]) => `${name} ${calls}`)).to.have.members([
      "step 0 2",
      "added 1",
    ]);
  });

  it("warns of options that an export ignores", async () => {
    const [flow, recording] = [chainFlow(1), await recorded(chainFlow(1))];
    const warnings = await warningsOf(() => {
      for (const draw of [toDot, toMermaid, toGraphlib, toSvg]) draw(flow, { dark: true });
      for (const write of [toHtml, toChromeTrace]) write(recording, { dark: true });
    });
    expect(warnings).to.have.length(6);
  });

  it("never overlaps two slices of one thread", async () => {
    const flow = new Flow("f");
    for (let i = 0; i < 100; i++) flow.task(`t${i}`, () => sleep(i % 5));
    const slices = slicesOf(toChromeTrace(await recorded(flow, { times: 2 })), "task");
    expect(slices).to.have.length(200);
    const ends = new Map();
    for (const { tid, ts, dur } of slices) {
      expect(ts).to.be.at.least((ends.get(tid) ?? 0) - 1e-6);
      ends.set(tid, ts + dur);
    }
  });

  it("keeps up with a batch that holds one capture 100,000 times", async () => {
    const flow = launching(100_000, (outer) => outer.task("capture", outlinedCapture()));
    const recording = await recorded(flow, { limit: 1e6 });
    expect([recording.dropped, namesOf(recording, "capture").length]).to.deep.equal([0, 100_000]);
  });

  it("gives devices of one name their own lanes", async () => {
    const flow = new Flow("f");
    for (const name of ["a", "b"]) flow.task(name, outlinedCapture());
    const groups = pageData(toHtml(await recorded(flow))).lanes.map(({ group }) => group);
    expect([...new Set(groups)]).to.deep.equal(["Host", "Queue: fake", "Queue: fake (2)"]);
  });

  it("refuses bad arguments", () => {
    expect(() => record({})).to.throw("record: executor must be an Executor");
    expect(() => record(new Executor(), { limit: 0 })).to.throw("limit must be a whole number");
    expect(() => record(new Executor(), { max: 1 })).to.throw('no option "max"');
    expect(() => toHtml(new Flow("f"))).to.throw("toHtml: recording must be what record");
    expect(() => toChromeTrace()).to.throw("toChromeTrace: recording must be what record");
  });
});

describe("a recording's times", () => {
  const clock = useFakeClock();
  const { taking } = clock;

  it("puts the slowest arm on the critical path, not the last to finish", async () => {
    const flow = new Flow("f");
    const after = [flow.task("start", taking(1))];
    const arms = [
      flow.task("slow", taking(9), { after, priority: 1 }),
      flow.task("quick", taking(2), { after }),
    ];
    flow.task("join", taking(3), { after: arms });
    expect(pathOf(await recorded(flow, { times: 2 }))).to.deep.equal([
      "start | 2 | 2 ms",
      "slow | 2 | 18 ms",
      "join | 2 | 6 ms",
    ]);
  });

  it("follows the critical path round loops, into subflows and across runs", async () => {
    const flow = new Flow("f");
    const build = (child) => {
      clock.now += 1;
      child.task("long", taking(5));
      child.task("short", taking(1));
    };
    const body = flow.subflow("body", build, { after: [flow.task("start", taking(2))] });
    let passes = 0;
    const again = flow.condition("again?", () => (++passes % 3 === 0 ? 1 : 0), { after: [body] });
    again.precede(body, flow.task("end", taking(4)));
    const executor = new Executor();
    const recording = record(executor);
    await executor.run(flow);
    await executor.run(flow);
    expect(pathOf(recording)).to.deep.equal([
      "start | 2 | 4 ms",
      "body | 6 | 6 ms",
      "body › long | 6 | 30 ms",
      "again? | 6 | 0 µs",
      "end | 2 | 8 ms",
    ]);
  });

  it("gives each module of one flow its own time and blame", async () => {
    const inner = new Flow("shared");
    inner.task("work", ({ input }) => {
      clock.now += input;
      if (input > 1) throw new Error("too slow");
    });
    const flow = new Flow("f");
    const after = [flow.module("first", inner, { input: () => 1 })];
    flow.module("second", inner, { input: () => 50, after });
    const recording = await recorded(flow);
    expect(failureNotices(toHtml(recording))).to.deep.equal([
      "second › work failed. Error: too slow",
    ]);
    expect(pathOf(recording)).to.include.members([
      "first › work | 1 | 1 ms",
      "second › work | 1 | 50 ms",
    ]);
    const tasks = pageData(toHtml(recording)).boxes.flatMap(({ task }) => task ?? []);
    const failed = tasks.filter(({ status }) => status === "failed").map(({ title }) => title);
    expect(failed).to.deep.equal(["second", "second › work"]);
  });

  it("leads the critical path to a failure, not to what it cancelled", async () => {
    const flow = new Flow("f");
    const after = [flow.task("start", taking(1))];
    flow.task("waits", ({ signal }) => sleep(60_000, 0, { signal }).finally(taking(9)), {
      priority: 1,
    });
    flow.task("throws", () => Promise.reject(taking(2, new Error("no"))()), { after });
    expect(pathOf(await recorded(flow))).to.deep.equal(["start | 1 | 1 ms", "throws | 1 | 2 ms"]);
  });

  for (const method of ["task", "subflow"]) {
    it(`tells apart the calls of a ${method} that overtake each other`, async () => {
      const waits = [deferred(), deferred()];
      const pending = waits.map(({ promise }) => promise);
      const work = () => ((clock.now += 1), pending.shift());
      const recording = recorded(launching(2, (flow) => flow[method]("side", work)));
      for (const wait of waits.toReversed()) {
        await quiet();
        clock.now += 10;
        wait.resolve();
      }
      const slices = slicesOf(
        toChromeTrace(await recording),
        method === "task" ? "task" : "nested",
      );
      const sides = slices.filter(({ name }) => name === "side");
      expect(sides.map(({ ts, dur }) => [ts, dur])).to.have.deep.members([
        [0, 22_000],
        [1000, 11_000],
      ]);
    });
  }

  /** Records one batch of 10 ms with the captures a and b. Spans start from its submission. */
  async function recordedBatch(spans, droppedSpans = 0) {
    const queue = new FakeQueue("gpu", { manual: true });
    const flow = new Flow("f");
    const after = [flow.task("a", outlinedCapture({}, queue))];
    flow.task("b", outlinedCapture({}, queue), { after });
    const recording = recorded(flow);
    while (queue.submitted.length === 0) await sleep(0);
    const common = { kind: "kernel", name: "axpy", bytes: 12e6, flops: 2e6 };
    const placed = spans.map((span) => ({ ...common, ...span, start: clock.now + span.start }));
    clock.now += 10;
    queue.batches[0].end({ spans: placed, droppedSpans });
    return recording;
  }

  it("divides a batch by its kernels, and gives their rates", async () => {
    const recording = await recordedBatch([
      { position: 0, start: 0, duration: 1, kind: "upload", name: "x" },
      { position: 0, start: 1, duration: 2 },
      { position: 1, start: 3, duration: 5, conditional: true },
      { position: 1, start: 8, duration: 1, conditional: true },
    ]);
    expect(pathOf(recording)).to.deep.equal(["a | 1 | 3 ms", "b | 1 | 7 ms"]);
    expect(tableCells(toHtml(recording), "kernels")).to.deep.equal([
      ["axpy", "b", "2", "6 ms", "3 ms", "≤ 4", "≤ 0.667"],
      ["axpy", "a", "1", "2 ms", "2 ms", "6", "1"],
    ]);
    expect(tableCells(toHtml(recording), "transfers")).to.deep.equal([
      ["upload x", "a", "1", "1 ms", "12 MB"],
    ]);
    const [first] = slicesOf(toChromeTrace(recording), "kernel");
    expect(first).to.include({ ph: "X", ts: 1000, dur: 2000 });
    expect(first.args).to.include({ task: "a", bytes: 12e6, flops: 2e6 });
  });

  it("invents no times or rates for kernels that were not timed", async () => {
    const recording = await recordedBatch([{ position: 0, start: 1, duration: undefined }], 4);
    const html = toHtml(recording);
    expect(tableCells(html, "kernels")).to.deep.equal([["axpy", "a", "1", "–", "–", "–", "–"]]);
    expect(html).to.include("≈ 5 ms").and.include("without timestamp queries");
    expect(slicesOf(toChromeTrace(recording), "kernel")[0]).not.to.have.property("dur");
    expect(recording.dropped).to.equal(4);
  });
});
