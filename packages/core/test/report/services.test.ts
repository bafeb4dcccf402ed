// How attempts, items, inferred edges and work for each run show in pictures, traces and the report.
import { Executor, Flow, toDot, toMermaid } from "@flow/core";
import { record, toChromeTrace, toHtml, toSvg } from "@flow/core/report";
import { expect } from "chai";
import { FakeQueue, part } from "../helpers/fake-queue.js";
import { failureNotices, slicesOf } from "../helpers/pictures.js";
import { nothing } from "../helpers/waiting.js";

function failing(times, { attempt }) {
  if (attempt <= times) throw new Error(`busy ${attempt}`);
}

async function recorded(flow, options) {
  const executor = new Executor();
  const recording = record(executor);
  await executor.run(flow, options).catch(nothing);
  return recording.stop();
}

function service() {
  const [flow, x] = [new Flow("service", { infer: true }), part({ label: "x" }, 0)];
  flow.task("ask", (context) => failing(2, context), { retry: 3, timeoutMs: 500, writes: [x] });
  const each = (item, context) => failing(item, context);
  flow.forEach("each", () => [0, 1, 0], each, { retry: 1, concurrency: 2, reads: [x] });
  return flow;
}

describe("a service's flow", () => {
  for (const draw of [toDot, toMermaid, toSvg]) {
    it(`shows its tasks' options in ${draw.name}`, () => {
      const flow = service();
      const perRun = new FakeQueue().perRun("", () => ({}));
      flow.task("work", perRun);
      for (const text of ["retry 3, timeout 500 ms", "for each, 2 at once, retry 1", "per run"]) {
        expect(draw(flow)).to.contain(text);
      }
    });
  }

  it("has a slice in the trace for each attempt and each item, with its error", async () => {
    const slices = slicesOf(toChromeTrace(await recorded(service())), "attempt");
    expect(slices.map(({ name, args }) => `${name}: ${args.error ?? "done"}`)).to.have.members([
      "ask, attempt 1: Error: busy 1",
      "ask, attempt 2: Error: busy 2",
      "ask, attempt 3: done",
      "each [0]: done",
      "each [1]: Error: busy 1",
      "each [1], attempt 2: done",
      "each [2]: done",
    ]);
  });

  it("has its counts and its inferred edges in the report, where a retry is no failure", async () => {
    const html = toHtml(await recorded(service()));
    for (const text of ["2 retries", "3 items", "1 retry", "inferred edge"]) {
      expect(html).to.contain(text);
    }
    expect(failureNotices(html)).to.eql([]);
  });

  it("counts all the items of a long forEach, and shows a thousand", async () => {
    const flow = new Flow("long");
    flow.forEach("each", () => Array(2500).fill(0), nothing);
    const recording = await recorded(flow);
    expect(slicesOf(toChromeTrace(recording), "attempt")).to.have.length(1000);
    expect(toHtml(recording)).to.contain("2,500 items").and.not.contain("inferred edge");
  });

  it("names each task that failed in a run that went on, and a cleanup that threw", async () => {
    const flow = new Flow("troubled");
    flow.task("first", (context) => failing(9, context), { retry: 1 });
    flow.forEach("second", () => [0, 9], failing);
    flow.task("third", ({ defer }) => defer(() => Promise.reject(new Error("cannot close"))));
    const notices = failureNotices(toHtml(await recorded(flow, { onError: "continue" }))).join(
      "\n",
    );
    expect(notices)
      .to.match(/first.*busy 2/)
      .and.match(/second.*busy 1/)
      .and.match(/third.*cannot close/);
  });
});
