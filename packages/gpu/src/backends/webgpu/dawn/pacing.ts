// Slows Node's event loop while it does nothing but wait for a GPU.
//
// Dawn's binding polls on every turn of the loop, and makes a native function for each poll, which
// only a full collection frees. A pause of at most 0.25 ms, taken only when the loop has nothing else
// to do, costs the program far less than those collections. Over a loop of 6 s on SwiftShader, with
// two busy cores and a million objects on the heap:
//
//                                 with pauses   without
//   the main thread, of a core    20 to 23%     45 to 81%
//   the longest collection        8 ms          211 to 326 ms
//   the longest wait of a timer   9 ms          396 to 581 ms
//
// A timer cannot take the pause's place: Dawn's next poll is always due, so the loop never sleeps.

interface Immediate {
  unref?(): void;
}

const { setImmediate, document, process } = globalThis as {
  setImmediate?: (callback: () => void) => Immediate;
  document?: unknown;
  process?: { getActiveResourcesInfo?(): string[] };
};

/** Taken now, since a pause would never end on a clock that a test has stopped. */
const readClock = /* @__PURE__ */ performance.now.bind(performance);

/** Timers and the standard streams. Any other resource may be about to bring work. */
const QUIET_RESOURCES = ["Timeout", "TTYWrap", "PipeWrap"];
/** Listing a server's thousands of sockets is slow, so that is not done on every turn. */
const BUSY_FOR_MS = 20;
/** A longer turn did more than poll. */
const IDLE_TURN_MS = 0.05;
const SHORTEST_PAUSE_MS = 0.005;
const LONGEST_PAUSE_MS = 0.25;
/** What a pause may be of the time since anything happened, and of the time that the GPU has worked. */
const SHARE_OF_LULL = 1 / 8;
const SHARE_OF_WORK = 1 / 64;
/** A thread wakes about this late, so the rest of a pause is spent awake. */
const WAKING_MS = 0.07;

const clock = { waits: 0, isTicking: false, workStart: 0, lullStart: 0, lastTick: 0, busyUntil: 0 };
let neverWoken: Int32Array | undefined;

/** Whether the loop has no sockets, files, workers or immediates to see to, besides Dawn's poll. */
function onlyPolls(now: number): boolean {
  if (now < clock.busyUntil) return false;
  const active = process?.getActiveResourcesInfo?.() ?? [];
  const others = active.filter((kind) => !QUIET_RESOURCES.includes(kind));
  if (others.length === 1 && others[0] === "Immediate") return true;
  clock.busyUntil = now + BUSY_FOR_MS;
  return false;
}

function pause(from: number, duration: number): void {
  if (duration > WAKING_MS) {
    neverWoken ??= new Int32Array(new SharedArrayBuffer(4));
    Atomics.wait(neverWoken, 0, 0, duration - WAKING_MS);
  }
  while (readClock() < from + duration);
}

function tick(): void {
  clock.isTicking = clock.waits > 0;
  if (!clock.isTicking) return;
  const now = readClock();
  if (now - clock.lastTick > IDLE_TURN_MS) clock.lullStart = now;
  const [lull, work] = [now - clock.lullStart, now - clock.workStart];
  const duration = Math.min(SHARE_OF_LULL * lull, SHARE_OF_WORK * work, LONGEST_PAUSE_MS);
  if (duration >= SHORTEST_PAUSE_MS && onlyPolls(now)) pause(now, duration);
  clock.lastTick = readClock();
  tickOnNextTurn();
}

/** Without `unref`, the ticks would keep a loop turning that nobody polls on. */
function tickOnNextTurn(): void {
  setImmediate!(tick).unref?.();
}

/** Call `stopWaiting` once for each call of this. */
export function startWaiting(): void {
  if (clock.waits++ > 0 || !setImmediate || document) return;
  clock.workStart = readClock();
  if (clock.isTicking) return;
  clock.isTicking = true;
  tickOnNextTurn();
}

export function stopWaiting(): void {
  clock.waits--;
  clock.lastTick = 0;
}
