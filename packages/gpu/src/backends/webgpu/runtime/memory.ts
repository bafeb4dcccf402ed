// A WebGPU device's memory: a buffer for each array, and a cell of the arena for each single element.
import { isScalar } from "../../../compiler/statement.js";
import type { DType, HostArray } from "../../../tensor/dtype.js";
import type { Storage } from "../../../tensor/storage.js";
import { paddedBytes, Residency } from "../../residency.js";
import { type Arena, CELL_BYTES } from "./arena.js";
import { type Gpu, STORAGE_USAGE } from "./gpu.js";
import type { Recorder } from "./recorder.js";
import type { Place, Transfers } from "./transfers.js";

/** A buffer of its own, or else the part of the arena at `offset`. */
export interface Allocation {
  readonly buffer?: GPUBuffer;
  readonly offset: number;
  readonly bytes: number;
  /** The recorder's `serial` when a command last used it. */
  lastUse?: number;
}

interface Request {
  readonly owner: object;
  /** A cell must have been reserved. */
  readonly size: number | "cell";
  readonly usage?: number;
}

export class Memory extends Residency<Allocation, Request> {
  constructor(
    readonly gpu: Gpu,
    readonly recorder: Recorder,
    readonly arena: Arena,
    readonly transfers: Transfers,
  ) {
    super(gpu.stats);
  }

  /** Makes room in the arena. */
  async reserve(cells: number, partials: number): Promise<void> {
    if (this.arena.hasRoom(cells, partials)) return;
    this.recorder.flush();
    await this.arena.grow(cells, partials);
  }

  protected async allocateReplicas(storages: readonly Storage[]): Promise<Allocation[]> {
    await this.reserve(storages.filter(isScalar).length, 0);
    return this.allocate(
      storages.map((owner) => ({ owner, size: isScalar(owner) ? "cell" : paddedBytes(owner) })),
    );
  }

  protected create({ size, usage = STORAGE_USAGE }: Request): Allocation {
    const { device, queue } = this.gpu;
    if (size !== "cell") {
      return { buffer: device.createBuffer({ size, usage }), offset: 0, bytes: size, lastUse: -1 };
    }
    const offset = this.arena.takeCell();
    queue.writeBuffer(this.arena.buffer, offset, new Uint8Array(CELL_BYTES));
    return { buffer: undefined, offset, bytes: CELL_BYTES, lastUse: -1 };
  }

  protected destroy({ buffer, offset }: Allocation): void {
    this.recorder.afterFlush(() => (buffer ? buffer.destroy() : this.arena.giveBack(offset)));
  }

  protected afterEarlierWork(action: () => void): void {
    this.recorder.afterFlush(action);
  }

  protected checked(work: () => void): Promise<void> {
    return this.gpu.checked(work);
  }

  /** A driver gives destroyed buffers' memory back only as later submissions end, in two steps. */
  protected async reclaim(): Promise<void> {
    const { gpu } = this;
    this.recorder.flush();
    for (let step = 0; step < 2; step++) {
      await gpu.submit(gpu.device.createCommandEncoder());
      await gpu.settled(gpu.queue.onSubmittedWorkDone());
    }
  }

  protected upload(to: Allocation, dtype: DType, first: number, values: HostArray): Promise<void> {
    // It would overtake commands that are recorded but not yet submitted.
    if (to.lastUse === this.recorder.serial) this.recorder.flush();
    return this.transfers.upload(dtype, values, this.#placeOf(to), first);
  }

  protected download(
    from: Allocation,
    dtype: DType,
    first: number,
    into: HostArray,
  ): Promise<void> {
    this.gpu.requireNotLost();
    return this.transfers.download(dtype, into, this.#placeOf(from), first);
  }

  #placeOf({ buffer, offset }: Allocation): Place {
    return () => ({ buffer: buffer ?? this.arena.buffer, offset });
  }
}
