import { Flow, TaskError } from "@flow/core";
import { expect } from "chai";
import fc from "fast-check";
import * as model from "../helpers/model.js";
import { nothing } from "../helpers/waiting.js";
import { DOOM, World } from "../helpers/world.js";

const EFFORT = Number(process.env.FLOW_EFFORT ?? 1);
const semaphoreList = fc.oneof(fc.constant([]), fc.uniqueArray(fc.nat(2), { maxLength: 2 }));
const LEAVES = [
  ["task", "task", "retried", "forEach", "capture", "capture", "perRun"],
  ["condition", "condition", "multiCondition"],
].flat();

/** The scheduler has shorter paths for flows without permits, and for plain functions. */
const NO_PERMITS = { acquire: [], release: [] };
const OVERRIDES = [{}, {}, NO_PERMITS, { ...NO_PERMITS, kind: "task", priority: 0 }];

function graphs(depth) {
  const task = fc.record({
    ...model.edgeFields,
    kind: fc.constantFrom(
      ...LEAVES,
      ...(depth > 0 ? ["subflow", "subflow", "module", "module"] : []),
    ),
    pace: fc.constantFrom("sync", "sync", "microtask", "turn"),
    priority: fc.constantFrom(0, 0, 0, 1, -1),
    script: fc.array(fc.array(fc.nat(2), { minLength: 1, maxLength: 2 }), { maxLength: 4 }),
    queue: fc.nat(1),
    items: fc.nat(3),
    atOnce: fc.constantFrom(Infinity, 1, 2),
    stumbles: fc.constantFrom(0, 0, 1, 2),
    timeoutMs: fc.constantFrom(undefined, 600_000),
    defers: fc.constantFrom(undefined, undefined, "sync", "turn"),
    doomed: fc.constantFrom(false, false, false, false, true),
    acquire: semaphoreList,
    release: semaphoreList,
    inner: depth > 0 ? graphs(depth - 1) : fc.constant(undefined),
  });
  const tasks = fc.array(task, { minLength: 1, maxLength: depth > 1 ? 10 : 5 });
  return fc
    .tuple(tasks, fc.constantFrom(...OVERRIDES), fc.constantFrom("edges", "inputs", "infer"))
    .map(([tasks, override, joinedBy]) => ({
      ...model.connect(tasks.map((task) => ({ ...task, ...override }))),
      joinedBy,
    }))
    .filter((graph) => passesChecks(graph) && !model.haltsAtJoin(graph));
}

/** checks.test.ts shows that these refuse nothing valid. */
function passesChecks({ tasks, edges }) {
  const flow = new Flow("bare");
  const made = tasks.map((task) => flow[model.isCondition(task) ? task.kind : "task"]("", nothing));
  for (const [from, to] of edges) made[from].precede(made[to]);
  try {
    flow.validate();
    return true;
  } catch {
    return false;
  }
}

const scenes = fc.record({
  graph: graphs(2),
  slots: fc.constantFrom(Infinity, Infinity, 1, 2),
  overlap: fc.integer({ min: 1, max: 2 }),
  runs: fc.integer({ min: 1, max: 3 }),
  mishap: fc.constantFrom("error", "abort"),
  at: fc.nat(1000),
});

function check(seed, numRuns, property) {
  return fc.assert(fc.asyncProperty(scenes, property), {
    seed,
    numRuns: EFFORT * numRuns,
    endOnFailure: true,
  });
}

describe("random runs, against a model", () => {
  it("run each task as often as the model, survive a mishap, and are clean afterwards", () =>
    check(1, 400, async ({ graph, slots, overlap, runs, mishap, at }) => {
      const world = new World(slots, false);
      const flow = world.flowOf(graph, overlap);
      const expected = model.expectedCalls(graph, runs);
      const runAll = (signal) =>
        Promise.allSettled(
          Array.from({ length: runs }, () => world.executor.run(flow, { signal })),
        );
      const expectClean = async () => {
        world.calls.clear();
        for (const { reason } of await runAll()) expect(reason).to.equal(undefined);
        world.expectCalls(expected);
        await world.expectAtRest();
      };
      await expectClean();

      const total = [...expected.values()].reduce((sum, calls) => sum + calls, 0);
      if (total === 0) return;
      const [controller, trouble] = [new AbortController(), new Error("trouble")];
      let callsLeft = at % total;
      world.onCall = () => {
        if (callsLeft-- !== 0) return;
        if (mishap === "error") throw trouble;
        controller.abort(trouble);
      };
      const reasons = (await runAll(controller.signal)).flatMap(({ reason }) => reason ?? []);
      if (mishap === "error") expect(reasons.map((error) => error.cause)).to.eql([trouble]);
      else expect(new Set(reasons)).to.eql(new Set([trouble]));
      await world.expectAtRest();
      await expectClean();
    }));

  it("go on after failures, with all that the model says does not depend on them", () =>
    check(3, 250, async ({ graph, slots, overlap, runs }) => {
      const world = new World(slots, false);
      const flow = world.flowOf(graph, overlap);
      world.doomed = true;
      const all = Array.from({ length: runs }, () =>
        world.executor.run(flow, { onError: "continue" }),
      );
      const outcomes = await Promise.allSettled(all);
      world.expectCalls(model.expectedCalls(graph, runs, true));
      const failures = [...model.expectedCalls(graph, 1, true)].flatMap(([task, calls]) =>
        task.doomed ? Array(calls).fill(DOOM) : [],
      );
      for (const { reason } of outcomes) {
        expect(reason?.errors.map(({ error }) => error) ?? []).to.eql(failures);
      }
      await world.expectAtRest();
    }));

  it("end, and give everything back, however permits are misused", async () => {
    const outcomes = new Set();
    await check(2, 300, async ({ graph, slots, overlap, runs }) => {
      const world = new World(slots, true);
      const flow = world.flowOf(graph, overlap);
      const all = Array.from({ length: runs }, () => world.executor.run(flow));
      for (const { reason } of await Promise.allSettled(all)) {
        if (reason !== undefined) expect(reason).to.be.instanceOf(TaskError);
        outcomes.add(reason?.cause.code ?? reason);
      }
      await world.expectAtRest();
    });
    expect([...outcomes]).to.have.members([undefined, "DEADLOCK", "PERMIT_NOT_HELD"]);
  });
});
