import type { TaskContext } from "@flow/core";
import { asyncDisposeSymbol, disposeSymbol, type PerRun } from "@flow/core/internal";
import { invalid, requireOptional, requireOptions, warnOfExtras } from "../arguments.js";
import type { Backend, DeviceInfo, DeviceStats } from "../backends/backend.js";
import type { Plan } from "../compiler/plan.js";
import { flatten, type Operation, type Operations } from "../operation/operation.js";
import { type Capture, DeviceCapture, Work } from "./capture.js";
import { compile, type Compiled, planFor } from "./compile.js";
import { perRunOn } from "./per-run.js";
import { PlanCache } from "./plan-cache.js";
import { DeviceQueue } from "./queue.js";

/** `B` is what `info.backend` can be, so `Device<string>` is any device. */
export interface Device<B extends string = "webgpu" | "host"> {
  readonly info: DeviceInfo<B>;
  /** The counts at this moment. */
  readonly stats: Readonly<DeviceStats>;
  /** Compiles `operations`. The result of a run is as if they ran one by one, in list order. */
  capture(operations: Operations, options?: { fuse?: boolean }): Capture;
  /** Runs `operations` once. A list like an earlier one reuses its plan. */
  run(operations: Operations, options?: { signal?: AbortSignal }): Promise<void>;
  /** A task like a capture, for which `make` gives the operations each time that it runs. */
  perRun<Input = unknown>(make: (context: TaskContext<Input>) => Operations): PerRun<Input>;
  /** Finishes queued work, and moves tensors held only here to the host. */
  close(): Promise<void>;
  [Symbol.dispose](): void;
  [Symbol.asyncDispose](): Promise<void>;
}

export class BackendDevice implements Device<string> {
  readonly info: DeviceInfo<string>;
  readonly #backend: Backend;
  readonly #queue: DeviceQueue;
  readonly #plans: PlanCache;

  constructor(backend: Backend, reason?: string) {
    this.info = Object.freeze({ ...backend.info, ...(reason && { reason }) });
    this.#backend = backend;
    this.#queue = new DeviceQueue(backend);
    this.#plans = new PlanCache(backend);
  }

  get [Symbol.toStringTag](): string {
    return "Device";
  }

  get stats(): Readonly<DeviceStats> {
    const { stats } = this.#backend;
    // What the cache keeps belongs to no tensor or capture. The host counts no bytes at all.
    return { ...stats, liveBytes: Math.max(0, stats.liveBytes - this.#plans.ownBytes) };
  }

  capture(operations: Operations, options: { fuse?: boolean } = {}): Capture {
    warnOfExtras("device.capture", arguments, 2);
    requireOptions("capture", options, ["fuse"]);
    requireOptional("capture", "fuse", options.fuse, "boolean");
    this.#queue.requireOpen("capture");
    const compiled = this.#compile("capture", flatten("capture", operations), options.fuse ?? true);
    return new DeviceCapture(this.#queue, compiled);
  }

  async run(operations: Operations, options?: { signal?: AbortSignal }): Promise<void> {
    warnOfExtras("device.run", arguments, 2);
    const work = new Work(this.#queue, this.#compileForOneRun("run", operations));
    try {
      await work.run(options);
    } finally {
      work.dispose();
    }
  }

  perRun<Input = unknown>(make: (context: TaskContext<Input>) => Operations): PerRun<Input> {
    warnOfExtras("device.perRun", arguments, 1, "Give options to flow.task.");
    if (typeof make !== "function") {
      throw invalid("perRun", "its argument", "a function that returns operations", make);
    }
    this.#queue.requireOpen("perRun");
    return perRunOn<Input>(this.#queue, (context) => {
      const operations = make(context);
      if (operations instanceof Promise) {
        const expected = "returned at once (do any awaiting in an earlier task)";
        throw invalid("perRun", "operations", expected, operations);
      }
      return new Work(this.#queue, this.#compileForOneRun("perRun", operations), false);
    });
  }

  close(): Promise<void> {
    warnOfExtras("device.close", arguments, 0);
    this.#plans.clear();
    return this.#queue.close();
  }

  [disposeSymbol](): void {
    // A tensor that could not be rescued says so when it is read.
    this.close().catch(() => {});
  }

  [asyncDisposeSymbol](): Promise<void> {
    return this.close();
  }

  #compileForOneRun(caller: string, operations: Operations): Compiled {
    this.#queue.requireOpen(caller);
    const list = flatten(caller, operations);
    const lent = this.#plans.lend(list);
    if (!lent) return this.#compile(caller, list, true);
    try {
      requireAlive(caller, lent.plan);
      return lent;
    } catch (error) {
      lent.dispose();
      throw error;
    }
  }

  #compile(caller: string, operations: readonly Operation[], fuse: boolean): Compiled {
    const plan = planFor(this.#backend, operations, fuse);
    requireAlive(caller, plan);
    return compile(this.#backend, plan);
  }
}

function requireAlive(caller: string, { uses }: Plan): void {
  for (const { storage } of uses) storage.requireAlive(caller);
}
