import { Executor, Flow } from "@flow/core";
import { expect } from "chai";
import { FakeQueue } from "../helpers/fake-queue.js";
import { nothing, thrown, turn } from "../helpers/waiting.js";

describe("a task with a list of inputs", () => {
  it("waits for them, and gets their values in order", async () => {
    const flow = new Flow("inputs");
    const slow = flow.task("slow", () => turn().then(() => "slow"));
    const quick = flow.task("quick", ({ input }) => input);
    const capture = new FakeQueue().addTo(flow, "capture");
    const other = flow.task("other", turn, { after: [slow] });
    const inputs = [slow, quick, capture, quick];
    const all = flow.task("all", inputs, (values, { has }) => [values, has(other)], {
      after: [other],
    });
    const none = flow.task("none", [], (values) => values);
    inputs.pop();
    const { get } = await new Executor().run(flow, { input: 7 });
    expect([get(all), get(none)]).to.eql([[["slow", 7, undefined, 7], true], []]);
  });

  it("gets them anew in each pass of a loop, and in each attempt", async () => {
    const flow = new Flow("loop");
    const seen = [];
    let n = 0;
    const count = flow.task("count", () => ++n, { after: [flow.task("start", nothing)] });
    const note = (values, { attempt }) => {
      seen.push(values.pop());
      if (attempt === 1) throw new Error("once more");
    };
    const noted = flow.task("note", [count], note, { retry: 1 });
    flow.condition("again?", () => (n < 2 ? 0 : -1), { after: [noted] }).precede(count);
    await new Executor().run(flow);
    expect(seen).to.eql([1, 1, 2, 2]);
  });

  it("refuses a condition, a stranger and a missing function, and leaves the flow as it was", async () => {
    const flow = new Flow("refusals");
    const [a, pick] = [flow.task("a", nothing), flow.condition("pick", () => 0)];
    const foreign = new Flow("other").task("foreign", nothing);
    const refusal = (...rest) => thrown(() => flow.task("bad", ...rest)).message;
    expect(refusal([a, pick], nothing)).to.contain('the input "pick" is a condition');
    expect(refusal([a, foreign], nothing)).to.contain('"foreign" is in another flow');
    expect(refusal([a, 1], nothing)).to.contain("item 2 must be a task");
    expect(refusal([a])).to.contain("after a list of inputs must be a function");
    expect(refusal([a], nothing, { retry: -1 })).to.contain("retry must be");
    const last = flow.task("last", () => 1);
    last.precede(a);
    expect((await new Executor().run(flow)).get(last)).to.equal(1);
  });
});
