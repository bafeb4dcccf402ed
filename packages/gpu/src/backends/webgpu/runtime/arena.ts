// The arena: one buffer for all of a device's single elements and partial results. A fused solver step touches
// a dozen scalars, and a kernel may have as few as eight bindings.
import { FlowError } from "@flow/core";
import { PARTIALS_BYTES } from "../../../kernels/frame.js";
import { largestStorage } from "../support.js";
import { type Gpu, STORAGE_USAGE } from "./gpu.js";

/** A cell has room for the widest element. */
export const CELL_BYTES = 16;
const FIRST_SIZE = 2 ** 17;

export class Arena {
  #buffer: GPUBuffer | undefined;
  #used = 0;
  readonly #vacant: number[] = [];
  /** Programs run one at a time and leave no partial results behind, so they share these. */
  readonly #partials: number[] = [];

  constructor(readonly gpu: Gpu) {}

  /** It changes with `grow`. */
  get buffer(): GPUBuffer {
    return this.#buffer!;
  }

  hasRoom(cells: number, partials: number): boolean {
    return !!this.#buffer && this.#needed(cells, partials) <= this.#buffer.size;
  }

  /** No commands that use the present buffer may be waiting to be submitted. */
  async grow(cells: number, partials: number): Promise<void> {
    const needed = this.#needed(cells, partials);
    const limit = largestStorage(this.gpu.support);
    if (needed > limit) {
      // Vacant cells lie scattered, so partial results cannot use them.
      const advice =
        this.#needed(0, partials) <= limit
          ? "Dispose of some."
          : "Open the device anew, and keep such numbers together in a vector.";
      throw new FlowError(
        "LIMIT_EXCEEDED",
        `The scalars on this device need ${needed} bytes, and the limit is ${limit}. ${advice}`,
      );
    }
    const size = Math.min(limit, Math.max(FIRST_SIZE, 2 * needed));
    const larger = await this.gpu.createBuffer(size, STORAGE_USAGE);
    const old = this.#buffer;
    try {
      if (old) await this.#copy(old, larger);
    } catch (error) {
      larger.destroy();
      throw error;
    }
    // Only now: reads under way, and all reads if the copy fails, must find the old values.
    this.#buffer = larger;
    old?.destroy();
  }

  /** A byte offset. What lies there is left over from its last owner. */
  takeCell(): number {
    return this.#vacant.pop() ?? this.#extend(CELL_BYTES);
  }

  giveBack(offset: number): void {
    this.#vacant.push(offset);
  }

  partialsAt(index: number): number {
    return (this.#partials[index] ??= this.#extend(PARTIALS_BYTES));
  }

  destroy(): void {
    this.#buffer?.destroy();
  }

  #copy(from: GPUBuffer, to: GPUBuffer): Promise<void> {
    const encoder = this.gpu.device.createCommandEncoder();
    encoder.copyBufferToBuffer(from, 0, to, 0, from.size);
    return this.gpu.submit(encoder);
  }

  #needed(cells: number, partials: number): number {
    const newCells = Math.max(0, cells - this.#vacant.length);
    const newPartials = Math.max(0, partials - this.#partials.length);
    return this.#used + newCells * CELL_BYTES + newPartials * PARTIALS_BYTES;
  }

  #extend(bytes: number): number {
    this.#used += bytes;
    return this.#used - bytes;
  }
}
