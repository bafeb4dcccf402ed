// Builds real flows from the model's graphs, and notes each thing they do that the model forbids.
import { Executor, Flow, Semaphore } from "@flow/core";
import { expect } from "chai";
import { FakeQueue, part } from "./fake-queue.js";
import * as model from "./model.js";
import { nothing, turn } from "./waiting.js";

const PERMITS = [1, 1, 2];
/** The first is worth a retry. */
const STUMBLE = new Error("stumble");
export const DOOM = new Error("doom");

function paced(pace, action) {
  if (pace === "sync") return action();
  return (pace === "turn" ? turn() : Promise.resolve()).then(action);
}

/** Only edges can make a loop or a branch. */
const joiningOf = (graph) => (graph.tasks.some(model.isCondition) ? "edges" : graph.joinedBy);

export class World {
  semaphores = PERMITS.map((permits) => new Semaphore(permits));
  queues = [new FakeQueue("first"), new FakeQueue("second")];
  calls = new Map();
  faults = [];
  inFlight = 0;
  onCall = nothing;
  /** Whether the tasks that are marked as doomed fail. */
  doomed = false;
  #inside = PERMITS.map(() => 0);
  #graphOf = new Map();
  #indexOf = new Map();
  #runs = new Map();
  /** The run whose task or attempt started last. */
  #current;

  /** Unless `unbalanced`, a task releases just what it acquires, so that no run can get stuck. */
  constructor(concurrency, unbalanced) {
    Object.assign(this, { concurrency, unbalanced, executor: new Executor({ concurrency }) });
    this.executor.events.subscribe((event) => this.#watch(event));
  }

  flowOf(graph, concurrency = 1) {
    const infer = joiningOf(graph) === "infer";
    return this.#build(graph, new Flow("random", { concurrency, infer }), joiningOf(graph));
  }

  expectCalls(expected) {
    expect(this.calls.size).to.equal(expected.size);
    for (const [task, calls] of expected) expect(this.calls.get(task)).to.equal(calls);
  }

  async expectAtRest() {
    expect(this.faults).to.eql([]);
    expect([this.inFlight, this.#runs.size]).to.eql([0, 0]);
    for (const queue of this.queues) expect(queue.submitted).to.have.length(queue.batches.length);
    const all = PERMITS.flatMap((permits, i) => Array(permits).fill(this.semaphores[i]));
    const probe = new Flow("probe");
    probe.task("takes every permit", nothing, { acquire: all });
    await new Executor().run(probe);
  }

  /** For "infer", each task writes an element of its own, and reads those of its predecessors. */
  #build(graph, flow, joining) {
    this.#graphOf.set(flow, graph);
    const [made, memory, joined] = [[], { label: "memory" }, new Set()];
    for (const [index, task] of graph.tasks.entries()) {
      const before = model.strongPredecessors(graph, index);
      const lists = joining === "infer" && {
        reads: before.map((i) => part(memory, i)),
        writes: [part(memory, index)],
      };
      const takesInputs = joining === "inputs" && ["task", "retried"].includes(task.kind);
      if (lists || takesInputs) joined.add(index);
      made.push(this.#add(flow, task, lists, takesInputs && before.map((i) => made[i])));
      this.#indexOf.set(made[index], index);
    }
    for (const [from, to] of graph.edges) if (!joined.has(to)) made[from].precede(made[to]);
    return flow;
  }

  #add(flow, task, lists, inputs) {
    const held = model.isNested(task) && !this.unbalanced ? [] : task.acquire;
    const options = {
      priority: task.priority,
      acquire: held.map((i) => this.semaphores[i]),
      release: (this.unbalanced ? task.release : held).map((i) => this.semaphores[i]),
      ...lists,
    };
    const [queue, run] = [this.queues[task.queue], () => this.#call(task)];
    const work = this.#work(task);
    if (this.#stumblesOf(task) > 0) {
      options.retry = { times: task.stumbles, when: (error) => error === STUMBLE };
    }
    if (task.kind === "retried" || task.kind === "forEach") options.timeoutMs = task.timeoutMs;
    switch (task.kind) {
      case "module":
        return flow.module("", this.flowOf(task.inner), options);
      case "subflow": {
        const joining = joiningOf(task.inner) === "inputs" ? "inputs" : "edges";
        return flow.subflow("", (child) => this.#build(task.inner, child, joining), options);
      }
      case "capture":
        return queue.addTo(flow, "", options, { run });
      case "perRun":
        return flow.task(
          "",
          queue.perRun("", (context) => (this.#defer(task, context), { run })),
          options,
        );
      case "forEach": {
        const list = () => (this.doomed && task.doomed ? run() : Array(task.items).fill(0));
        const each = (_, context) => work(context);
        return flow.forEach("", list, each, { ...options, concurrency: task.atOnce });
      }
      case "condition":
      case "multiCondition":
        return flow[task.kind]("", work, options);
      default:
        if (!inputs) return flow.task("", work, options);
        return flow.task("", inputs, (_, context) => work(context), options);
    }
  }

  /** How many attempts fail before one gets to the task's work. */
  #stumblesOf({ kind, stumbles }) {
    return kind === "retried" || kind === "forEach" ? stumbles : 0;
  }

  #call(task) {
    this.calls.set(task, (this.calls.get(task) ?? 0) + 1);
    if (this.doomed && task.doomed) throw DOOM;
    this.onCall();
  }

  #work(task) {
    const callsIn = new WeakMap();
    return (context) => {
      if (context.signal.aborted) this.faults.push("started after the run stopped");
      if (++this.inFlight > this.concurrency) this.faults.push("too many in flight");
      const stumbles = context.attempt <= this.#stumblesOf(task);
      this.#defer(task, context, stumbles);
      return paced(task.pace, () => {
        this.inFlight--;
        if (stumbles) throw STUMBLE;
        this.#call(task);
        const call = callsIn.get(context) ?? 0;
        callsIn.set(context, call + 1);
        return model.choice(task, call);
      });
    };
  }

  #defer(task, { defer }, isRetried = false) {
    if (task.defers === undefined) return;
    const run = this.#current;
    const { attempt } = run;
    run.cleanups++;
    if (isRetried) run.uncleaned.add(attempt);
    defer(() => {
      if (!isRetried && run.open > 0)
        this.faults.push("a cleanup ran before its run's tasks ended");
      return paced(task.defers, () => {
        run.cleanups--;
        if (isRetried) run.uncleaned.delete(attempt);
      });
    });
  }

  #watch({ type, run: id, flow, task: handle, error, item, attempt }) {
    const [run, index] = [this.#runs.get(id), this.#indexOf.get(handle)];
    if (type === "run-start") {
      const graph = this.#graphOf.get(flow);
      const [started, finished, picked] = [0, 0, 0].map(() => graph.tasks.map(() => 0));
      const counts = { open: 0, attempts: 0, cleanups: 0 };
      this.#runs.set(id, { graph, started, finished, picked, ...counts, uncleaned: new Set() });
    } else if (type === "run-end") {
      if (run.open + run.attempts !== 0) this.faults.push("a run ended before its tasks");
      if (run.cleanups !== 0) this.faults.push("a run ended before its cleanups");
      this.#runs.delete(id);
    } else if (type === "task-start") {
      this.#started(run, index);
    } else if (type === "task-end") {
      this.#ended(run, index, error);
    } else if (type === "attempt-start") {
      // Two executions of one task may overlap in a loop, and the events do not tell them apart.
      const isAlone = run.started[index] === 1;
      if (isAlone && run.uncleaned.has(`${index} ${item} ${attempt - 1}`)) {
        this.faults.push("retried before its cleanups");
      }
      run.attempt = `${index} ${item} ${attempt}`;
      run.attempts++;
      this.#current = run;
    } else if (type === "attempt-end") {
      run.attempts--;
    }
  }

  #started(run, index) {
    const { graph, started, finished, picked } = run;
    const queueOf = (i) => (model.isQueued(graph.tasks[i]) ? graph.tasks[i].queue : NaN);
    const done = (before) => (queueOf(before) === queueOf(index) ? started : finished)[before];
    if (++started[index] > model.timesReady(graph, index, done, picked))
      this.faults.push("too early");
    run.open++;
    this.#current = run;
    this.#hold(graph.tasks[index], 1);
  }

  #ended(run, index, error) {
    const { graph, finished, picked } = run;
    run.open--;
    this.#hold(graph.tasks[index], -1);
    if (error !== undefined) return;
    if (model.isCondition(graph.tasks[index])) {
      for (const to of model.picks(graph, index, finished[index])) picked[to]++;
    }
    finished[index]++;
  }

  #hold(task, change) {
    if (this.unbalanced || model.isNested(task)) return;
    for (const i of task.acquire) {
      if ((this.#inside[i] += change) > PERMITS[i]) this.faults.push("too many permits");
    }
  }
}
