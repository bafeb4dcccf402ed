import { asyncDisposeSymbol, disposeSymbol } from "@flow/core/internal";
import { requireOptional, requireOptions, warnOfExtras } from "../arguments.js";
import type { Backend, DeviceInfo, DeviceStats } from "../backends/backend.js";
import { Lowering } from "../compiler/lowering.js";
import { planOf } from "../compiler/plan.js";
import { flatten, lowerAll, type Operations } from "../operation/operation.js";
import { type Capture, DeviceCapture } from "./capture.js";
import { DeviceQueue } from "./queue.js";

/** `B` is what `info.backend` can be, so `Device<string>` is any device. */
export interface Device<B extends string = "webgpu" | "host"> {
  readonly info: DeviceInfo<B>;
  /** The counts at this moment. */
  readonly stats: Readonly<DeviceStats>;
  /** Compiles `operations`. The result of a run is as if they ran one by one, in list order. */
  capture(operations: Operations, options?: { fuse?: boolean }): Capture;
  /** Captures `operations` and runs them once. */
  run(operations: Operations, options?: { signal?: AbortSignal }): Promise<void>;
  /** Finishes queued work, and moves tensors held only here to the host. */
  close(): Promise<void>;
  [Symbol.dispose](): void;
  [Symbol.asyncDispose](): Promise<void>;
}

export class BackendDevice implements Device<string> {
  readonly info: DeviceInfo<string>;
  readonly #backend: Backend;
  readonly #queue: DeviceQueue;

  constructor(backend: Backend, reason?: string) {
    this.info = Object.freeze({ ...backend.info, ...(reason && { reason }) });
    this.#backend = backend;
    this.#queue = new DeviceQueue(backend);
  }

  get [Symbol.toStringTag](): string {
    return "Device";
  }

  get stats(): Readonly<DeviceStats> {
    return { ...this.#backend.stats };
  }

  capture(operations: Operations, options: { fuse?: boolean } = {}): Capture {
    warnOfExtras("device.capture", arguments, 2);
    requireOptions("capture", options, ["fuse"]);
    requireOptional("capture", "fuse", options.fuse, "boolean");
    return this.#compile("capture", operations, options.fuse ?? true);
  }

  async run(operations: Operations, options?: { signal?: AbortSignal }): Promise<void> {
    warnOfExtras("device.run", arguments, 2);
    const capture = this.#compile("run", operations, true);
    try {
      await capture.run(options);
    } finally {
      capture.dispose();
    }
  }

  close(): Promise<void> {
    warnOfExtras("device.close", arguments, 0);
    return this.#queue.close();
  }

  [disposeSymbol](): void {
    // A tensor that could not be rescued says so when it is read.
    this.close().catch(() => {});
  }

  [asyncDisposeSymbol](): Promise<void> {
    return this.close();
  }

  #compile(caller: string, operations: Operations, fuse: boolean): Capture {
    this.#queue.requireOpen(caller);
    const { limits, takeOver } = this.#backend;
    const lowering = new Lowering(limits, takeOver);
    lowerAll(flatten(caller, operations), lowering);
    const plan = planOf(lowering, fuse);
    for (const { storage } of plan.uses) storage.requireAlive(caller);
    return new DeviceCapture(this.#queue, plan, this.#backend.compile(plan));
  }
}
