// One buffer for all of a device's single elements and partial results. A fused solver step touches
// a dozen scalars, and a kernel may have as few as eight bindings.
import { FlowError } from "@flow/core";
import { PARTIALS_BYTES } from "../kernels/frame.js";
import { largestStorage } from "../traits.js";
import { type Gpu, STORAGE_USAGE } from "./gpu.js";

/** Room for the widest element. */
export const WORD_BYTES = 16;
const FIRST_SIZE = 2 ** 17;

export class Words {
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

  hasRoom(words: number, partials: number): boolean {
    return !!this.#buffer && this.#needed(words, partials) <= this.#buffer.size;
  }

  /** No commands that use the present buffer may be waiting to be submitted. */
  async grow(words: number, partials: number): Promise<void> {
    const needed = this.#needed(words, partials);
    const limit = largestStorage(this.gpu.traits);
    if (needed > limit) {
      throw new FlowError(
        "LIMIT_EXCEEDED",
        `The scalars on this device need ${needed} bytes, and the limit is ${limit}. Dispose of some.`,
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
  take(): number {
    return this.#vacant.pop() ?? this.#extend(WORD_BYTES);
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

  #needed(words: number, partials: number): number {
    const newWords = Math.max(0, words - this.#vacant.length);
    const newPartials = Math.max(0, partials - this.#partials.length);
    return this.#used + newWords * WORD_BYTES + newPartials * PARTIALS_BYTES;
  }

  #extend(bytes: number): number {
    this.#used += bytes;
    return this.#used - bytes;
  }
}
