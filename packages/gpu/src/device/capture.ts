import { FlowError } from "@flow/core";
import {
  type Access,
  type Queueable,
  queuedWork,
  requireSignal,
  type WorkOutline,
} from "@flow/core/internal";
import { requireOptions } from "../arguments.js";
import type { Program } from "../backends/backend.js";
import { accessesOf, outlineOf } from "../compiler/outline.js";
import type { Plan } from "../compiler/plan.js";
import { disposeSymbol } from "../disposal.js";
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

class Work implements CompiledWork {
  #accesses: readonly Access[] | undefined;
  #disposed = false;
  /** The capture itself, and each job. */
  #holders = 1;

  constructor(
    readonly queue: DeviceQueue,
    readonly plan: Plan,
    readonly program: Program,
  ) {}

  get accesses(): readonly Access[] {
    return (this.#accesses ??= accessesOf(this.plan));
  }

  outline(): WorkOutline {
    return outlineOf(this.plan);
  }

  retain(): void {
    if (this.#disposed) {
      throw new FlowError("DISPOSED", "run: the capture has been disposed. Capture it again.");
    }
    this.#holders++;
  }

  release(): void {
    if (--this.#holders === 0) this.program.dispose();
  }

  dispose(): void {
    if (!this.#disposed) this.release();
    this.#disposed = true;
  }
}

export class DeviceCapture implements Capture {
  readonly [queuedWork]: Work;
  readonly ready: Promise<void>;

  constructor(queue: DeviceQueue, plan: Plan, program: Program) {
    this[queuedWork] = new Work(queue, plan, program);
    this.ready = program.ready;
    // Each run reports a failure to compile, so nobody has to look here.
    this.ready.catch(() => {});
  }

  async run(options: { signal?: AbortSignal } = {}): Promise<void> {
    requireOptions("run", options, ["signal"]);
    requireSignal("run", options.signal);
    options.signal?.throwIfAborted();
    const batch = this[queuedWork].queue.openBatch(options);
    batch.add(this[queuedWork]);
    const { failure } = await batch.submit();
    if (failure) throw failure.error;
  }

  dispose(): void {
    this[queuedWork].dispose();
  }

  [disposeSymbol](): void {
    this.dispose();
  }
}
