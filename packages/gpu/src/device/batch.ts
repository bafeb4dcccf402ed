// A batch's record of its jobs, from which it makes its report.
import type { BatchReport, Span } from "@flow/core/internal";
import type { SubmissionReport } from "../backends/backend.js";
import type { Storage } from "../tensor/storage.js";

export class BatchState {
  failure: BatchReport["failure"];
  /** Set when the device or a kernel failed, as opposed to an abort or a refusal. */
  fault: { readonly error: unknown } | undefined;
  #size = 0;
  #unsettled = 0;
  #spans: readonly Span[] = [];
  #droppedSpans = 0;
  #onSettled: (() => void) | undefined;

  constructor(
    readonly signal: AbortSignal | undefined,
    readonly profile: boolean,
  ) {}

  /** Gives the new job's position. */
  join(): number {
    this.#unsettled++;
    return this.#size++;
  }

  /** The earliest work's failure is the cause of the others, even if it is found last. */
  fail(error: unknown, positions: readonly number[]): void {
    if (!this.failure || positions[0] < this.failure.positions[0])
      this.failure = { error, positions };
  }

  /** Whether the job at `position` may start. Throws if a fault has doomed it. */
  admits(position: number): boolean {
    if (this.fault) throw this.fault.error;
    if (this.failure && this.failure.positions[0] < position) return false;
    if (this.signal?.aborted) this.fail(this.signal.reason, [position]);
    return !this.signal?.aborted;
  }

  record({ spans, droppedSpans }: SubmissionReport): void {
    if (spans.length > 0) this.#spans = [...this.#spans, ...spans];
    this.#droppedSpans += droppedSpans;
  }

  /** Brings a value from another device to the host, for the job at `position`. */
  async fetch(storage: Storage, position: number): Promise<void> {
    const start = performance.now();
    await storage.fetch();
    if (!this.profile) return;
    const { label: name, bytes } = storage;
    const duration = performance.now() - start;
    const span: Span = { kind: "download", name, position, start, duration, bytes, flops: 0 };
    this.record({ spans: [span], droppedSpans: 0 });
  }

  settleOne(): void {
    if (--this.#unsettled === 0) this.#onSettled?.();
  }

  async report(): Promise<BatchReport> {
    if (this.#unsettled > 0) await new Promise<void>((resolve) => (this.#onSettled = resolve));
    return { failure: this.failure, spans: this.#spans, droppedSpans: this.#droppedSpans };
  }
}
