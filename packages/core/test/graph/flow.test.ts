import { Executor, Flow, FlowError, parallel, pipeline, Semaphore, serial } from "@flow/core";
import { expect } from "chai";
import { inspect } from "../../src/graph/inspect.js";
import { nothing, rejection, thrown } from "../helpers/waiting.js";

describe("building a flow", () => {
  it("keeps tasks and edges in order, and numbers a condition's edges", () => {
    const flow = new Flow("demo");
    const [a, b] = [flow.task("a", nothing), flow.task("b", nothing, { priority: 2 })];
    const choose = flow.condition("choose", () => 0).precede(b);
    flow.task("c", nothing, { after: [choose, a] });
    a.succeed(choose);
    const { tasks, edges } = inspect(flow);
    expect(tasks.map(({ name, kind, priority }) => `${name} ${kind} ${priority}`)).to.eql([
      "a function 0",
      "b function 2",
      "choose condition 0",
      "c function 0",
    ]);
    expect(edges.map(({ from, to, choice }) => [from, to, choice])).to.eql([
      [2, 1, 0],
      [2, 3, 1],
      [0, 3, undefined],
      [2, 0, 2],
    ]);
  });

  it("refuses an edge to another flow's task, and is then as it was", () => {
    const flow = new Flow("ours");
    const [a, b] = [flow.task("a", nothing), flow.task("b", nothing)];
    const foreign = new Flow("theirs").task("foreign", nothing);
    for (const attempt of [
      () => a.precede(b, foreign),
      () => a.succeed(b, foreign),
      () => flow.task("a", nothing, { after: [b, foreign] }),
    ]) {
      const { code, message } = thrown(attempt);
      expect(code).to.equal("FOREIGN_TASK");
      expect(message).to.match(/"a".*"ours".*"foreign".*"theirs"/);
    }
    expect(inspect(flow).tasks).to.have.length(2);
    expect(inspect(flow).edges).to.eql([]);
  });
});

describe("arguments from plain JavaScript", () => {
  const flow = new Flow("demo");
  const task = flow.task("task", nothing);
  const one = new Semaphore(1);
  const run = (options) => new Executor().run(flow, options);
  const cases = [
    ["name must be", () => new Flow()],
    ["concurrency must be", () => new Flow("f", { concurrency: 0 })],
    ['no option "concurency"', () => new Executor({ concurency: 2 })],
    ["concurrency must be", () => new Executor({ concurrency: 1.5 })],
    ["options must be", () => new Executor(4)],
    ...[0, -1, NaN, 0.5, 1e100, "1"].map((n) => ["permits must be", () => new Semaphore(n)]),
    ["name must be", () => flow.task(1, nothing)],
    ["work must be", () => flow.task("t", [])],
    ["it is a promise", () => flow.task("t", Promise.resolve())],
    ["options must be", () => flow.task("t", nothing, [task])],
    ["options must be", () => flow.task("t", nothing, null)],
    ["after must be an array", () => flow.task("t", nothing, { after: task })],
    ["after: item 2 must be a task", () => flow.task("t", nothing, { after: [task, undefined] })],
    ["priority must be", () => flow.task("t", nothing, { priority: NaN })],
    ["acquire must be", () => flow.task("t", nothing, { acquire: one })],
    ["release[1] must be", () => flow.task("t", nothing, { release: [one, undefined] })],
    ["could never start", () => flow.task("t", nothing, { acquire: [one, one] })],
    ['no option "input"', () => flow.task("t", nothing, { input: nothing })],
    ["choose must be", () => flow.condition("t", 0)],
    ["choose must be", () => flow.multiCondition("t", [0])],
    ["build must be", () => flow.subflow("t", flow)],
    ["flow must be", () => flow.module("t", {})],
    ["input must be", () => flow.module("t", flow, { input: 1 })],
    ["it is [", () => task.precede([task])],
    ["flow must be", () => new Executor().run(task)],
    ["times must be", () => run({ times: -1 })],
    ["until must be", () => run({ until: true })],
    ["not both", () => run({ times: 2, until: nothing })],
    ["signal must be", () => run({ signal: new AbortController() })],
    ["must be a task", () => run().then((result) => result.get("task"))],
    ["source must be", () => pipeline(nothing, { lines: 1 })],
    ["options must be", () => pipeline([], serial)],
    ["lines must be", () => pipeline([], {})],
    ["pipe 2 must be", () => pipeline([], { lines: 1 }, serial(nothing), nothing)],
    ["must be a function", () => parallel()],
  ];

  it("are refused by name, and leave the flow as it was", async () => {
    for (const [words, attempt] of cases) {
      const error = await rejection(Promise.resolve().then(attempt));
      expect(error, words).to.be.instanceOf(FlowError).and.include({ code: "INVALID_ARGUMENT" });
      expect(error.message).to.include(words);
    }
    expect(inspect(flow).tasks).to.have.length(1);
    expect(inspect(flow).edges).to.eql([]);
  });
});
