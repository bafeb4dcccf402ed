// Pairs an executor's events into things with a start and an end. It runs inside the scheduler's
// loop, so it only takes notes; all analysis waits for an export.

import type { Failure } from "../errors.js";
import type { AnyFlow } from "../graph/graph.js";
import type { Task } from "../graph/task.js";
import type { Span } from "../queue.js";
import type {
  BatchEnd,
  BatchSubmit,
  Profiled,
  ProfiledEvent,
  RunStart,
  TaskEnd,
  TaskStart,
} from "../scheduler/events.js";

interface Interval {
  readonly start: number;
  /** Undefined while it is under way. */
  end: number | undefined;
  /** The places of its two events among all events. The clock is too coarse to order them. */
  readonly startTick: number;
  endTick: number;
  failure: Failure | undefined;
  kept: boolean;
}

export interface RunEntry extends Interval {
  readonly number: number;
  readonly flow: AnyFlow;
  readonly parent: CallEntry | undefined;
}

/** One execution of a task. */
export interface CallEntry extends Interval {
  readonly task: Task;
  readonly run: RunEntry;
  /** The run of a subflow or a module. */
  child: RunEntry | undefined;
  batch: BatchEntry | undefined;
}

export interface BatchEntry extends Interval {
  readonly run: RunEntry;
  /** By position. */
  readonly calls: readonly CallEntry[];
  spans: readonly Span[];
  droppedSpans: number;
}

interface OpenRun {
  readonly entry: RunEntry;
  /** Those under way, by number. */
  readonly calls: Map<number, CallEntry>;
  readonly batches: Map<readonly Task[], BatchEntry>;
}

/** A full log still takes this many failed tasks, which are what one looks for. */
const SPARE_FOR_FAILURES = 16;

export class Log {
  readonly runs: RunEntry[] = [];
  readonly calls: CallEntry[] = [];
  readonly batches: BatchEntry[] = [];
  dropped = 0;
  stoppedAt: number | undefined;
  #room: number;
  #spare = SPARE_FOR_FAILURES;
  #tick = 0;
  readonly #open = new Map<number, OpenRun>();

  constructor(limit: number) {
    this.#room = limit;
  }

  add(event: ProfiledEvent): void {
    if (event.type === "refusal") return;
    if (event.type === "run-start") return this.#startRun(event);
    const run = this.#open.get(event.run);
    if (run === undefined) {
      // The run began before the recording did.
      if (event.type === "task-start" || event.type === "batch-submit") this.dropped++;
    } else if (event.type === "task-start") {
      this.#startCall(run, event);
    } else if (event.type === "task-end") {
      this.#endCall(run, event);
    } else if (event.type === "batch-submit") {
      this.#startBatch(run, event);
    } else if (event.type === "batch-end") {
      this.#endBatch(run, event);
    } else if (event.type === "run-end") {
      this.#end(run.entry, event);
      this.#open.delete(event.run);
    }
  }

  stop(): void {
    this.stoppedAt ??= performance.now();
    this.#open.clear();
  }

  #startRun({ run: number, time, flow, parent: above, parentCall }: Profiled<RunStart>): void {
    const parent = above && this.#open.get(above.run)?.calls.get(parentCall!);
    const entry: RunEntry = { ...this.#begin(time), number, flow, parent };
    if (parent !== undefined) parent.child = entry;
    if (entry.kept) this.runs.push(entry);
    this.#open.set(number, { entry, calls: new Map(), batches: new Map() });
  }

  #startCall({ entry: run, calls }: OpenRun, event: Profiled<TaskStart>): void {
    // Spelt out, since a spread would cost more than all the rest of a task.
    const call: CallEntry = {
      start: event.time,
      end: undefined,
      startTick: this.#tick++,
      endTick: Infinity,
      failure: undefined,
      kept: this.#takeRoom(),
      task: event.task,
      run,
      child: undefined,
      batch: undefined,
    };
    if (call.kept) this.calls.push(call);
    calls.set(event.call, call);
  }

  #endCall({ calls }: OpenRun, event: Profiled<TaskEnd>): void {
    const call = calls.get(event.call)!;
    calls.delete(event.call);
    this.#end(call, event);
    if (call.failure !== undefined && !call.kept && this.#spare-- > 0) this.#rescue(call);
  }

  /** Keeps a dropped call after all, with the runs and calls around it. */
  #rescue(failed: CallEntry): void {
    for (let call: CallEntry | undefined = failed; call !== undefined; call = call.run.parent) {
      this.#keepLate(call, this.calls);
      this.#keepLate(call.run, this.runs);
    }
  }

  #keepLate<Entry extends Interval>(entry: Entry, list: Entry[]): void {
    if (entry.kept) return;
    entry.kept = true;
    list.push(entry);
    this.dropped--;
  }

  #startBatch(run: OpenRun, { tasks, time, calls: numbers }: Profiled<BatchSubmit>): void {
    const interval = this.#begin(time);
    if (!interval.kept) return;
    const calls = numbers.map((number) => run.calls.get(number)!);
    const batch = { ...interval, run: run.entry, calls, spans: [], droppedSpans: 0 };
    for (const call of calls) call.batch = batch;
    this.batches.push(batch);
    run.batches.set(tasks, batch);
  }

  #endBatch({ batches }: OpenRun, event: Profiled<BatchEnd>): void {
    const batch = batches.get(event.tasks);
    const spans = event.spans.slice(0, this.#room);
    const droppedSpans = event.droppedSpans + event.spans.length - spans.length;
    this.#room -= spans.length;
    this.dropped += droppedSpans;
    if (batch === undefined) return;
    batches.delete(event.tasks);
    this.#end(Object.assign(batch, { spans, droppedSpans }), event);
  }

  #begin(start: number): Interval {
    const kept = this.#takeRoom();
    return {
      start,
      end: undefined,
      startTick: this.#tick++,
      endTick: Infinity,
      failure: undefined,
      kept,
    };
  }

  #end(entry: Interval, event: { time: number; error?: unknown }): void {
    entry.end = event.time;
    entry.endTick = this.#tick++;
    if ("error" in event) entry.failure = { error: event.error };
  }

  #takeRoom(): boolean {
    if (this.#room === 0) this.dropped++;
    return this.#room > 0 && this.#room-- > 0;
  }
}
