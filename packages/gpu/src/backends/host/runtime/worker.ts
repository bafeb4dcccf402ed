// What a worker thread runs. It is kept as text, so that no bundler has a file to find or a function to
// rewrite. It gets one message, with the heap's memory and the board, and all else through those.

/** The places of the board's i32s. Those that all threads change lie in cache lines of their own. */
export const BOARD = {
  /** Rises when a job opens, which makes it odd, and when it closes. */
  serial: 0,
  isDismissed: 1,
  isCancelled: 2,
  hasFailed: 3,
  workers: 4,
  seats: 5,
  pieces: 6,
  stages: 7,
  frame: 8,
  scratch: 9,
  scratchBytes: 10,
  moduleId: 11,
  module: 12,
  moduleBytes: 13,
  pages: 14,
  nextPiece: 32,
  /** How many workers are looking at the job, or working on it. */
  busy: 64,
  seatsTaken: 65,
  length: 96,
};

/** Steps often follow each other more closely than a sleeping thread wakes. */
const SPIN_MS = 0.2;
const IDLE_MS = 30_000;
const MOST_MODULES = 1024;

export type Entry = (frame: number, piece: number, stage: number, scratch: number) => void;

/** The worker has its own copy of this. */
export function instantiate(module: WebAssembly.Module, memory: WebAssembly.Memory): Entry {
  const math = Object.assign(Object.create(Math), { rem: (a: number, b: number) => a % b });
  return new WebAssembly.Instance(module, { math, heap: { memory } }).exports.run as Entry;
}

/** An expression for the function that takes the message, and returns when the thread may end. */
export function workerSource(): string {
  const at = (name: keyof typeof BOARD): string => `board, ${BOARD[name]}`;
  const read = (name: keyof typeof BOARD): string => `Atomics.load(${at(name)})`;
  return `({ memory, board }) => {
  const math = Object.assign(Object.create(Math), { rem: (a, b) => a % b });
  const entries = new Map();
  let pages = 0;

  function entryOf(id) {
    // Growing by nothing brings this thread's idea of the size up to date.
    if (pages < ${read("pages")}) pages = memory.grow(0);
    if (!entries.has(id)) {
      if (entries.size === ${MOST_MODULES}) entries.clear();
      const bytes = new Uint8Array(memory.buffer, ${read("module")} >>> 0, ${read("moduleBytes")});
      const module = new WebAssembly.Module(bytes.slice());
      entries.set(id, new WebAssembly.Instance(module, { math, heap: { memory } }).exports.run);
    }
    return entries.get(id);
  }

  function help(seat) {
    const run = entryOf(${read("moduleId")});
    const frame = ${read("frame")}, pieces = ${read("pieces")}, stages = ${read("stages")};
    const scratch = (${read("scratch")} + seat * ${read("scratchBytes")}) | 0;
    try {
      for (let piece; (piece = Atomics.add(${at("nextPiece")}, 1)) < pieces; ) {
        for (let stage = 0; stage < stages; stage++) {
          if (${read("isCancelled")}) return;
          run(frame, piece, stage, scratch);
        }
      }
    } catch {
      Atomics.store(${at("hasFailed")}, 1);
    }
  }

  function awaitChange(seen) {
    for (const end = performance.now() + ${SPIN_MS}; performance.now() < end; ) {
      for (let spin = 0; spin < 200; spin++) if (${read("serial")} !== seen) return true;
    }
    return Atomics.wait(${at("serial")}, seen, ${IDLE_MS}) !== "timed-out";
  }

  for (let seen = 0; !${read("isDismissed")} && awaitChange(seen); ) {
    seen = ${read("serial")};
    if ((seen & 1) === 0) continue;
    Atomics.add(${at("busy")}, 1);
    try {
      // Now that this thread counts as busy, a job that is still open cannot be replaced.
      if (${read("serial")} !== seen) continue;
      const seat = Atomics.add(${at("seatsTaken")}, 1) + 1;
      if (seat <= ${read("seats")}) help(seat);
    } finally {
      if (Atomics.sub(${at("busy")}, 1) === 1) Atomics.notify(${at("busy")});
    }
  }
  Atomics.sub(${at("workers")}, 1);
}`;
}
