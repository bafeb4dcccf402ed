import { FlowError } from "@flow/core";
import {
  type Access,
  disposeSymbol,
  markAsWork,
  noteAccesses,
  noteUse,
  type Queueable,
  queuedWork,
  requireSignal,
  warnOfExtras,
  type WorkOutline,
} from "@flow/core/internal";
import { requireOptions } from "../arguments.js";
import type { Program } from "../backends/backend.js";
import { accessesOf, outlineOf } from "../compiler/outline.js";
import type { Plan } from "../compiler/plan.js";
import type { Compiled } from "./compile.js";
import type { CompiledWork, DeviceQueue } from "./queue.js";

/** Operations bound to a device: compiled once, then replayed. It can be a flow's task. */
export interface Capture extends Queueable {
  /** Resolves once it has compiled. There is no need to wait for it before `run`. */
  readonly ready: Promise<void>;
  /** Takes its place in the order now, and resolves when the device has finished. */
  run(options?: { signal?: AbortSignal }): Promise<void>;
  /** Frees its scratch memory, after any runs under way. Its tensors stay. */
  dispose(): void;
  [Symbol.dispose](): void;
}

function refuseDisposed(): never {
  throw new FlowError("DISPOSED", "run: the capture has been disposed. Capture it again.");
}

export const NO_OUTLINE: WorkOutline = { operations: [], edges: [], scopes: [] };

export class Work implements CompiledWork {
  /** Set once a flow has it, as that may be drawn after the capture is disposed. */
  isInFlow = false;
  /** Dropped with the last holder, so that a disposed capture keeps no tensor alive. */
  #compiled: Compiled | undefined;
  #accesses: readonly Access[] | undefined;
  #lastOutline = NO_OUTLINE;
  #disposed = false;
  /** Its owner, and each job. */
  #holders: number;

  /** @param hasOwner without one, it is disposed of when its first job ends */
  constructor(
    readonly queue: DeviceQueue,
    compiled: Compiled,
    hasOwner = true,
  ) {
    this.#compiled = compiled;
    this.#holders = hasOwner ? 1 : 0;
  }

  get plan(): Plan {
    return (this.#compiled ?? refuseDisposed()).plan;
  }

  get program(): Program {
    return (this.#compiled ?? refuseDisposed()).program;
  }

  get accesses(): readonly Access[] {
    return (this.#accesses ??= accessesOf(this.plan, "certain"));
  }

  get possibleAccesses(): readonly Access[] {
    return this.#compiled ? accessesOf(this.plan, "possible") : [];
  }

  outline(): WorkOutline {
    return this.#compiled ? outlineOf(this.plan) : this.#lastOutline;
  }

  /** Runs it as a batch of its own. */
  async run(options: { signal?: AbortSignal } = {}): Promise<void> {
    requireOptions("run", options, ["signal"]);
    requireSignal("run", options.signal);
    options.signal?.throwIfAborted();
    noteAccesses(() => this.accesses);
    const batch = this.queue.openBatch(options);
    batch.add(this);
    const { failure } = await batch.submit();
    if (failure) throw failure.error;
  }

  retain(): void {
    if (this.#disposed) refuseDisposed();
    this.#holders++;
  }

  release(): void {
    if (--this.#holders > 0) return;
    if (this.isInFlow) this.#lastOutline = this.outline();
    this.#compiled!.dispose();
    this.#compiled = undefined;
    this.#accesses = [];
  }

  dispose(): void {
    if (!this.#disposed) this.release();
    this.#disposed = true;
  }
}

export class DeviceCapture implements Capture {
  readonly #work: Work;
  readonly ready: Promise<void>;

  constructor(queue: DeviceQueue, compiled: Compiled) {
    this.#work = new Work(queue, compiled);
    this.ready = compiled.program.ready;
    markAsWork(this, "a capture");
  }

  get [queuedWork](): Work {
    this.#work.isInFlow = true;
    return this.#work;
  }

  run(options?: { signal?: AbortSignal }): Promise<void> {
    warnOfExtras("capture.run", arguments, 1);
    noteUse(this);
    return this.#work.run(options);
  }

  dispose(): void {
    warnOfExtras("capture.dispose", arguments, 0);
    this.#work.dispose();
  }

  [disposeSymbol](): void {
    this.dispose();
  }
}
