// Moves elements between host arrays and GPU buffers. Large ones go through staging buffers.
import { FlowError } from "@flow/core";
import { allInOrder } from "../../../promises.js";
import { BYTES, type DType, type HostArray, partsOf } from "../../../tensor/dtype.js";
import { roundUp } from "../../../tensor/layout.js";
import { bytesOf, inChunks } from "../../chunks.js";
import { StagingPool } from "../../staging.js";
import { type Gpu, MAP_MODE, USAGE } from "./gpu.js";
import { narrowHalves, widenHalves } from "../../halves.js";

/**
 * The host's copy is the slow part, and only large copies bypass the processor's cache. But V8
 * starts a full collection whenever 64 MiB are mapped.
 */
export const CHUNK_BYTES = 48 * 2 ** 20;
const CHUNKS = { bytes: CHUNK_BYTES, atOnce: 2 };
/** Below this, `writeBuffer` is quicker than mapping, and needs no submission. */
const DIRECT_BYTES = 2 ** 20;

/** Looked up anew for each chunk, since the arena's buffer is replaced when it grows. */
export type Place = () => { readonly buffer: GPUBuffer; readonly offset: number };

function encode(dtype: DType, values: HostArray, into: ArrayBuffer): ArrayBuffer {
  if (dtype === "f16") narrowHalves(values as Float32Array, new Uint16Array(into));
  else new Uint8Array(into).set(bytesOf(values));
  return into;
}

/** A browser that cannot allocate the mapped bytes says so with a RangeError. */
function map(staging: GPUBuffer, mode: "read" | "write", bytes: number): Promise<void> {
  return staging.mapAsync(MAP_MODE[mode], 0, bytes).catch((cause: unknown) => {
    if (!(cause instanceof RangeError)) throw cause;
    throw new FlowError(
      "OUT_OF_MEMORY",
      `The host has no memory to ${mode} ${bytes} bytes of the device's. Dispose of tensors, or use smaller ones.`,
      { cause },
    );
  });
}

function stagingPool(gpu: Gpu, usage: number): StagingPool<GPUBuffer> {
  return new StagingPool({
    create: (size) => gpu.createBuffer(size, usage),
    destroy: (buffer) => buffer.destroy(),
    typed: (error) => gpu.typed(error),
  });
}

export class Transfers {
  readonly #up: StagingPool<GPUBuffer>;
  readonly #down: StagingPool<GPUBuffer>;

  constructor(readonly gpu: Gpu) {
    this.#up = stagingPool(gpu, USAGE.mapWrite | USAGE.copySource);
    this.#down = stagingPool(gpu, USAGE.mapRead | USAGE.copyTarget);
  }

  /** Writes whole words from element `first` on, which must start one. */
  upload(dtype: DType, values: HostArray, place: Place, first: number): Promise<void> {
    // Deno aborts the process when it is asked to write an empty buffer.
    if (values.length === 0) return Promise.resolve();
    const { gpu } = this;
    return inChunks(dtype, values, CHUNKS, (chunk, start) => {
      const bytes = roundUp((chunk.length / partsOf(dtype)) * BYTES[dtype], 4);
      const { buffer, offset } = place();
      const at = offset + (first + start) * BYTES[dtype];
      if (bytes <= DIRECT_BYTES) {
        // Dawn crashes on shared memory, in which the host back end leaves its tensors.
        const needsCopy = dtype === "f16" || !(chunk.buffer instanceof ArrayBuffer);
        const data = needsCopy ? encode(dtype, chunk, new ArrayBuffer(bytes)) : bytesOf(chunk);
        return gpu.checked(() => gpu.queue.writeBuffer(buffer, at, data));
      }
      return this.#up.lend(bytes, async (staging) => {
        await gpu.checked(() => map(staging, "write", bytes));
        encode(dtype, chunk, staging.getMappedRange(0, bytes));
        staging.unmap();
        const encoder = gpu.device.createCommandEncoder();
        encoder.copyBufferToBuffer(staging, 0, buffer, at, bytes);
        await gpu.submit(encoder);
      });
    });
  }

  download(dtype: DType, into: HostArray, place: Place, first: number): Promise<void> {
    // An f16 may start in the middle of a word, and then no chunk would fit its staging buffer.
    if (dtype === "f16" && first % 2 === 1) return this.#downloadFromMidWord(into, place, first);
    return inChunks(dtype, into, CHUNKS, (chunk, start) => {
      const bytes = (chunk.length / partsOf(dtype)) * BYTES[dtype];
      const copy = (encoder: GPUCommandEncoder, staging: GPUBuffer): void => {
        const { buffer, offset } = place();
        const at = offset + (first + start) * BYTES[dtype];
        encoder.copyBufferToBuffer(buffer, at, staging, 0, roundUp(bytes, 4));
      };
      return this.readBack(roundUp(bytes, 4), copy, (mapped) => {
        if (dtype === "f16") widenHalves(new Uint16Array(mapped), chunk as Float32Array);
        else bytesOf(chunk).set(new Uint8Array(mapped));
      });
    });
  }

  /**
   * Submits the commands of `fill`, which copy into a staging buffer, and hands over its bytes.
   * @param earlier commands to submit first, which then share the submission if they can
   */
  readBack<T>(
    bytes: number,
    fill: (encoder: GPUCommandEncoder, staging: GPUBuffer) => void,
    take: (mapped: ArrayBuffer) => T,
    earlier?: GPUCommandEncoder,
  ): Promise<T> {
    const { gpu } = this;
    let unsent = earlier;
    const reading = this.#down.lend(bytes, async (staging) => {
      const encoder = unsent ?? gpu.device.createCommandEncoder();
      unsent = undefined;
      fill(encoder, staging);
      await gpu.submit(encoder, () => map(staging, "read", bytes));
      const result = take(staging.getMappedRange(0, bytes));
      staging.unmap();
      return result;
    });
    if (!unsent) return reading;
    // No staging buffer was at hand, and those commands cannot wait for one.
    const sent = gpu.submit(unsent);
    unsent = undefined;
    return allInOrder([sent, reading]).then(() => reading);
  }

  destroy(): void {
    this.#up.destroy();
    this.#down.destroy();
  }

  async #downloadFromMidWord(into: HostArray, place: Place, first: number): Promise<void> {
    const pair = new Float32Array(2);
    await this.download("f16", pair, place, first - 1);
    into[0] = pair[1];
    if (into.length > 1) await this.download("f16", into.subarray(1), place, first + 1);
  }
}
