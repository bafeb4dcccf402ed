// A run's captures on their way through their devices' queues.

import type { Batch, BatchReport, Queue, QueuedWork } from "../queue.js";
import type { Reporter } from "./reporter.js";

export interface BatchOwner {
  readonly context: { readonly signal: AbortSignal };
  readonly report: Reporter;
  batchEnded(queue: Queue, tasks: readonly number[], failure: BatchReport["failure"]): void;
}

export class Batches {
  /** Batches that are open or submitted, and have not ended. */
  pending = 0;
  readonly #owner: BatchOwner;
  readonly #open = new Map<Queue, { readonly batch: Batch; readonly tasks: number[] }>();
  readonly #latest = new Map<Queue, Promise<void>>();

  constructor(owner: BatchOwner) {
    this.#owner = owner;
  }

  add(task: number, work: QueuedWork): void {
    let open = this.#open.get(work.queue);
    if (open === undefined) {
      const { context, report } = this.#owner;
      const batch = work.queue.openBatch({ signal: context.signal, profile: report.profiling });
      this.#open.set(work.queue, (open = { batch, tasks: [] }));
      this.pending++;
    }
    open.batch.add(work);
    open.tasks.push(task);
  }

  submit(): void {
    for (const [queue, { batch, tasks }] of this.#open) {
      this.#open.delete(queue);
      this.#latest.set(queue, this.#see(queue, batch, tasks, this.#latest.get(queue)));
    }
  }

  /** Ends batches in order: a capture may rely on one in an earlier batch, which may yet fail. */
  async #see(
    queue: Queue,
    batch: Batch,
    tasks: readonly number[],
    earlier: Promise<void> | undefined,
  ): Promise<void> {
    const reportEnd = this.#owner.report.batchSubmit(queue, tasks);
    const outcome = await batch.submit();
    if (earlier !== undefined) await earlier;
    this.pending--;
    reportEnd(outcome);
    this.#owner.batchEnded(queue, tasks, outcome.failure);
  }
}
