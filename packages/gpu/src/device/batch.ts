// A batch's record of its jobs, from which it makes its report.
import {
  type BatchReport,
  currentScope,
  onAbort,
  type Span,
  type StopSignal,
} from "@flow/core/internal";
import type { SubmissionReport } from "../backends/backend.js";
import { allInOrder, oneByOne } from "../promises.js";
import type { Storage } from "../tensor/storage.js";
import { comesFromData } from "./blame.js";

export class BatchState {
  /** The async context of whoever opened the batch, which a user's host function should see. */
  readonly scope = currentScope();
  failure: BatchReport["failure"];
  /** Set when the device or a kernel failed, as opposed to an abort or a refusal. */
  fault: { readonly error: unknown } | undefined;
  /** Set when an abort has ended the batch, while the queue still holds jobs that will never start. */
  isAbandoned = false;
  /** The last position that may still start. */
  #lastAdmitted = Infinity;
  #size = 0;
  #unsettled = 0;
  #running = 0;
  #firstUnstarted = 0;
  #stopWatching: (() => void) | undefined;
  #stopWaiting: (() => void) | undefined;
  #spans: readonly Span[] = [];
  #droppedSpans = 0;
  #onSettled: (() => void) | undefined;

  constructor(
    readonly signal: StopSignal | undefined,
    readonly profile: boolean,
  ) {}

  /** Gives the new job's position. */
  join(): number {
    this.#unsettled++;
    return this.#size++;
  }

  /** For a job that prepares the one at `position`, and counts as a part of it. */
  joinBefore(position: number): number {
    this.#unsettled++;
    return position;
  }

  refuse(error: unknown, position: number): void {
    this.fail(error, [position]);
    this.settleOne(false);
  }

  start(position: number): void {
    this.#running++;
    this.#firstUnstarted = position + 1;
  }

  /** For a batch that must wait. One that starts at once saves the cost of listening. */
  watchSignal(): void {
    if (!this.signal || this.#stopWatching || this.isAbandoned) return;
    this.#stopWatching = onAbort(this.signal, () => {
      this.#stopWaiting?.();
      this.#endIfOver();
    });
    this.#endIfOver();
  }

  /** Waits for `promise`, or until the signal aborts. */
  unlessAborted(promise: Promise<unknown>): Promise<unknown> {
    if (!this.signal) return promise;
    this.watchSignal();
    return new Promise((resolve, reject) => {
      this.#stopWaiting = () => resolve(undefined);
      promise.then(resolve, reject);
    });
  }

  fail(error: unknown, positions: readonly number[]): void {
    this.#lastAdmitted = Math.min(this.#lastAdmitted, positions[0]);
    this.#blame(error, positions);
  }

  /** The job's outputs are spoiled. Unless its data is the cause, all the jobs after it are doomed. */
  spoiled(error: unknown, position: number): void {
    if (comesFromData(error)) return this.#blame(error, [position]);
    this.fault ??= { error };
    this.fail(error, [position]);
  }

  /** Whether the job at `position` may start. Throws if a fault has doomed it. */
  admits(position: number): boolean {
    if (this.fault) throw this.fault.error;
    if (position > this.#lastAdmitted) return false;
    if (!this.signal?.aborted) return true;
    this.fail(this.signal.reason, [position]);
    return false;
  }

  record({ spans, droppedSpans }: SubmissionReport): void {
    if (spans.length > 0) this.#spans = [...this.#spans, ...spans];
    this.#droppedSpans += droppedSpans;
  }

  /** Brings values from other devices to the host, for the job at `position`. */
  fetch(storages: readonly Storage[], position: number): Promise<void> {
    if (!this.profile) return allInOrder(storages.map((storage) => storage.fetch()));
    // Transfers that overlap would each be charged for the others' time.
    return oneByOne(storages, async (storage) => {
      await storage.outcome?.pending;
      const start = performance.now();
      await storage.fetch();
      const { label: name, bytes } = storage;
      const duration = performance.now() - start;
      const span: Span = { kind: "download", name, position, start, duration, bytes, flops: 0 };
      this.record({ spans: [span], droppedSpans: 0 });
    });
  }

  settleOne(hadStarted: boolean): void {
    this.#unsettled--;
    if (hadStarted) this.#running--;
    this.#endIfOver();
  }

  async report(): Promise<BatchReport> {
    if (this.#unsettled > 0) {
      await new Promise<void>((resolve) => {
        this.#onSettled = resolve;
        this.#endIfOver();
      });
    }
    this.#stopWatching?.();
    return { failure: this.failure, spans: this.#spans, droppedSpans: this.#droppedSpans };
  }

  /** The earliest work's failure is the cause of the others, even if it is found last. */
  #blame(error: unknown, positions: readonly number[]): void {
    if (!this.failure || positions[0] < this.failure.positions[0])
      this.failure = { error, positions };
  }

  #endIfOver(): void {
    if (!this.#onSettled) return;
    if (this.#unsettled > 0) {
      if (this.#running > 0 || !this.signal?.aborted) return;
      this.fail(this.signal.reason, [this.#firstUnstarted]);
      this.isAbandoned = true;
    }
    this.#onSettled();
  }
}
