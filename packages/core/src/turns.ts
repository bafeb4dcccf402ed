// Gives the event loop a turn every few milliseconds. All executors and pipelines share one slice
// of time, as they share one loop. A slice ends only when a real turn has come: awaiting a settled
// promise gives timers and I/O no chance.

const SLICE_MS = 4;
/** The clock costs more than an empty task, so quick steps are timed several at once. */
const MOST_STEPS_UNTIMED = 32;
const QUICK_MS = 0.02;
/** Slow steps may follow untimed, so it takes thousands of quick ones to earn the full stride. */
const STRIDE_GROWTH = 1 + 1 / 64;

const { setImmediate } = globalThis as { setImmediate?: (callback: () => void) => unknown };

const clock = { stepsLeft: 0, stride: 1, lastReading: 0, deadline: 0, inSlice: false };
const waiting: (() => void)[] = [];

/** Call this between steps of work. When it is true, stop, and go on in `afterTurn`. */
export function turnIsDue(): boolean {
  return --clock.stepsLeft <= 0 && readClock();
}

/** The same between steps that may each be long, however quick the work before them was. */
export function turnIsDueNow(): boolean {
  return readClock();
}

export function afterTurn(resume: () => void): void {
  waiting.push(resume);
}

function readClock(): boolean {
  const now = performance.now();
  if (!clock.inSlice) {
    clock.inSlice = true;
    clock.deadline = now + SLICE_MS;
    onNextTurn(endSlice);
  }
  const quick = now - clock.lastReading < QUICK_MS;
  const due = now >= clock.deadline;
  clock.lastReading = now;
  clock.stride = quick ? Math.min(STRIDE_GROWTH * clock.stride, MOST_STEPS_UNTIMED) : 1;
  clock.stepsLeft = due ? 0 : Math.floor(clock.stride);
  return due;
}

function endSlice(): void {
  clock.inSlice = false;
  clock.stepsLeft = 0;
  // Whoever gets no time in this slice is first in the next.
  while (waiting.length > 0 && !readClock()) waiting.shift()!();
}

/** Browsers slow nested timers down, and have no `setImmediate`. */
export function onNextTurn(callback: () => void): void {
  if (setImmediate !== undefined) {
    setImmediate(callback);
    return;
  }
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    port1.close();
    callback();
  };
  port2.postMessage(undefined);
}
