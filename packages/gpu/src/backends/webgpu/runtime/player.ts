// Replays a linked program. A command buffer runs only once, so every run records anew, and sends
// long programs in pieces: the GPU works on one while the host records the next.
import { type Block, isLoop, type Loop } from "../../../compiler/statement.js";
import type { Storage } from "../../../tensor/storage.js";
import type { RunOptions } from "../../backend.js";
import type { Duration } from "../../estimate.js";
import type { Dispatch, Recorder } from "./recorder.js";

/** A copy cannot read a guard by itself, so the host looks first. */
export interface Copy {
  readonly from: GPUBuffer;
  readonly to: GPUBuffer;
  readonly bytes: number;
}

export type Command = (Dispatch | Copy) & Duration;

const FIRST_PIECE = 64;
const LARGEST_PIECE = 512;
/** Recorded commands take memory until the event loop turns. */
const PIECES_BETWEEN_WAITS = 16;

/** Two chunks are in flight when an abort comes, and both must end within 100 ms. */
const CHUNK_MS = 8;
const MOST_HIDDEN_MS = 32;
/** Passes after the flag has turned do nothing, but still cost their dispatches. */
const MOST_DISPATCHES_ON_SPECULATION = 128;
const MOST_DISPATCHES_IN_CHUNK = 1024;
const FIRST_CHUNK = 8;

function sumOver(block: Block<Command>, measure: (command: Command) => number): number {
  return block.reduce((sum, item) => {
    if (!isLoop(item)) return sum + measure(item);
    const passes = item.proceed ? Math.min(item.max, 2 * FIRST_CHUNK) : item.max;
    return sum + passes * sumOver(item.body, measure);
  }, 0);
}

/** Whether some loop in `block` is long enough to look at its flag before it ends. */
function looksAtFlags(block: Block<Command>): boolean {
  return block.filter(isLoop).some((loop) => {
    const dispatches = sumOver([loop], () => 1);
    const isLong = loop.max > FIRST_CHUNK || dispatches > MOST_DISPATCHES_ON_SPECULATION;
    return (loop.proceed && isLong) || looksAtFlags(loop.body);
  });
}

/** The size that the clock last gave a loop's chunks, so that a replay need not grow them again. */
const settledChunks = new WeakMap<Loop<Command>, number>();

function firstChunkOf(loop: Loop<Command>): number {
  const { body, proceed } = loop;
  const affordable =
    settledChunks.get(loop) ??
    Math.ceil(CHUNK_MS / sumOver(body, ({ estimatedMs }) => estimatedMs));
  return proceed ? Math.min(affordable, FIRST_CHUNK) : affordable;
}

function largestChunkOf({ body, proceed }: Loop<Command>): number {
  const most = proceed ? MOST_DISPATCHES_ON_SPECULATION : MOST_DISPATCHES_IN_CHUNK;
  const dispatches = sumOver(body, () => 1);
  // The clock does not see work under a `when` that is off, yet it may come on at any pass.
  const hiddenMs = sumOver(body, ({ guard, estimatedMs }) =>
    guard && guard !== proceed?.storage ? estimatedMs : 0,
  );
  return Math.ceil(Math.min(most / Math.max(1, dispatches), MOST_HIDDEN_MS / hiddenMs));
}

export class Player {
  #piece = FIRST_PIECE;
  #inPiece = 0;
  #piecesSinceWait = 0;
  #earlierPieces: Promise<void> | undefined;

  /** @param look sends what is recorded, and then reads whether a guard is set */
  constructor(
    readonly recorder: Recorder,
    readonly look: (guard: Storage) => Promise<boolean>,
    readonly options: RunOptions,
  ) {}

  /** If the signal stops a loop, gives its index in `block`. */
  async play(block: Block<Command>): Promise<number | undefined> {
    for (let index = 0; index < block.length; index++) {
      const item = block[index];
      if (isLoop(item)) {
        if (!(await this.#repeat(item))) return index;
      } else if ("pipeline" in item) {
        if (this.#inPiece++ === this.#piece) await this.#sendPiece();
        this.recorder.dispatch(item, this.options.position);
      } else if (!item.guard || (await this.look(item.guard))) {
        this.recorder.copy(item.from, item.to, item.bytes);
      }
    }
    return undefined;
  }

  async #sendPiece(): Promise<void> {
    this.recorder.flush();
    this.#inPiece = 1;
    this.#piece = Math.min(LARGEST_PIECE, Math.ceil(this.#piece * 1.25));
    if (++this.#piecesSinceWait < PIECES_BETWEEN_WAITS) return;
    this.#piecesSinceWait = 0;
    const earlier = this.#earlierPieces;
    this.#earlierPieces = unwatched(this.recorder.drained());
    await earlier;
  }

  /**
   * Sends chunks of passes, and looks at the flag as one chunk left it while the next one runs.
   * False if the signal stopped it.
   */
  async #repeat(loop: Loop<Command>): Promise<boolean> {
    const { body, max, proceed } = loop;
    const largest = largestChunkOf(loop);
    // Speculating around a loop that speculates itself would multiply the waste at each level.
    const looksInside = !!proceed && looksAtFlags(body);
    let chunk = looksInside ? 1 : Math.min(largest, firstChunkOf(loop));
    let goesOn: Promise<boolean> | undefined;
    let lastAnswer = performance.now();
    // Each chunk is sent as it ends, so there is no call to cut it up as well.
    this.#piece = Math.max(this.#piece, 2 * MOST_DISPATCHES_ON_SPECULATION);
    for (let passes = 0; ;) {
      // What the body overwrites was not uploaded, so it holds nothing until one pass is made.
      if (passes > 0 && this.options.signal?.aborted) return false;
      for (const end = Math.min(max, passes + chunk); passes < end; passes++) {
        if ((await this.play(body)) !== undefined) return false;
      }
      if (passes === max) return true;
      const previous = goesOn;
      goesOn = unwatched(
        proceed ? this.look(proceed.storage) : this.recorder.drained().then(() => true),
      );
      const earlier = looksInside ? goesOn : previous;
      this.#inPiece = this.#piecesSinceWait = 0;
      if (!earlier) continue;
      if (!(await earlier)) return true;
      if (looksInside) continue;
      const elapsed = performance.now() - lastAnswer;
      lastAnswer += elapsed;
      if (elapsed < CHUNK_MS / 2) chunk = Math.min(largest, 2 * chunk);
      else if (elapsed > 2 * CHUNK_MS) chunk = Math.ceil(chunk / 2);
      settledChunks.set(loop, chunk);
    }
  }
}

/** For a promise that may never be awaited. The submission reports the same failure at its end. */
function unwatched<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => {});
  return promise;
}
