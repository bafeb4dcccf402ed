import { Executor, Flow } from "@flow/core";
import { expect } from "chai";
import { sketch } from "../helpers/sketch.js";
import { deferred, names, quiet, rejection } from "../helpers/waiting.js";

/** Each condition returns the items of its script in turn, over and over. */
function run(paths, scripts, options) {
  const calls = {};
  const flow = sketch(paths, (name) => {
    calls[name] = (calls[name] ?? 0) + 1;
    return scripts[name]?.[(calls[name] - 1) % scripts[name].length];
  });
  return new Executor().run(flow, options).then(() => calls);
}

describe("a loop with a join", () => {
  const fedFromOutside = ["init body join again? body", "again? done", "setup join"];

  const halting = {
    "an edge from outside": [fedFromOutside, { "again?": [0] }, "setup"],
    "an edge from after an earlier loop": [
      ["start first more? first", "more? setup body join again? body", "setup join"],
      { "more?": [0, 1], "again?": [0] },
      "setup",
    ],
    "an edge from the loop around it": [
      ["init outer inner join again? inner", "again? more? outer", "outer join"],
      { "again?": [0] },
      "outer",
    ],
    "the other arm of a condition": [
      ["init head if? a join again? head", "if? b join"],
      { "if?": [0] },
      "b",
    ],
    "an edge from outside, where a multi-condition goes on": [
      ["init body join again* body", "again* done", "setup join"],
      { "again*": [[0]] },
      "setup",
    ],
  };
  for (const [name, [paths, scripts, awaited]] of Object.entries(halting)) {
    it(`fails when it halts for want of ${name}`, async () => {
      const { tasks, cause } = await rejection(run(paths, scripts));
      expect([names(tasks), cause.code]).to.eql([["join"], "DEADLOCK"]);
      expect(cause.message).to.include(`waits for ${JSON.stringify(awaited)},`);
    });
  }

  const ending = {
    "after the one pass that an edge from outside allows": [fedFromOutside, { "again?": [1] }, 1],
    "by a break on one of two paths": [
      ["init head a join again? head", "head break? b join"],
      { "again?": [0], "break?": [0, 0, -1] },
      2,
    ],
    "by a multi-condition that drops a path": [
      ["init any* a join again? any*", "any* b join"],
      { "again?": [0], "any*": [[0, 1], [0]] },
      1,
    ],
    "with the loop that feeds it": [
      ["start make more? make", "make join", "init take join again? take"],
      { "more?": [0, 0, -1], "again?": [0] },
      3,
    ],
    "because an arm outside it was not taken": [
      ["if? setup join", "init body join again? body"],
      { "if?": [-1] },
      undefined,
    ],
  };
  for (const [name, [paths, scripts, joins]] of Object.entries(ending)) {
    it(`may end ${name}`, async () => expect((await run(paths, scripts)).join).to.equal(joins));
  }

  it("ends its run only once when it halts, so that the run above awaits the others", async () => {
    const [flow, executor, slow, ends] = [new Flow("outer"), new Executor(), deferred(), []];
    flow.subflow("slow", (child) => child.task("waits", () => slow.promise));
    flow.module(
      "halts",
      sketch(fedFromOutside, () => 0),
    );
    executor.events.subscribe((event) => event.type === "run-end" && ends.push(event.run));
    const failure = rejection(executor.run(flow));
    await quiet();
    expect(ends).to.eql([3]);
    slow.resolve();
    expect((await failure).cause.code).to.equal("DEADLOCK");
    expect(ends).to.eql([3, 2, 1]);
  });

  it("is judged anew in each pass of a run", async () => {
    const { cause } = await rejection(run(fedFromOutside, { "again?": [1, 0] }, { times: 2 }));
    expect(cause.code).to.equal("DEADLOCK");
  });
});
