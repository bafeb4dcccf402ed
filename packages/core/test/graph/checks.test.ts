import { Executor, Flow } from "@flow/core";
import { expect } from "chai";
import fc from "fast-check";
import * as model from "../helpers/model.js";
import { sketch } from "../helpers/sketch.js";
import { nothing, rejection, thrown } from "../helpers/waiting.js";

const refusal = (flow) => thrown(() => flow.validate());

/** Tries every sequence of choices, up to a few runs of each task. */
function tasksThatCanRun(graph) {
  const canRun = new Set();
  const zeros = graph.tasks.map(() => 0);
  const states = new Map([["", { counts: zeros, picked: zeros }]]);
  for (const { counts, picked } of states.values()) {
    const isDue = (count, t) =>
      count < 4 && count < model.timesReady(graph, t, (p) => counts[p], picked);
    const task = counts.findIndex(isDue);
    if (task < 0) continue;
    canRun.add(task);
    const targets = model.successors(graph, task);
    const { kind } = graph.tasks[task];
    let options = [kind === "multiCondition" ? targets : []];
    if (kind === "condition" && targets.length > 0) options = targets.map((target) => [target]);
    for (const option of options) {
      const next = {
        counts: counts.with(task, counts[task] + 1),
        picked: picked.map((n, t) => n + option.filter((target) => target === t).length),
      };
      states.set(JSON.stringify(next), next);
    }
  }
  return canRun;
}

describe("checks before a run", () => {
  it("give the path of a cycle, and not what hangs from it", () => {
    const { code, message } = refusal(sketch(["tail", "start a b c a", "c tail"]));
    expect(code).to.equal("CYCLE");
    expect(message).to.include('"c" → "a" → "b" → "c"').and.not.include("tail");
    expect(refusal(sketch(["a a"])).message).to.include('"a" → "a"');
  });

  it("refuse a loop closed by a strong edge into its condition, naming both", () => {
    const { code, message } = refusal(sketch(["init cond? body cond?"]));
    expect(code).to.equal("NEVER_READY");
    expect(message).to.include('"cond?"').and.include('"body"');
  });

  const neverReady = {
    "a loop with no way in": ["body again? body"],
    "a join of two arms": ["if? a join", "if? b join"],
    "a join of long arms": ["if? a inner? c d join", "if? b e join"],
    "a join of arms, after arms that met again": [
      "if? a x? m two? c join",
      "if? b y? m",
      "two? d join",
    ],
    "a join of arms, after a loop": ["init body again? body", "again? if? a join", "if? b join"],
    "a join of arms, after a multi-condition": ["any* if? a join", "if? b join"],
    "a join of an arm with a loop on the other": [
      "if? body again? body",
      "again? join2 join",
      "if? b join",
    ],
    "a join of two exits of a loop": ["init body again? body", "again? a join", "again? b join"],
    "a loop entered only by a join of arms": ["if? a join again? join", "if? b join"],
    "a join of two arms that met with the third": ["if? a x? m join", "if? b y? m", "if? c join"],
  };
  for (const [name, paths] of Object.entries(neverReady)) {
    it(`refuse ${name}`, () => {
      const { code, message } = refusal(sketch(paths));
      expect(code).to.equal("NEVER_READY");
      expect(message).to.match(/"join"|"body"/);
    });
  }

  const valid = {
    "a join of a multi-condition's arms": ["any* a join", "any* b join"],
    "a join of the arms of two conditions": ["one? a join", "two? b join"],
    "a join of two paths on one arm": ["if? a b join", "a c join", "if? d"],
    "a join of two arms on a loop": ["init if? a x? if?", "if? b y? if?", "a join", "b join"],
    "a join of two arms that a loop feeds": [
      "init body again? body",
      "body if? a join",
      "if? b join",
    ],
    "a join of two arms, picked twice": ["one? if? a join", "two? if? b join"],
    "a join of two arms that is also picked": ["if? a join", "if? b join", "if? join"],
  };
  for (const [name, paths] of Object.entries(valid)) {
    it(`accept ${name}`, () => expect(() => sketch(paths).validate()).not.to.throw());
  }

  it("refuse a random graph only if no choices make some task run", () => {
    const kind = fc.constantFrom(
      "task",
      "task",
      "task",
      "condition",
      "condition",
      "multiCondition",
    );
    const after = fc.array(fc.nat(3), { minLength: 1, maxLength: 2 });
    const back = fc.oneof(fc.constant([]), model.edgeFields.back);
    const tasks = fc.array(fc.record({ kind, after, back }), { minLength: 5, maxLength: 8 });
    let joinsOfArms = 0;
    const property = fc.property(tasks.map(model.connect), (graph) => {
      const flow = new Flow("random");
      const made = graph.tasks.map((task, index) => flow[task.kind](String(index), nothing));
      for (const [from, to] of graph.edges) made[from].precede(made[to]);
      try {
        flow.validate();
      } catch ({ code, message }) {
        expect(code).to.equal("NEVER_READY");
        const named = Number(/"(\d+)"/.exec(message)[1]);
        expect([...tasksThatCanRun(graph)]).not.to.include(named);
        if (message.includes("arms")) joinsOfArms++;
      }
    });
    fc.assert(property, { seed: 3, numRuns: 4000 });
    expect(joinsOfArms).to.be.above(30);
  });

  it("look into modules before any task runs, and again after a change", async () => {
    const inner = new Flow("inner");
    const [a, b] = [inner.task("a", nothing), inner.task("b", nothing)];
    const outer = new Flow("outer");
    let calls = 0;
    outer.module("module", inner, { after: [outer.task("first", () => calls++)] });
    await new Executor().run(outer);
    a.precede(b).succeed(b);
    expect((await rejection(new Executor().run(outer))).code).to.equal("CYCLE");
    expect(calls).to.equal(1);
  });

  it("need no stack for long cycles and deep conditions", () => {
    const chain = Array.from({ length: 100_000 }, (_, i) => `t${i}`).join(" ");
    expect(refusal(sketch([`${chain} t0`])).message).to.include("99988 more");
    const nested = Array.from({ length: 30_000 }, (_, i) => `c${i}?`).join(" ");
    expect(refusal(sketch([`${nested} a join`, "c0? b join"])).message).to.include('"c0?"');
  });
});
