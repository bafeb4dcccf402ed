// A run's captures on their way through their devices' queues.

import type { Batch, BatchReport, Queue, QueuedWork } from "../queue.js";
import type { Cancellation } from "./cancellation.js";
import type { Members, Reporter } from "./reporter.js";

export interface BatchOwner {
  readonly cancellation: Cancellation;
  readonly report: Reporter;
  batchEnded(queue: Queue, members: Members, failure: BatchReport["failure"]): void;
}

export class Batches {
  /** Batches that are open or submitted, and have not ended. */
  pending = 0;
  readonly #owner: BatchOwner;
  readonly #open = new Map<Queue, { readonly batch: Batch; readonly members: Members }>();
  readonly #latest = new Map<Queue, Promise<void>>();

  constructor(owner: BatchOwner) {
    this.#owner = owner;
  }

  add(task: number, call: number, work: QueuedWork): void {
    let open = this.#open.get(work.queue);
    if (open === undefined) {
      const { cancellation, report } = this.#owner;
      const batch = work.queue.openBatch({
        signal: cancellation.stopSignal,
        profile: report.profiling,
      });
      this.#open.set(work.queue, (open = { batch, members: { tasks: [], calls: [] } }));
      this.pending++;
    }
    open.batch.add(work);
    open.members.tasks.push(task);
    open.members.calls.push(call);
  }

  submit(): void {
    for (const [queue, { batch, members }] of this.#open) {
      this.#open.delete(queue);
      this.#latest.set(queue, this.#submitAndEnd(queue, batch, members, this.#latest.get(queue)));
    }
  }

  /** Ends batches in order: a capture may rely on one in an earlier batch, which may yet fail. */
  async #submitAndEnd(
    queue: Queue,
    batch: Batch,
    members: Members,
    earlier: Promise<void> | undefined,
  ): Promise<void> {
    const reportEnd = this.#owner.report.batchSubmit(queue, members);
    const outcome = await batch.submit();
    if (earlier !== undefined) await earlier;
    this.pending--;
    reportEnd(outcome);
    this.#owner.batchEnded(queue, members, outcome.failure);
  }
}
