// A GPUDevice whose failures cannot go unseen. WebGPU drops a submission with one bad command, and
// goes on after a device is lost, with every promise resolving and every read giving zeros.
import { FlowError } from "@flow/core";
import { messageOf } from "../../../arguments.js";
import { deviceClosed, type DeviceInfo, emptyStats } from "../../backend.js";
import { startWaiting, stopWaiting } from "../dawn/pacing.js";
import type { Support } from "../support.js";

/** The values of `GPUBufferUsage` and its kin, which are not globals in Node. */
export const USAGE = {
  mapRead: 1,
  mapWrite: 2,
  copySource: 4,
  copyTarget: 8,
  uniform: 64,
  storage: 128,
  queryResolve: 512,
} as const;
export const STORAGE_USAGE = USAGE.storage | USAGE.copySource | USAGE.copyTarget;
export const MAP_MODE = { read: 1, write: 2 } as const;
export const COMPUTE_STAGE = 4;

const FILTERS = ["internal", "validation", "out-of-memory"] as const;

export class Gpu {
  readonly stats = emptyStats();
  readonly queue: GPUQueue;
  #isClosed = false;
  #loss: GPUDeviceLostInfo | undefined;

  constructor(
    readonly device: GPUDevice,
    readonly info: DeviceInfo,
    readonly support: Support,
    readonly isBorrowed: boolean,
  ) {
    this.queue = device.queue;
    // Held weakly, so that a borrowed device does not keep all that we made with it alive.
    void device.lost.then(Gpu.#noteLoss.bind(undefined, new WeakRef(this)));
  }

  static #noteLoss(reference: WeakRef<Gpu>, loss: GPUDeviceLostInfo): void {
    const gpu = reference.deref();
    if (gpu) gpu.#loss = loss;
  }

  /** What is still awaited, such as a kernel that compiles, then fails as closed, and not as lost. */
  close(): void {
    this.#isClosed = !this.#loss;
    if (!this.isBorrowed) this.device.destroy();
  }

  requireNotLost(): void {
    if (this.#isClosed) throw deviceClosed(this.info);
    if (!this.#loss) return;
    throw new FlowError(
      "DEVICE_LOST",
      `The device "${this.info.name}" was lost (${this.#loss.message.trim() || this.#loss.reason}). ` +
        "Open a new one, and capture again.",
    );
  }

  /**
   * Calls `work` now, and rejects if any call that it made to the device was at fault. What it does
   * after an `await` is not covered.
   */
  async checked<T>(work: () => T | Promise<T>): Promise<T> {
    for (const filter of FILTERS) this.device.pushErrorScope(filter);
    const working = new Promise<T>((resolve) => resolve(work()));
    // Only the loss of the device can make these reject, and that is looked at below.
    const scopes = FILTERS.map(() => this.device.popErrorScope().catch(() => null));
    startWaiting();
    const [[outcome], outOfMemory, ...others] = await Promise.all([
      Promise.allSettled([working]),
      ...scopes,
    ]);
    // A loss makes work fail before it is announced, which wgpu does only once the queue is empty.
    if (outcome.status === "rejected" || others.some(Boolean)) {
      await this.queue.onSubmittedWorkDone().catch(() => {});
    }
    stopWaiting();
    this.requireNotLost();
    if (outOfMemory) {
      throw new FlowError(
        "OUT_OF_MEMORY",
        `The device "${this.info.name}" is out of memory, with ${this.stats.liveBytes} bytes ` +
          "asked of it. Dispose of tensors and captures, or use smaller ones.",
        { cause: outOfMemory },
      );
    }
    const error = others.find(Boolean);
    if (error) throw this.typed(error);
    if (outcome.status === "rejected") throw this.typed(outcome.reason);
    return outcome.value;
  }

  async createBuffer(size: number, usage: number): Promise<GPUBuffer> {
    let buffer: GPUBuffer | undefined;
    try {
      return await this.checked(() => (buffer = this.device.createBuffer({ size, usage })));
    } catch (error) {
      buffer?.destroy();
      throw error;
    }
  }

  /** Finishes and submits `encoder`, whose errors show only now. `next` is checked along with it. */
  submit(encoder: GPUCommandEncoder, next?: () => Promise<void>): Promise<void> {
    this.stats.submits++;
    return this.checked(() => {
      this.queue.submit([encoder.finish()]);
      return next?.();
    });
  }

  /** Waits for a promise of the device's that cannot leave an error in a scope. */
  async settled(promise: Promise<unknown>): Promise<void> {
    startWaiting();
    try {
      await promise;
    } catch (error) {
      await this.checked(() => Promise.reject(error));
    } finally {
      stopWaiting();
    }
    this.requireNotLost();
  }

  /** Whatever WebGPU threw or reported, as one of our errors. */
  typed(cause: unknown): FlowError {
    if (cause instanceof FlowError) return cause;
    const message = `The device "${this.info.name}" refused the work: ${messageOf(cause).trim()}`;
    return new FlowError("GPU_ERROR", message, { cause });
  }
}
