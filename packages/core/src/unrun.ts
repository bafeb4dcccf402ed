// Warns of a function that returns work, such as an operation, as if that ran it.

import { Observable } from "./rxjs.js";
import { onNextTurn } from "./turns.js";
import { warnOnce } from "./warn.js";

const HOW_TO_RUN = {
  "an operation": "Return device.run(operations), or make a task of device.capture(operations).",
  "a capture": "Return capture.run(), or give flow.task the capture in place of a function.",
  "a perRun": "Give it to flow.task in place of a function.",
  "a pipeline": "Return pipeline(…).forEach(…), which runs it and waits for its end.",
  "a flow": "Return executor.run(flow), or add it with flow.module.",
};

type Kind = keyof typeof HOW_TO_RUN;

class Mark {
  usedAt = 0;

  constructor(readonly kind: Kind) {}
}

const marked = Symbol("work");
type Marked = { [marked]?: Mark };

/** Counts uses, so that one from before a run, such as a warm-up, does not count for it. */
let uses = 0;

/** `work` does nothing until something runs it. */
export function markAsWork<Work extends object>(work: Work, kind: Kind): Work {
  (work as Marked)[marked] = new Mark(kind);
  return work;
}

/** `work` is being run, or built into other work. */
export function noteUse(work: object): void {
  const mark = (work as Marked)[marked];
  if (mark !== undefined) mark.usedAt = ++uses;
}

/** Most values are data, so only the start of a list is searched. */
const MOST_ITEMS = 4;
const MOST_DEPTH = 4;
const MOST_SUSPECTS = 64;

function markIn(value: unknown, depth: number): Mark | undefined {
  if (typeof value !== "object" || value === null || depth > MOST_DEPTH) return undefined;
  let mark = (value as Marked)[marked];
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length && i < MOST_ITEMS; i++) mark ??= markIn(value[i], depth + 1);
  } else if (value instanceof Observable) {
    // An operator's result keeps the pipeline as its source.
    mark ??= markIn((value as { source?: unknown }).source, depth + 1);
  }
  return mark instanceof Mark ? mark : undefined;
}

/** The work that the functions of one run, or of one pipeline, have returned. */
export class ReturnedWork {
  readonly #since = uses;
  #suspects: Map<string, { mark: Mark; isTaken?: () => boolean }> | undefined = undefined;

  /** Whether `value` is work that has not been used yet. */
  isUnused(value: unknown): boolean {
    try {
      return (markIn(value, 0)?.usedAt ?? Infinity) <= this.#since;
    } catch {
      // A proxy may throw at any look.
      return false;
    }
  }

  /** `value` must be unused. Whoever takes it from the run may keep it for later. */
  add(who: string, value: unknown, isTaken?: () => boolean): void {
    const suspects = (this.#suspects ??= new Map());
    if (suspects.size >= MOST_SUSPECTS || suspects.has(who)) return;
    suspects.set(who, { mark: markIn(value, 0)!, isTaken });
  }

  /** At the end. The caller has until the event loop turns to take what is meant for it. */
  warnOfUnused(): void {
    const suspects = this.#suspects;
    if (suspects === undefined) return;
    onNextTurn(() => {
      for (const [who, { mark, isTaken }] of suspects) {
        if (mark.usedAt > this.#since || isTaken?.()) continue;
        return warnOnce(
          "NEVER_RUN",
          `${who} returned ${mark.kind}, and nothing ran it. ${HOW_TO_RUN[mark.kind]} ` +
            `If it is meant for later, return it inside an object.`,
        );
      }
    });
  }
}
