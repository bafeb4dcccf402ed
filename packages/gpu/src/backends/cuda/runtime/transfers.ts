// Moves elements between host arrays and a GPU, through page-locked buffers. One thread copies more
// slowly than the bus, so large transfers go in chunks, which libuv's threads copy side by side.
import { BYTES, type DType, HOST_ARRAYS, type HostArray, partsOf } from "../../../tensor/dtype.js";
import { bytesOf, inChunks } from "../../chunks.js";
import { narrowHalves, widenHalves } from "../../halves.js";
import { StagingPool } from "../../staging.js";
import type { NativeFunction } from "../libraries.js";
import type { Context, Pinned } from "./context.js";
import { Stream } from "./stream.js";

/** Elements of an array on the device, from `first` on. */
export interface Place {
  readonly address: bigint;
  readonly dtype: DType;
  readonly first: number;
}

/** Twice libuv's four threads, so that each has a chunk to copy while the bus carries another. */
const CHUNKS = { bytes: 4 * 2 ** 20, atOnce: 8 };
/** The driver takes this much from ordinary memory at once, without waiting for the stream. */
const DIRECT_BYTES = 2 ** 16;
const RELAYED_BYTES = 64;
/** Below this, a copy takes less time than waking a thread for it. */
const THREAD_BYTES = 2 ** 20;

function bytesOnDevice(dtype: DType, values: HostArray): number {
  return (values.length / partsOf(dtype)) * BYTES[dtype];
}

export class Transfers {
  readonly #staging: StagingPool<Pinned>;
  /** A download must not wait behind later work. */
  readonly #downloads: Stream;
  readonly #memcpy: NativeFunction;
  /** The engine takes microseconds to give a small array an address, so such values go by way of this. */
  readonly #relay = new ArrayBuffer(RELAYED_BYTES);

  constructor(readonly context: Context) {
    const { koffi, system } = context.adapter.libraries;
    const standardLibrary = koffi.load(system.windows ? "ucrtbase.dll" : "libc.so.6");
    this.#memcpy = standardLibrary.func("void memcpy(void *, const void *, size_t)");
    this.#downloads = new Stream(context);
    this.#staging = new StagingPool({
      create: async (bytes) => context.pin(bytes),
      destroy: ({ address }) => context.releaseAfterLoops("cuMemFreeHost", address),
      typed: (error) => error,
    });
  }

  /** Uploads `values` if the driver takes them without a wait. */
  send(address: bigint, dtype: DType, values: HostArray, { handle }: Stream): boolean {
    const bytes = values.byteLength;
    if (dtype === "f16" || bytes > DIRECT_BYTES) return false;
    let data = values;
    if (bytes <= RELAYED_BYTES) (data = new HOST_ARRAYS[dtype](this.#relay)).set(values);
    if (bytes > 0) this.context.call("cuMemcpyHtoDAsync_v2", address, data, bytes, handle);
    return true;
  }

  async upload(to: Place, values: HostArray, stream: Stream): Promise<void> {
    const { dtype } = to;
    const addressOf = (start: number): bigint =>
      to.address + BigInt((to.first + start) * BYTES[dtype]);
    if (values.length === 0 || this.send(addressOf(0), dtype, values, stream)) return;
    await inChunks(dtype, values, CHUNKS, (chunk, start) => {
      const bytes = bytesOnDevice(dtype, chunk);
      return this.#staging.lend(bytes, async ({ buffer }) => {
        const staged = new Uint8Array(buffer, 0, bytes);
        if (dtype === "f16") narrowHalves(chunk as Float32Array, new Uint16Array(buffer));
        else await this.#copy(staged, bytesOf(chunk));
        this.context.call("cuMemcpyHtoDAsync_v2", addressOf(start), staged, bytes, stream.handle);
        await stream.finished();
      });
    });
  }

  /** Locks `data` where it is, which is quicker than any copy of it. `stream` must have no work. */
  uploadAtOnce(address: bigint, data: Uint8Array, { handle }: Stream): true {
    const { context } = this;
    context.call("cuMemHostRegister_v2", data, data.length, 0);
    try {
      context.call("cuMemcpyHtoDAsync_v2", address, data, data.length, handle);
      context.call("cuStreamSynchronize", handle);
    } finally {
      context.release("cuMemHostUnregister", data);
    }
    return true;
  }

  /** Without a `stream`, the work that wrote the elements must have finished. */
  async download(from: Place, into: HostArray, stream = this.#downloads): Promise<void> {
    const { dtype } = from;
    if (into.length === 0) return;
    await inChunks(dtype, into, CHUNKS, (chunk, start) => {
      const bytes = bytesOnDevice(dtype, chunk);
      const address = from.address + BigInt((from.first + start) * BYTES[dtype]);
      return this.#staging.lend(bytes, async ({ buffer }) => {
        const staged = new Uint8Array(buffer, 0, bytes);
        this.context.call("cuMemcpyDtoHAsync_v2", staged, address, bytes, stream.handle);
        await stream.finished();
        if (dtype === "f16") widenHalves(new Uint16Array(buffer), chunk as Float32Array);
        else await this.#copy(bytesOf(chunk), staged);
      });
    });
  }

  destroy(): void {
    this.#staging.destroy();
    this.#downloads.destroy();
  }

  #copy(to: Uint8Array, from: Uint8Array): Promise<void> | void {
    if (from.length < THREAD_BYTES) return to.set(from);
    return new Promise((resolve, reject) =>
      this.#memcpy.async(to, from, from.length, (error: unknown) =>
        error ? reject(error) : resolve(),
      ),
    );
  }
}
