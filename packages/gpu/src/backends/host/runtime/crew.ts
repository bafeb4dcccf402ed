// The worker threads of a heap. They and the calling thread take a job's pieces from one counter, so
// nothing waits for a thread that is asleep, still starting, or missing.
import { FlowError } from "@flow/core";
import type { Paced } from "../../../pacing.js";
import { startThread } from "./threads.js";
import { BOARD, type Entry } from "./worker.js";

/** A thread is dear to start, so each must be earned by this much work that it could have shared. */
const MS_TO_EARN_A_THREAD = 4;
const SPINS = 20_000;

type Fields = "pieces" | "stages" | "frame" | "scratch" | "scratchBytes";

/** The numbers of one job. `scratch` has room for the calling thread, and then for each of `seats`. */
export type Posting = Record<Fields | "seats" | "moduleId" | "module" | "moduleBytes", number>;

export class Crew {
  readonly #memory: WebAssembly.Memory;
  readonly #board: Int32Array;
  /** It serves one job at a time. Another device's job meanwhile runs on the calling thread. */
  isTaken = false;
  #earnedMs = 0;

  constructor(memory: WebAssembly.Memory) {
    // A page that is not isolated has no global of this name.
    const Shared = memory.buffer.constructor as SharedArrayBufferConstructor;
    this.#memory = memory;
    this.#board = new Int32Array(new Shared(4 * BOARD.length));
  }

  /** Only while it is not taken. If it is stopped, it still waits for the calls under way. */
  *share(run: Entry, posting: Posting): Paced {
    const [board, { frame, pieces, stages, scratch, seats }] = [this.#board, posting];
    this.#open(posting);
    let isDone = false;
    try {
      for (let piece; (piece = Atomics.add(board, BOARD.nextPiece, 1)) < pieces;) {
        for (let stage = 0; stage < stages; stage++) {
          const start = Atomics.load(board, BOARD.workers) < seats && performance.now();
          run(frame, piece, stage, scratch);
          if (start) this.#earn(performance.now() - start);
          yield;
        }
      }
      while (!this.#isIdle()) yield;
      isDone = true;
    } finally {
      if (!isDone) Atomics.store(board, BOARD.isCancelled, 1);
      Atomics.add(board, BOARD.serial, 1);
      while (!this.#isIdle());
      this.isTaken = false;
    }
    if (board[BOARD.hasFailed]) throw new FlowError("DEVICE_LOST", "A thread of the host failed.");
  }

  dismiss(): void {
    Atomics.store(this.#board, BOARD.isDismissed, 1);
    Atomics.add(this.#board, BOARD.serial, 2);
    Atomics.notify(this.#board, BOARD.serial);
  }

  /** A new worker joins the job that is open when it has started. */
  #earn(ms: number): void {
    if ((this.#earnedMs += ms) < MS_TO_EARN_A_THREAD) return;
    // No other is earned meanwhile, lest many start in one turn of the event loop.
    this.#earnedMs = -Infinity;
    Atomics.add(this.#board, BOARD.workers, 1);
    void startThread({ memory: this.#memory, board: this.#board }).then(() => (this.#earnedMs = 0));
  }

  #open(posting: Posting): void {
    const board = this.#board;
    this.isTaken = true;
    for (const name in posting)
      board[BOARD[name as keyof Posting]] = posting[name as keyof Posting];
    board[BOARD.pages] = this.#memory.buffer.byteLength / 2 ** 16;
    board[BOARD.nextPiece] = board[BOARD.seatsTaken] = 0;
    board[BOARD.isCancelled] = board[BOARD.hasFailed] = 0;
    Atomics.add(board, BOARD.serial, 1);
    Atomics.notify(board, BOARD.serial, posting.seats);
  }

  /** Waits for a millisecond at most. */
  #isIdle(): boolean {
    let busy = 0;
    for (let spin = 0; spin < SPINS; spin++) {
      if ((busy = Atomics.load(this.#board, BOARD.busy)) === 0) return true;
    }
    // The worker may be waiting for this very core. A page's own thread must not sleep.
    if (!("document" in globalThis)) Atomics.wait(this.#board, BOARD.busy, busy, 1);
    return false;
  }
}
