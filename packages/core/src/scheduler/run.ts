// The life of one run: it waits for its turn at its flow, makes its passes, and ends once all that
// it started has settled. Its tasks are started and finished in dispatcher.ts.

import { isThenable } from "../arguments.js";
import { type AsyncScope, currentScope } from "../async-scope.js";
import type { Failure } from "../errors.js";
import { flowOf } from "../graph/flow.js";
import type { Topology } from "../graph/topology.js";
import type { RunResult } from "../graph/task.js";
import { type Accessor, setAccessor } from "../sharing.js";
import { noteUse, ReturnedWork } from "../unrun.js";
import { breakDeadlock } from "./deadlock.js";
import { Dispatcher } from "./dispatcher.js";
import { watchOverlaps } from "./overlaps.js";
import { Permits, WHOLE_RUN } from "./permits.js";
import { poolOf } from "./pool.js";
import { Reporter } from "./reporter.js";
import type { OnEnd, RunState } from "./run-state.js";
import type { Scheduler } from "./scheduler.js";
import { TaskError } from "./task-error.js";
import { RunContext, Values } from "./values.js";

export interface RunSettings {
  readonly input: unknown;
  /** The most passes to make. */
  readonly times: number;
  readonly until?: (result: RunResult) => unknown;
  /** For a subflow or a module, the run, the task and the call of it that wait for it. */
  readonly parent?: Run;
  readonly parentTask?: number;
  readonly parentCall?: number;
  readonly onEnd: OnEnd;
}

/** The run behind each promise from `executor.run`, until it ends. */
export const runsByPromise = new WeakMap<object, Run>();

export class Run implements RunState {
  readonly scheduler: Scheduler;
  readonly topology: Topology;
  readonly parent: Run | undefined;
  readonly parentTask: number;
  readonly children: Run[] = [];
  readonly returnedRuns = new Set<{ readonly run: Run }>();
  readonly permits: Permits;
  readonly values: Values;
  readonly context: RunContext;
  readonly report: Reporter;
  failure: Failure | undefined = undefined;
  /** Shared with the runs inside it, as the scope is. */
  readonly returnedWork: ReturnedWork;
  readonly #scope: AsyncScope;
  /** Set if this run, or one above it, may overlap others of its flow. */
  readonly #accessor: Accessor | undefined;
  readonly #settings: RunSettings;
  readonly #controller = new AbortController();
  /** Made when the run starts, so that runs which wait for their turn are small. */
  #dispatcher: Dispatcher | undefined = undefined;
  #state: "queued" | "admitted" | "in pass" | "testing" | "between passes" | "ended" = "queued";
  #passesLeft: number;
  #awake = false;
  #placeInParent = 0;

  constructor(scheduler: Scheduler, topology: Topology, settings: RunSettings) {
    this.scheduler = scheduler;
    this.topology = topology;
    this.parent = settings.parent;
    this.parentTask = settings.parentTask ?? WHOLE_RUN;
    this.permits = new Permits(this, this.parent?.permits);
    this.values = new Values(topology, this.parent?.values);
    this.context = new RunContext(settings.input, this.values.result, this.#controller);
    this.report = new Reporter(scheduler.hub, ++scheduler.runCount, topology.graph);
    this.returnedWork = this.parent?.returnedWork ?? new ReturnedWork();
    this.#scope = this.parent === undefined ? currentScope() : this.parent.#scope;
    this.#accessor = watchOverlaps(
      topology.graph,
      this.permits,
      this.parent && this.parent.#accessor,
    );
    noteUse(topology.graph.flow);
    this.#settings = settings;
    this.#passesLeft = settings.times;
    if (this.parent !== undefined) this.#placeInParent = this.parent.children.push(this) - 1;
    if (this.permits.acquire(WHOLE_RUN, [poolOf(topology.graph)], 0)) this.#state = "admitted";
    this.wake();
  }

  get stopped(): boolean {
    return this.failure !== undefined;
  }

  get atWork(): boolean {
    if (this.#awake || this.#state === "testing" || this.#state === "ended") return true;
    return !!this.#dispatcher?.busy;
  }

  wake(): void {
    if (this.#awake || this.#state === "ended") return;
    this.#awake = true;
    this.scheduler.enqueue(this);
  }

  advance(): void {
    this.#asCaller(this.#advance);
  }

  takeSlot(task: number): void {
    this.#asCaller(() => this.#dispatcher!.takeSlot(task));
    this.wake();
  }

  submitBatches(): void {
    this.#asCaller(() => this.#dispatcher!.submitBatches());
  }

  /** The scheduler's loop may be running in any caller's context. */
  #asCaller(action: () => void): void {
    setAccessor(this.#accessor);
    this.#scope.runInAsyncScope(action);
    setAccessor(undefined);
  }

  readonly #advance = (): void => {
    // A failure that is found on the way to the end wakes the run once more.
    if (this.#state === "ended") return;
    if (this.#state === "admitted" && !this.stopped) {
      this.#dispatcher = new Dispatcher(this);
      this.#state = "between passes";
      this.report.runStart(this.parent?.report, this.parentTask, this.#settings.parentCall);
    }
    if (this.#state === "between passes" && this.#passesLeft > 0) {
      this.#passesLeft--;
      this.#state = "in pass";
      this.#dispatcher!.beginPass();
    }
    const finished = this.#dispatcher?.startReadyTasks() ?? true;
    this.#awake = false;
    if (finished) this.#settle();
    else this.wake();
  };

  granted(task: number): void {
    if (task === WHOLE_RUN) this.#state = "admitted";
    else this.#dispatcher!.granted(task);
    this.wake();
  }

  spawn(task: number, call: number, topology: Topology, input: unknown, onEnd: OnEnd): Run {
    const settings = { input, times: 1, parent: this, parentTask: task, parentCall: call, onEnd };
    return new Run(this.scheduler, topology, settings);
  }

  noteReturned(promise: object): (() => void) | undefined {
    const run = runsByPromise.get(promise);
    if (run === undefined) return undefined;
    // Several tasks may return one promise.
    const wait = { run };
    this.returnedRuns.add(wait);
    return () => this.returnedRuns.delete(wait);
  }

  fail(tasks: readonly number[], cause: unknown): void {
    if (this.stopped) return;
    const { name, tasks: handles } = this.topology.graph;
    const blamed = tasks.map((task) => handles[task]);
    this.stop(new TaskError(name, blamed, cause));
  }

  stop(error: unknown): void {
    if (this.stopped || this.#state === "ended") return;
    const family = [outermost(this)];
    for (const run of family) {
      run.failure = { error };
      run.report.runStop(run.failure);
      run.wake();
      for (const child of run.children) family.push(child);
    }
    // Listeners are the user's code, so they come last.
    this.#scope.runInAsyncScope(() => {
      for (const run of family) run.#controller.abort(error);
    });
  }

  /** Nothing is ready: goes on to wait, to the next pass, or to the end. */
  #settle(): void {
    if (this.#state === "testing" || this.#dispatcher?.busy) return;
    const awaitsPermits = !this.stopped && this.permits.awaited.size > 0;
    if (awaitsPermits || this.children.length + this.returnedRuns.size > 0) {
      return breakDeadlock(this);
    }
    if (this.#state === "in pass" && !this.stopped) this.#dispatcher!.endPass();
    if (this.stopped) {
      this.#end();
    } else if (this.#state === "in pass" && this.#settings.until !== undefined) {
      this.#test(this.#settings.until);
    } else if (this.#passesLeft > 0) {
      this.#state = "between passes";
      this.wake();
    } else {
      this.#end();
    }
  }

  #test(until: (result: RunResult) => unknown): void {
    const conclude = (done: unknown): void => {
      if (done) this.#passesLeft = 0;
      this.#state = "between passes";
      this.wake();
    };
    const giveUp = (error: unknown): void => {
      this.stop(error);
      conclude(true);
    };
    this.#state = "testing";
    try {
      const done = until(this.values.result);
      if (isThenable(done)) Promise.resolve(done).then(conclude, giveUp);
      else conclude(done);
    } catch (error) {
      giveUp(error);
    }
  }

  #end(): void {
    this.#state = "ended";
    this.permits.releaseAll();
    if (this.topology.graph.concurrency > 1) this.#accessor!.sharer.inFlight = false;
    if (!this.stopped) this.values.listUnusedWork(this.returnedWork);
    if (!this.stopped && this.parent === undefined) this.returnedWork.warnOfUnused();
    if (this.#dispatcher !== undefined) this.report.runEnd(this.failure);
    else if (this.parent === undefined)
      this.scheduler.hub.emitRefusal(flowOf(this.topology.graph), this.failure!.error);
    if (this.parent !== undefined) {
      const last = this.parent.children.pop()!;
      if (last !== this) this.parent.children[(last.#placeInParent = this.#placeInParent)] = last;
    }
    this.#settings.onEnd(this.values.result, this.failure);
  }
}

function outermost(run: Run): Run {
  while (run.parent !== undefined) run = run.parent;
  return run;
}
