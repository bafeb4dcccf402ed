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

const NO_OUTLINE: WorkOutline = { operations: [], edges: [], scopes: [] };

class Work implements CompiledWork {
  /** Set once a flow has it, as that may be drawn after the capture is disposed. */
  isInFlow = false;
  /** Dropped with the last holder, so that a disposed capture keeps no tensor alive. */
  #compiled: { readonly plan: Plan; readonly program: Program } | undefined;
  #accesses: readonly Access[] | undefined;
  #lastOutline = NO_OUTLINE;
  #disposed = false;
  /** The capture itself, and each job. */
  #holders = 1;

  constructor(
    readonly queue: DeviceQueue,
    plan: Plan,
    program: Program,
  ) {
    this.#compiled = { plan, program };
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

  retain(): void {
    if (this.#disposed) refuseDisposed();
    this.#holders++;
  }

  release(): void {
    if (--this.#holders > 0) return;
    if (this.isInFlow) this.#lastOutline = this.outline();
    this.program.dispose();
    for (const word of this.plan.verdict?.words ?? []) word.dispose();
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

  constructor(queue: DeviceQueue, plan: Plan, program: Program) {
    this.#work = new Work(queue, plan, program);
    this.ready = program.ready;
    markAsWork(this, "a capture");
    // Each run reports a failure to compile, so nobody has to look here.
    this.ready.catch(() => {});
  }

  get [queuedWork](): Work {
    this.#work.isInFlow = true;
    return this.#work;
  }

  async run(options: { signal?: AbortSignal } = {}): Promise<void> {
    warnOfExtras("capture.run", arguments, 1);
    requireOptions("run", options, ["signal"]);
    requireSignal("run", options.signal);
    noteUse(this);
    options.signal?.throwIfAborted();
    noteAccesses(() => this.#work.accesses);
    const batch = this.#work.queue.openBatch(options);
    batch.add(this.#work);
    const { failure } = await batch.submit();
    if (failure) throw failure.error;
  }

  dispose(): void {
    warnOfExtras("capture.dispose", arguments, 0);
    this.#work.dispose();
  }

  [disposeSymbol](): void {
    this.dispose();
  }
}
