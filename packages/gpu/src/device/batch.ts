// A batch's record of its jobs, from which it makes its report.
import type { BatchReport, Span } from "@flow/core/internal";
import type { SubmissionReport } from "../backends/backend.js";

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

  record({ spans, droppedSpans }: SubmissionReport): void {
    if (spans.length > 0) this.#spans = [...this.#spans, ...spans];
    this.#droppedSpans += droppedSpans;
  }

  settleOne(): void {
    if (--this.#unsettled === 0) this.#onSettled?.();
  }

  async report(): Promise<BatchReport> {
    if (this.#unsettled > 0) await new Promise<void>((resolve) => (this.#onSettled = resolve));
    return { failure: this.failure, spans: this.#spans, droppedSpans: this.#droppedSpans };
  }
}
