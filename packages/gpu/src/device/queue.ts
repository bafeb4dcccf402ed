// A device's queue. Jobs are issued one at a time, in the order in which they joined, each once it
// has its turn on every storage that it uses. Neighbours from one batch share a submission; jobs
// from different batches never do, so they cannot get each other's errors.
import { FlowError } from "@flow/core";
import type { Batch, Queue, QueuedWork } from "@flow/core/internal";
import type { Backend, Program, SubmissionReport } from "../backends/backend.js";
import { type Plan, unfinishedAt } from "../compiler/plan.js";
import { allInOrder } from "../promises.js";
import { type Outcome, spoiled, type Storage } from "../tensor/storage.js";
import { Turn } from "../tensor/turns.js";
import { BatchState } from "./batch.js";
import { blame } from "./blame.js";

export interface CompiledWork extends QueuedWork {
  readonly plan: Plan;
  readonly program: Program;
  /** Throws if the work can no longer run. Otherwise keeps the program until `release`. */
  retain(): void;
  release(): void;
}

interface Job {
  readonly work: CompiledWork;
  readonly batch: BatchState;
  readonly position: number;
  readonly turn: Turn;
  next?: Job;
}

/** A job in a submission, and the values that it used before they were known to be sound. */
interface Issued {
  readonly job: Job;
  readonly outcome: Outcome;
  readonly assumed: readonly { storage: Storage; outcome: Outcome }[];
}

interface Submission {
  readonly batch: BatchState;
  /** Every job that may have commands in it, and those of them that got to their end. */
  readonly entered: Job[];
  readonly issued: Issued[];
  readonly settled: Promise<void>;
  readonly resolve: () => void;
}

/** A driver holds memory for each submission until the event loop turns. */
const MOST_UNSETTLED = 128;

export class DeviceQueue implements Queue {
  readonly #backend: Backend;
  #head: Job | undefined;
  #tail: Job | undefined;
  #draining: Promise<void> | undefined;
  #open: Submission | undefined;
  #lastSettled: Promise<void> = Promise.resolve();
  #unsettled = 0;
  #closing: Promise<void> | undefined;

  constructor(backend: Backend) {
    this.#backend = backend;
  }

  get name(): string {
    return this.#backend.info.name;
  }

  requireOpen(caller: string): void {
    if (!this.#closing) return;
    throw new FlowError(
      "DEVICE_CLOSED",
      `${caller}: the device "${this.name}" is closed. Open another, and capture on that one.`,
    );
  }

  openBatch({ signal, profile = false }: { signal?: AbortSignal; profile?: boolean }): Batch {
    const batch = new BatchState(signal, profile);
    return {
      add: (work) => this.#join(batch, work as CompiledWork),
      submit: () => {
        void this.#drain();
        return batch.report();
      },
    };
  }

  close(): Promise<void> {
    return (this.#closing ??= this.#drain()
      .then(() => this.#lastSettled)
      .then(() => this.#backend.close()));
  }

  #join(batch: BatchState, work: CompiledWork): void {
    const position = batch.join();
    try {
      this.requireOpen("run");
      for (const { storage } of work.plan.uses) storage.requireAlive("run");
      work.retain();
    } catch (error) {
      batch.fail(error, [position]);
      return batch.settleOne();
    }
    const claims = work.plan.uses.map(({ storage, writes }) => ({ line: storage.line, writes }));
    const job: Job = { work, batch, position, turn: new Turn(claims) };
    if (this.#tail) this.#tail.next = job;
    else this.#head = job;
    this.#tail = job;
  }

  #drain(): Promise<void> {
    if (this.#head) this.#draining ??= this.#issueAll();
    return this.#draining ?? Promise.resolve();
  }

  async #issueAll(): Promise<void> {
    for (let job = this.#head; job; job = this.#head = job.next) {
      // Whoever we wait for may be waiting for what is in the open submission.
      if (this.#open?.batch !== job.batch || !job.turn.ready) this.#submit();
      if (this.#unsettled >= MOST_UNSETTLED) await this.#lastSettled;
      if (!job.turn.ready) await job.turn.wait();
      await this.#issue(job);
      job.turn.end();
    }
    this.#tail = this.#draining = undefined;
    this.#submit();
  }

  async #issue(job: Job): Promise<void> {
    const { work, batch, position } = job;
    try {
      if (batch.admits(position)) return await this.#run(job);
    } catch (thrown) {
      const { error } = (batch.fault ??= { error: blame([work.plan], thrown) });
      batch.fail(error, [position]);
      for (const { storage, writes } of work.plan.uses) if (writes) storage.spoil(error);
    }
    this.#finish(job);
  }

  async #run(job: Job): Promise<void> {
    const { batch, position } = job;
    const { plan, program } = job.work;
    await program.ready;
    const { inputs } = plan;
    const distant = inputs.filter((storage) => !this.#backend.reaches(storage));
    if (distant.length > 0) {
      this.#submit();
      await allInOrder(distant.map((storage) => batch.fetch(storage, position)));
    }
    // Compiling and fetching take time, in which the batch may have been aborted.
    if (!batch.admits(position)) return this.#finish(job);
    for (const storage of inputs) storage.requireUnspoiled();
    const assumed = inputs
      .filter(({ outcome }) => outcome?.pending)
      .map((storage) => ({ storage, outcome: storage.outcome! }));

    const submission = (this.#open ??= this.#begin(batch));
    submission.entered.push(job);
    const stoppedAt = await program.run({ signal: batch.signal, position });
    const outcome: Outcome = { pending: submission.settled };
    for (const { storage, writes } of plan.uses) if (writes) this.#backend.wrote(storage, outcome);
    if (stoppedAt !== undefined) {
      batch.fail(batch.signal!.reason, [position]);
      for (const storage of unfinishedAt(plan, stoppedAt)) storage.spoil(batch.signal!.reason);
    }
    submission.issued.push({ job, outcome, assumed });
  }

  #begin(batch: BatchState): Submission {
    this.#backend.openSubmission(batch.profile);
    let resolve!: () => void;
    const settled = new Promise<void>((settle) => (resolve = settle));
    return { batch, entered: [], issued: [], settled, resolve };
  }

  /** Submissions settle in order, so each knows how those whose results it used have ended. */
  #submit(): void {
    const submission = this.#open;
    if (!submission) return;
    this.#open = undefined;
    this.#unsettled++;
    void Promise.all([this.#backend.closeSubmission(), this.#lastSettled]).then(([report]) =>
      this.#settle(submission, report),
    );
    this.#lastSettled = submission.settled;
  }

  #settle({ batch, entered, issued, resolve }: Submission, report: SubmissionReport): void {
    batch.record(report);
    const plans = entered.map(({ work }) => work.plan);
    const failure = report.failure && { error: blame(plans, report.failure.error) };
    if (failure && issued.length > 0) {
      batch.fail(
        failure.error,
        entered.map(({ position }) => position),
      );
    }
    for (const { job, outcome, assumed } of issued) {
      const unsound = assumed.find((input) => input.outcome.failure);
      outcome.pending = undefined;
      outcome.failure = failure;
      if (unsound && !failure) {
        const error = spoiled(unsound.storage.label, unsound.outcome.failure!.error);
        outcome.failure = { error: blame([job.work.plan], error) };
        batch.fail(outcome.failure.error, [job.position]);
      }
      batch.fault ??= outcome.failure;
      this.#finish(job);
    }
    this.#unsettled--;
    resolve();
  }

  #finish({ work, batch }: Job): void {
    work.release();
    batch.settleOne();
  }
}
