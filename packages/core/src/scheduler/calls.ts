// What a run's functions wait for: a slot, a promise, or their turn in the scheduler's loop.

import { turnIsDue } from "../turns.js";
import type { Cancellation } from "./cancellation.js";
import type { RunState } from "./run-state.js";
import type { Scheduler } from "./scheduler.js";

export class Calls {
  readonly #run: RunState;
  readonly #scheduler: Scheduler;
  #promises = 0;
  #queuedForSlots = 0;
  /** Those from `#nextDue` on are still to be taken. */
  #due: (() => void)[] = [];
  #nextDue = 0;

  constructor(run: RunState) {
    this.#run = run;
    this.#scheduler = run.scheduler;
  }

  /** Whether something is under way that will wake the run. */
  get busy(): boolean {
    return this.#promises > this.#run.returnedRuns.size || this.awaitSlots || this.anyDue;
  }

  get awaitSlots(): boolean {
    return this.#queuedForSlots > 0 && !this.#run.stopped;
  }

  get anyDue(): boolean {
    return this.#due.length > 0;
  }

  get slotIsFree(): boolean {
    return !(this.#scheduler.limited && this.#scheduler.slotsAreContested);
  }

  /** `start` is never called if the run stops first. */
  queueForSlot(task: number, start: () => void): void {
    const { priority } = this.#run.topology.graph.rulesOf(task);
    this.#queuedForSlots++;
    this.#scheduler.queueForSlot(this.#run, priority, () => {
      this.#queuedForSlots--;
      if (!this.#run.stopped) start();
    });
  }

  /** Calls `step` once: when it has a slot, or when it is cancelled. */
  awaitSlot(task: number, cancellation: Cancellation, step: () => void): void {
    let isTaken = false;
    const take = (): void => {
      if (isTaken) return;
      isTaken = true;
      stopListening();
      step();
    };
    const stopListening = cancellation.listen(() => this.later(take));
    this.queueForSlot(task, take);
  }

  /** Leaves `step` to the scheduler's loop, from which alone users' tasks are called. */
  later(step: () => void): void {
    this.#due.push(step);
    this.#run.wake();
  }

  /** Takes the steps that are due by now, until the event loop is due a turn. */
  takeDueSteps(): void {
    const end = this.#due.length;
    do this.#due[this.#nextDue++]();
    while (this.#nextDue < end && !turnIsDue());
    if (2 * this.#nextDue < this.#due.length) return;
    this.#due = this.#due.slice(this.#nextDue);
    this.#nextDue = 0;
  }

  /**
   * Waits for what a function of `task` has just returned, which keeps its slot meanwhile.
   * The returned function abandons the wait.
   */
  awaitResult(
    task: number,
    promise: PromiseLike<unknown>,
    onValue: (value: unknown) => void,
    onError: (error: unknown) => void,
  ): () => void {
    const native = Promise.resolve(promise);
    const stopWaiting = this.#run.noteReturned(task, promise);
    const needsSlot = this.#scheduler.limited && stopWaiting === undefined;
    const freeSlot = needsSlot ? this.#scheduler.holdSlot() : undefined;
    let isOver = false;
    const end = (): boolean => {
      if (isOver) return false;
      this.#promises--;
      stopWaiting?.();
      freeSlot?.();
      this.#run.wake();
      return (isOver = true);
    };
    this.#promises++;
    native.then(
      (value) => end() && onValue(value),
      (error: unknown) => end() && onError(error),
    );
    return end;
  }

  /** Keeps the run from ending, with no slot, until the returned function is called. */
  hold(): () => void {
    this.#promises++;
    return () => {
      this.#promises--;
      this.#run.wake();
    };
  }
}
