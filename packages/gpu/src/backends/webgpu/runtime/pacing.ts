// Slows Node's event loop while it does nothing but wait for a GPU.
//
// Dawn's binding polls on every turn of the loop, and makes a native function for each poll, which
// only a full collection frees. Left alone, that takes a whole core, and the collector then stops the
// process for a tenth of the time, so that the GPU runs dry and aborts come late.

interface Immediate {
  unref?(): void;
}

const { setImmediate, document } = globalThis as {
  setImmediate?: (callback: () => void) => Immediate;
  document?: unknown;
};

/** A longer turn did more than poll. */
const IDLE_TURN_MS = 0.05;
const LONGEST_PAUSE_MS = 0.25;
/** What a pause may be of the time since anything happened, and of the time that the GPU has worked. */
const SHARE_OF_LULL = 1 / 8;
const SHARE_OF_WORK = 1 / 64;
/** A thread wakes about this late, so the rest of a pause is spent awake. */
const WAKING_MS = 0.07;

const clock = { waits: 0, isTicking: false, workStart: 0, lullStart: 0, lastTick: 0 };
let neverWoken: Int32Array | undefined;

function pause(from: number, duration: number): void {
  if (duration > WAKING_MS) {
    neverWoken ??= new Int32Array(new SharedArrayBuffer(4));
    Atomics.wait(neverWoken, 0, 0, duration - WAKING_MS);
  }
  while (performance.now() < from + duration);
}

function tick(): void {
  clock.isTicking = clock.waits > 0;
  if (!clock.isTicking) return;
  const now = performance.now();
  if (now - clock.lastTick > IDLE_TURN_MS) clock.lullStart = now;
  const [lull, work] = [now - clock.lullStart, now - clock.workStart];
  pause(now, Math.min(SHARE_OF_LULL * lull, SHARE_OF_WORK * work, LONGEST_PAUSE_MS));
  clock.lastTick = performance.now();
  tickOnNextTurn();
}

/** Without `unref`, the ticks would keep a loop turning that nobody polls on. */
function tickOnNextTurn(): void {
  setImmediate!(tick).unref?.();
}

/** Call `stopWaiting` once for each call of this. */
export function startWaiting(): void {
  if (clock.waits++ > 0 || !setImmediate || document) return;
  clock.workStart = performance.now();
  if (clock.isTicking) return;
  clock.isTicking = true;
  tickOnNextTurn();
}

export function stopWaiting(): void {
  clock.waits--;
  clock.lastTick = 0;
}
