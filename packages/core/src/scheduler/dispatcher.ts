// Takes each ready task of a run through its permits, its slot or its batch, to its finish.
// `call` is the number that the reporter gave to one execution of a task.

import { isThenable } from "../arguments.js";
import { type AnyFlow, Flow, graphOf } from "../graph/flow.js";
import {
  CAPTURE,
  CONDITION,
  FUNCTION,
  type FunctionWork,
  type Graph,
  isCondition,
  MODULE,
  type ModuleWork,
  SUBFLOW,
  type SubflowWork,
  type Work,
} from "../graph/graph.js";
import { validTopology } from "../graph/validate.js";
import type { BatchReport, Queue, QueuedWork } from "../queue.js";
import { noteAccesses } from "../sharing.js";
import { turnIsDue } from "../turns.js";
import { Batches, type BatchOwner } from "./batches.js";
import { refuseReentry } from "./deadlock.js";
import { Frontier, NONE } from "./frontier.js";
import { poolOf } from "./pool.js";
import type { Members, Reporter } from "./reporter.js";
import type { RunState } from "./run-state.js";
import type { Scheduler } from "./scheduler.js";
import type { RunContext, Values } from "./values.js";

export class Dispatcher implements BatchOwner {
  readonly context: RunContext;
  readonly report: Reporter;
  readonly #run: RunState;
  readonly #scheduler: Scheduler;
  readonly #graph: Graph;
  readonly #kinds: Int32Array;
  readonly #works: readonly Work[];
  readonly #usesPermits: Uint8Array | undefined;
  /** For each task, how many of its places in the ready queue come with their permits. */
  readonly #granted: Int32Array | undefined;
  readonly #values: Values;
  readonly #frontier: Frontier;
  readonly #batches: Batches | undefined;
  #promises = 0;
  #queuedForSlots = 0;

  constructor(run: RunState) {
    const { topology } = run;
    this.context = run.context;
    this.report = run.report;
    this.#run = run;
    this.#scheduler = run.scheduler;
    this.#graph = topology.graph;
    this.#kinds = topology.kinds;
    this.#works = topology.graph.works;
    this.#usesPermits = topology.usesPermits;
    this.#granted = topology.usesPermits && new Int32Array(topology.size);
    this.#values = run.values;
    this.#frontier = new Frontier(topology);
    this.#batches = topology.hasCaptures ? new Batches(this) : undefined;
  }

  /** Whether something is under way that will wake the run. */
  get busy(): boolean {
    if (this.#promises > this.#run.returnedRuns.size) return true;
    if ((this.#batches?.pending ?? 0) > 0) return true;
    return this.#queuedForSlots > 0 && !this.#run.stopped;
  }

  beginPass(): void {
    this.#frontier.beginPass(this.#run.topology.isSequence && !this.#scheduler.limited);
  }

  /** Nothing is ready or under way. Fails the run if that is because a loop is stuck. */
  endPass(): void {
    const stall = this.#frontier.findStall();
    if (stall !== undefined) this.#run.fail(stall.joins, stall.error);
  }

  /** Returns false if it broke off to give the event loop a turn. */
  startReadyTasks(): boolean {
    const run = this.#run;
    if (!this.#drain()) return false;
    if (this.#batches === undefined) return true;
    if (this.#queuedForSlots > 0 && !run.stopped) this.#scheduler.submitWhenIdle(run);
    else this.#batches.submit();
    return true;
  }

  submitBatches(): void {
    this.#batches!.submit();
  }

  granted(task: number): void {
    this.#granted![task]++;
    this.#frontier.makeReady(task);
  }

  takeSlot(task: number): void {
    this.#queuedForSlots--;
    if (!this.#run.stopped) this.#call(task, this.#kinds[task]);
  }

  batchEnded(queue: Queue, { tasks, calls }: Members, failure: BatchReport["failure"]): void {
    const suspects = failure?.positions.length ? failure.positions.map((at) => tasks[at]) : tasks;
    const blamed = failure && new Set(suspects);
    // After an abort the run has stopped already, and keeps the signal's reason.
    if (failure !== undefined) this.#run.fail(suspects, failure.error);
    for (const [position, task] of tasks.entries()) {
      const call = calls[position];
      if (blamed?.has(task)) this.report.taskEnd(task, call, { error: failure!.error });
      else if (this.#finish(task, call, undefined))
        this.#frontier.followCapture(task, queue, false);
    }
    this.#run.wake();
  }

  /** The hot loop. A function or a condition that needs no permit and no slot never leaves it. */
  #drain(): boolean {
    const { context, report } = this;
    const run = this.#run;
    const frontier = this.#frontier;
    const values = this.#values;
    const { kinds, graph, usesPermits } = run.topology;
    const { works } = graph;
    const unhindered = usesPermits === undefined && !this.#scheduler.limited;
    while (run.failure === undefined) {
      const task = frontier.takeReady();
      if (task === NONE) break;
      const kind = kinds[task];
      if (unhindered && (kind === FUNCTION || kind === CONDITION)) {
        const work = works[task] as FunctionWork;
        const call = report.taskStart(task);
        try {
          const value = work(context);
          if (isThenable(value)) {
            frontier.leaveSequence();
            this.#await(task, call, value, undefined);
          } else {
            if (kind === CONDITION) frontier.followChoice(task, value);
            else frontier.follow(task);
            values.set(task, value);
            report.taskEnd(task, call, undefined);
          }
        } catch (error) {
          this.#threw(task, call, error);
        }
      } else if (usesPermits?.[task] !== 1 || this.#acquire(task)) {
        this.#start(task);
      }
      if (turnIsDue()) return false;
    }
    return true;
  }

  #acquire(task: number): boolean {
    if (this.#granted![task] > 0) {
      this.#granted![task]--;
      return true;
    }
    const { acquire, priority } = this.#graph.rulesOf(task);
    return this.#run.permits.acquire(task, acquire.map(poolOf), priority);
  }

  #start(task: number): void {
    const kind = this.#kinds[task];
    if (kind === CAPTURE) this.#startCapture(task);
    else if (kind === MODULE) this.#startModule(task);
    else if (this.#scheduler.limited && this.#scheduler.slotsAreContested) this.#queueForSlot(task);
    else this.#call(task, kind);
  }

  #queueForSlot(task: number): void {
    this.#queuedForSlots++;
    this.#scheduler.queueForSlot(this.#run, task, this.#graph.rulesOf(task).priority);
  }

  #call(task: number, kind: number): void {
    const work = this.#works[task];
    const child = kind === SUBFLOW ? new Flow(this.#graph.tasks[task].name) : undefined;
    const call = this.report.taskStart(task);
    this.#scheduler.callCount++;
    try {
      const value =
        child === undefined
          ? (work as FunctionWork)(this.context)
          : (work as SubflowWork)(child, this.context);
      if (isThenable(value)) this.#await(task, call, value, child);
      else this.#returned(task, call, kind, value, child);
    } catch (error) {
      this.#threw(task, call, error);
    }
  }

  #await(
    task: number,
    call: number,
    promise: PromiseLike<unknown>,
    child: AnyFlow | undefined,
  ): void {
    const native = Promise.resolve(promise);
    const stopWaiting = this.#run.noteReturned(promise);
    const needsSlot = this.#scheduler.limited && stopWaiting === undefined;
    const freeSlot = needsSlot ? this.#scheduler.holdSlot() : undefined;
    const settled = (): void => {
      this.#promises--;
      stopWaiting?.();
      freeSlot?.();
      this.#run.wake();
    };
    const rejected = (error: unknown): void => {
      settled();
      this.#threw(task, call, error);
    };
    this.#promises++;
    native.then((value) => {
      settled();
      try {
        this.#returned(task, call, this.#kinds[task], value, child);
      } catch (error) {
        this.#threw(task, call, error);
      }
    }, rejected);
  }

  /** Throws if the function gave something that cannot be used. */
  #returned(
    task: number,
    call: number,
    kind: number,
    value: unknown,
    child: AnyFlow | undefined,
  ): void {
    if (child !== undefined) {
      const graph = graphOf(child, "flow.subflow");
      graph.spent = true;
      const { returnedWork } = this.#run;
      if (value !== child && returnedWork.isUnused(value)) {
        returnedWork.add(`Subflow "${graph.name}" of flow "${this.#graph.name}"`, value);
      }
      this.#nest(task, call, graph, this.context.input);
    } else if (isCondition(kind)) {
      if (kind === CONDITION) this.#frontier.followChoice(task, value);
      else this.#frontier.followChoices(task, value);
      this.#finish(task, call, value);
    } else if (this.#finish(task, call, value)) {
      this.#frontier.follow(task);
    }
  }

  #startCapture(task: number): void {
    const work = this.#works[task] as QueuedWork;
    const call = this.report.taskStart(task);
    try {
      noteAccesses(() => work.accesses);
      this.#batches!.add(task, call, work);
      this.#frontier.followCapture(task, work.queue, true);
    } catch (error) {
      this.#threw(task, call, error);
    }
  }

  #startModule(task: number): void {
    const { graph, input } = this.#works[task] as ModuleWork;
    const call = this.report.taskStart(task);
    try {
      refuseReentry(this.#run, graph);
      this.#nest(task, call, graph, input?.(this.context));
    } catch (error) {
      this.#threw(task, call, error);
    }
  }

  #nest(task: number, call: number, graph: Graph, input: unknown): void {
    const run = this.#run;
    if (run.failure !== undefined) return this.report.taskEnd(task, call, run.failure);
    run.spawn(task, call, validTopology(graph), input, (result, failure) => {
      if (failure !== undefined) this.report.taskEnd(task, call, failure);
      else if (this.#finish(task, call, result)) this.#frontier.follow(task);
      run.wake();
    });
  }

  /** Returns false if the task failed after all, by releasing what is not held. */
  #finish(task: number, call: number, value: unknown): boolean {
    if (this.#usesPermits !== undefined && !this.#release(task, call)) return false;
    this.#values.set(task, value);
    this.report.taskEnd(task, call, undefined);
    return true;
  }

  #release(task: number, call: number): boolean {
    if (this.#usesPermits![task] === 0) return true;
    try {
      this.#run.permits.release(this.#graph.rulesOf(task).release.map(poolOf));
      return true;
    } catch (error) {
      this.#threw(task, call, error);
      return false;
    }
  }

  #threw(task: number, call: number, error: unknown): void {
    this.#run.fail([task], error);
    this.report.taskEnd(task, call, { error });
  }
}
