// One subscription to a pipeline. Item n rides line n mod `lines`: results leave in order, so that
// is the line which comes free next.

import type { Subscriber } from "rxjs";
import { forManyListeners, onAbort } from "../abort.js";
import { invalid, isThenable } from "../arguments.js";
import { currentScope } from "../async-scope.js";
import type { Failure } from "../errors.js";
import { ReadyQueue } from "../scheduler/ready-queue.js";
import {
  type Accessor,
  ITEMS_WATCHED,
  setAccessor,
  type Sharer,
  SharingWatch,
} from "../sharing.js";
import { afterTurn, turnIsDue } from "../turns.js";
import { ReturnedWork } from "../unrun.js";
import type { PipeContext, Stage } from "./pipe.js";
import { openSource, type Source, type SourceIterator } from "../source.js";

interface Line extends Accessor {
  readonly context: PipeContext;
  item: number;
  sharer: Sharer;
  value: unknown;
  /** The stage that the item enters next. After the last comes the exit. */
  stage: number;
  /** Whether it waits there for the item before it. */
  waiting: boolean;
}

function sharingMessage(label: string): string {
  return (
    `Items in flight in a pipeline share ${label} and write it, so one may get another's values. ` +
    `Give each line its own tensors and captures, and pick them by the stage's context.line. ` +
    `Or write, run and read within one serial stage.`
  );
}

export class Conveyor {
  readonly #scope = currentScope();
  readonly #returnedWork = new ReturnedWork();
  readonly #watch = new SharingWatch(sharingMessage);
  readonly #iterator: SourceIterator;
  readonly #lineCount: number;
  readonly #stages: readonly Stage[];
  readonly #subscriber: Subscriber<unknown>;
  readonly #stopListening: (() => void) | undefined;
  readonly #controller = new AbortController();
  readonly #signal = forManyListeners(this.#controller.signal);
  readonly #lines: Line[] = [];
  readonly #movable = new ReadyQueue();
  /** The item that is next at each serial stage, and at the exit. */
  readonly #nextItems: number[];
  #pulled = 0;
  #source: "idle" | "pulling" | "done" = "idle";
  #promises = 0;
  #failure: Failure | undefined = undefined;
  #awake = false;
  #ended = false;

  constructor(
    source: Source<unknown>,
    lines: number,
    stages: readonly Stage[],
    subscriber: Subscriber<unknown>,
    signal: AbortSignal | undefined,
  ) {
    this.#iterator = openSource(source);
    this.#lineCount = lines;
    this.#stages = stages;
    this.#subscriber = subscriber;
    this.#nextItems = new Array<number>(stages.length + 1).fill(0);
    this.#stopListening = signal && onAbort(signal, () => this.#stop(signal.reason));
    if (signal?.aborted) this.#stop(signal.reason);
    this.#wake();
  }

  /** The subscriber has left. */
  cancel(): void {
    this.#stop(undefined);
  }

  #stop(error: unknown): void {
    if (this.#failure !== undefined || this.#ended) return;
    this.#failure = { error };
    this.#wake();
    this.#scope.runInAsyncScope(() => this.#controller.abort(error));
  }

  #wake(): void {
    if (this.#awake || this.#ended) return;
    this.#awake = true;
    void Promise.resolve().then(this.#resume);
  }

  /** An abort, or the event loop's turn, comes in anybody's context. */
  readonly #resume = (): void => this.#scope.runInAsyncScope(this.#loop);

  readonly #loop = (): void => {
    while (this.#failure === undefined) {
      if (turnIsDue()) return afterTurn(this.#resume);
      try {
        if (this.#movable.size > 0) this.#move(this.#lines[this.#movable.shift()]);
        else if (this.#source === "idle" && this.#inFlight < this.#lineCount) this.#pull();
        else break;
      } catch (error) {
        this.#stop(error);
      }
    }
    this.#awake = false;
    const drained = this.#source === "done" && this.#inFlight === 0;
    if (this.#failure === undefined ? drained : this.#promises === 0) void this.#end();
  };

  get #inFlight(): number {
    return this.#pulled - this.#nextItems[this.#stages.length];
  }

  #pull(): void {
    // A source that throws is done, and must not be closed.
    this.#source = "done";
    const next = this.#iterator.next();
    if (!isThenable(next)) return this.#board(next);
    this.#source = "pulling";
    Promise.resolve(next as PromiseLike<IteratorResult<unknown>>)
      .then((result) => {
        this.#board(result);
        this.#wake();
      })
      .catch((error: unknown) => {
        this.#source = "done";
        this.#stop(error);
      });
  }

  #board(next: IteratorResult<unknown>): void {
    if (typeof next !== "object" || next === null) {
      const expected = "an object with value and done";
      throw invalid("pipeline", "what the source's next() gives", expected, next);
    }
    this.#source = next.done ? "done" : "idle";
    if (next.done) return;
    const item = this.#pulled++;
    const index = item % this.#lineCount;
    const line = (this.#lines[index] ??= this.#makeLine(index));
    line.item = item;
    if (item < ITEMS_WATCHED) line.sharer = { inFlight: true };
    line.value = next.value;
    line.stage = 0;
    this.#movable.push(index);
  }

  #makeLine(index: number): Line {
    const line: Line = {
      context: { line: index, signal: this.#signal },
      item: 0,
      value: undefined,
      stage: 0,
      waiting: false,
      watch: this.#watch,
      sharer: { inFlight: false },
      locks: () => this.#locksAt(line.stage),
    };
    return line;
  }

  /** A serial stage keeps other items out. One pipe may stand at several places, so its place is the lock. */
  #locksAt(stage: number): unknown[] {
    return this.#stages[stage].serial ? [stage] : [];
  }

  #move(line: Line): void {
    const stage = this.#stages.at(line.stage);
    if (stage?.serial !== false && this.#nextItems[line.stage] !== line.item) {
      line.waiting = true;
    } else if (stage === undefined) {
      const { value } = line;
      line.value = undefined;
      line.sharer.inFlight = false;
      this.#admitNext(line.stage);
      this.#subscriber.next(value);
    } else {
      const value = this.#call(stage, line);
      if (isThenable(value)) this.#await(line, value);
      else this.#leaveStage(line, value);
    }
  }

  #call({ work }: Stage, line: Line): unknown {
    if (line.item >= ITEMS_WATCHED) return work(line.value, line.context);
    setAccessor(line);
    try {
      return work(line.value, line.context);
    } finally {
      setAccessor(undefined);
    }
  }

  #await(line: Line, promise: PromiseLike<unknown>): void {
    const settled = (): void => {
      this.#promises--;
      this.#wake();
    };
    Promise.resolve(promise).then(
      (value) => {
        settled();
        this.#leaveStage(line, value);
      },
      (error: unknown) => {
        settled();
        this.#stop(error);
      },
    );
    this.#promises++;
  }

  #leaveStage(line: Line, value: unknown): void {
    if (this.#stages[line.stage].serial) this.#admitNext(line.stage);
    if (line.item < ITEMS_WATCHED && value !== line.value && this.#returnedWork.isUnused(value)) {
      this.#returnedWork.add(`Stage ${line.stage + 1} of a pipeline`, value);
    }
    line.value = value;
    line.stage++;
    this.#movable.push(line.context.line);
  }

  #admitNext(stage: number): void {
    const next = this.#lines.at(++this.#nextItems[stage] % this.#lineCount);
    if (!next?.waiting || next.stage !== stage) return;
    next.waiting = false;
    this.#movable.push(next.context.line);
  }

  async #end(): Promise<void> {
    this.#ended = true;
    this.#stopListening?.();
    if (this.#failure === undefined) {
      this.#returnedWork.warnOfUnused();
      return this.#subscriber.complete();
    }
    // A source that is stuck in `next` may never answer, so then the pipeline does not wait for it.
    if (this.#source === "pulling") void this.#closeSource();
    else if (this.#source === "idle") await this.#closeSource();
    if (!this.#subscriber.closed) this.#subscriber.error(this.#failure.error);
  }

  async #closeSource(): Promise<void> {
    try {
      await this.#iterator.return?.();
    } catch {
      // As in a for-of loop, the error that ended the iteration wins over one from closing.
    }
  }
}
