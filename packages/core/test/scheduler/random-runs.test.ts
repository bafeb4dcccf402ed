import { Executor, Flow, Semaphore, TaskError } from "@flow/core";
import { expect } from "chai";
import fc from "fast-check";
import { FakeQueue } from "../helpers/fake-queue.js";
import * as model from "../helpers/model.js";
import { nothing, turn } from "../helpers/waiting.js";

const PERMITS = [1, 1, 2];
const semaphoreList = fc.oneof(fc.constant([]), fc.uniqueArray(fc.nat(2), { maxLength: 2 }));
const LEAVES = ["task", "task", "capture", "capture", "condition", "condition", "multiCondition"];

/** The scheduler has shorter paths for flows without permits, and for plain functions. */
const NO_PERMITS = { acquire: [], release: [] };
const OVERRIDES = [{}, {}, NO_PERMITS, { ...NO_PERMITS, kind: "task", priority: 0 }];

function graphs(depth) {
  const task = fc.record({
    ...model.edgeFields,
    kind: fc.constantFrom(...LEAVES, ...(depth > 0 ? ["subflow", "module"] : [])),
    pace: fc.constantFrom("sync", "sync", "microtask", "turn"),
    priority: fc.constantFrom(0, 0, 0, 1, -1),
    script: fc.array(fc.array(fc.nat(2), { minLength: 1, maxLength: 2 }), { maxLength: 4 }),
    queue: fc.nat(1),
    acquire: semaphoreList,
    release: semaphoreList,
    inner: depth > 0 ? graphs(depth - 1) : fc.constant(undefined),
  });
  const tasks = fc.array(task, { minLength: 1, maxLength: depth > 1 ? 10 : 5 });
  return fc
    .tuple(tasks, fc.constantFrom(...OVERRIDES))
    .map(([tasks, override]) => model.connect(tasks.map((task) => ({ ...task, ...override }))))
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

const isNested = (task) => task.kind === "subflow" || task.kind === "module";

function expectedCalls(graph, runs, calls = new Map()) {
  model.runCounts(graph).forEach((count, index) => {
    const task = graph.tasks[index];
    if (isNested(task)) expectedCalls(task.inner, runs * count, calls);
    else if (runs * count > 0) calls.set(task, runs * count);
  });
  return calls;
}

/** Builds real flows from graphs, and notes each thing they do that the model forbids. */
class World {
  semaphores = PERMITS.map((permits) => new Semaphore(permits));
  queues = [new FakeQueue("first"), new FakeQueue("second")];
  calls = new Map();
  faults = [];
  inFlight = 0;
  onCall = nothing;
  #inside = PERMITS.map(() => 0);
  #graphOf = new Map();
  #indexOf = new Map();
  #runs = new Map();

  /** Unless `unbalanced`, a task releases just what it acquires, so that no run can get stuck. */
  constructor(concurrency, unbalanced) {
    Object.assign(this, { concurrency, unbalanced, executor: new Executor({ concurrency }) });
    this.executor.events.subscribe((event) => this.#watch(event));
  }

  build(graph, flow) {
    this.#graphOf.set(flow, graph);
    const tasks = graph.tasks.map((task) => this.#add(flow, task));
    tasks.forEach((task, index) => this.#indexOf.set(task, index));
    for (const [from, to] of graph.edges) tasks[from].precede(tasks[to]);
    return flow;
  }

  async expectAtRest() {
    expect(this.faults).to.eql([]);
    expect([this.inFlight, this.#runs.size]).to.eql([0, 0]);
    for (const queue of this.queues) expect(queue.submitted).to.have.length(queue.batches.length);
    const all = PERMITS.flatMap((permits, i) => Array(permits).fill(this.semaphores[i]));
    const probe = this.build({ tasks: [], edges: [] }, new Flow("probe"));
    probe.task("takes every permit", nothing, { acquire: all });
    await new Executor().run(probe);
  }

  #add(flow, task) {
    const held = isNested(task) && !this.unbalanced ? [] : task.acquire;
    const options = {
      priority: task.priority,
      acquire: held.map((i) => this.semaphores[i]),
      release: (this.unbalanced ? task.release : held).map((i) => this.semaphores[i]),
    };
    if (task.kind === "module")
      return flow.module("", this.build(task.inner, new Flow("")), options);
    if (task.kind === "subflow") return flow.subflow("", (f) => this.build(task.inner, f), options);
    if (task.kind === "capture") {
      return this.queues[task.queue].addTo(flow, "", options, { run: () => this.#call(task) });
    }
    return flow[task.kind]("", this.#work(task), options);
  }

  #call(task) {
    this.calls.set(task, (this.calls.get(task) ?? 0) + 1);
    this.onCall();
  }

  #work(task) {
    const callsIn = new WeakMap();
    return (context) => {
      if (context.signal.aborted) this.faults.push("started after the run stopped");
      if (++this.inFlight > this.concurrency) this.faults.push("too many in flight");
      const end = () => {
        this.inFlight--;
        this.#call(task);
        const call = callsIn.get(context) ?? 0;
        callsIn.set(context, call + 1);
        return model.choice(task, call);
      };
      return task.pace === "sync"
        ? end()
        : (task.pace === "turn" ? turn() : Promise.resolve()).then(end);
    };
  }

  #watch({ type, run: id, flow, task: handle, error }) {
    if (type === "run-start") {
      const graph = this.#graphOf.get(flow);
      const [started, finished, picked] = [0, 0, 0].map(() => graph.tasks.map(() => 0));
      this.#runs.set(id, { graph, started, finished, picked, open: 0 });
    } else if (type === "run-end") {
      if (this.#runs.get(id).open !== 0) this.faults.push("a run ended before its tasks");
      this.#runs.delete(id);
    } else if (type === "task-start") {
      this.#started(this.#runs.get(id), this.#indexOf.get(handle));
    } else if (type === "task-end") {
      const { graph, finished, picked } = this.#runs.get(id);
      const index = this.#indexOf.get(handle);
      this.#runs.get(id).open--;
      this.#hold(graph.tasks[index], -1);
      if (error !== undefined) return;
      if (model.isCondition(graph.tasks[index])) {
        for (const to of model.picks(graph, index, finished[index])) picked[to]++;
      }
      finished[index]++;
    }
  }

  #started(run, index) {
    const { graph, started, finished, picked } = run;
    const queueOf = (i) => (graph.tasks[i].kind === "capture" ? graph.tasks[i].queue : NaN);
    const done = (before) => (queueOf(before) === queueOf(index) ? started : finished)[before];
    if (++started[index] > model.timesReady(graph, index, done, picked))
      this.faults.push("too early");
    run.open++;
    this.#hold(graph.tasks[index], 1);
  }

  #hold(task, change) {
    if (this.unbalanced || isNested(task)) return;
    for (const i of task.acquire) {
      if ((this.#inside[i] += change) > PERMITS[i]) this.faults.push("too many permits");
    }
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
  return fc.assert(fc.asyncProperty(scenes, property), { seed, numRuns, endOnFailure: true });
}

describe("random runs, against a model", () => {
  it("run each task as often as the model, survive a mishap, and are clean afterwards", () =>
    check(1, 700, async ({ graph, slots, overlap, runs, mishap, at }) => {
      const world = new World(slots, false);
      const flow = world.build(graph, new Flow("random", { concurrency: overlap }));
      const expected = expectedCalls(graph, runs);
      const runAll = (signal) =>
        Promise.allSettled(
          Array.from({ length: runs }, () => world.executor.run(flow, { signal })),
        );
      const expectClean = async () => {
        world.calls.clear();
        for (const { reason } of await runAll()) expect(reason).to.equal(undefined);
        expect(world.calls.size).to.equal(expected.size);
        for (const [task, calls] of expected) expect(world.calls.get(task)).to.equal(calls);
        await world.expectAtRest();
      };
      await expectClean();

      const total = [...expected.values()].reduce((sum, calls) => sum + calls, 0);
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

  it("end, and give everything back, however permits are misused", async () => {
    const outcomes = new Set();
    await check(2, 500, async ({ graph, slots, overlap, runs }) => {
      const world = new World(slots, true);
      const flow = world.build(graph, new Flow("random", { concurrency: overlap }));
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
