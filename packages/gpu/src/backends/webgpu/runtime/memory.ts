// A device's memory: allocations, and the replicas of tensors' storages that live in them.
import type { Use } from "../../../compiler/plan.js";
import { isWord } from "../../../compiler/statement.js";
import { allInOrder, oneByOne } from "../../../promises.js";
import { type HostArray, partsOf } from "../../../tensor/dtype.js";
import { roundUp } from "../../../tensor/layout.js";
import type { Interval, Replica, Storage } from "../../../tensor/storage.js";
import { inTurn } from "../../../tensor/turns.js";
import { type Gpu, STORAGE_USAGE } from "./gpu.js";
import type { Recorder } from "./recorder.js";
import type { Place, Transfers } from "./transfers.js";
import { WORD_BYTES, type Words } from "./words.js";

/** A buffer of its own, or else a word at `offset`. */
export interface Allocation {
  readonly buffer?: GPUBuffer;
  readonly offset: number;
  readonly bytes: number;
}

interface Request {
  readonly owner: object;
  readonly size: number | "word";
  readonly usage?: number;
}

export interface GpuReplica extends Replica {
  readonly allocation: Allocation;
  /** The recorder's `serial` when a command last used it. */
  lastUse: number;
}

/** Generators may load 16 bytes at a time. */
export function paddedBytes(storage: Storage): number {
  return Math.max(16, roundUp(storage.bytes, 16));
}

/** V8 starts a full collection once 64 MiB more than at the last one lie outside its heap. */
const BALLAST_BYTES = 2 ** 27;
const FIRST_WATERMARK = 2 ** 28;
const GROWTH = 1.25;

/**
 * A collector does not see device memory, and may never look for dropped tensors that fill it. It
 * does see this array, which is dropped at once and, untouched, costs no real memory.
 */
function ballast(): ArrayBuffer | undefined {
  try {
    return new ArrayBuffer(BALLAST_BYTES);
  } catch {
    // A host that refuses has just tried collecting.
    return undefined;
  }
}

export class Memory {
  /** The collector is prompted when `liveBytes` passes this. */
  #watermark = FIRST_WATERMARK;
  readonly #live = new Map<Allocation, WeakRef<Storage> | undefined>();
  readonly #collected = new FinalizationRegistry<Allocation>((allocation) => this.free(allocation));

  constructor(
    readonly gpu: Gpu,
    readonly recorder: Recorder,
    readonly words: Words,
    readonly transfers: Transfers,
  ) {}

  replicaOf(storage: Storage): GpuReplica | undefined {
    return storage.replicas.get(this) as GpuReplica | undefined;
  }

  async reserveWords(words: number, partials: number): Promise<void> {
    if (this.words.hasRoom(words, partials)) return;
    this.recorder.flush();
    await this.words.grow(words, partials);
  }

  /** All or nothing. Each is freed when its owner is collected. Words must be reserved first. */
  async allocate(requests: readonly Request[]): Promise<Allocation[]> {
    try {
      return await this.#allocateAll(requests);
    } catch (error) {
      if (this.gpu.typed(error).code !== "OUT_OF_MEMORY") throw error;
      await this.#reclaim();
      return this.#allocateAll(requests);
    }
  }

  free(allocation: Allocation): void {
    if (!this.#live.delete(allocation)) return;
    this.#collected.unregister(allocation);
    const liveBytes = (this.gpu.stats.liveBytes -= allocation.bytes);
    this.#watermark = Math.min(this.#watermark, Math.max(FIRST_WATERMARK, GROWTH * liveBytes));
    this.recorder.afterFlush(() => {
      if (allocation.buffer) allocation.buffer.destroy();
      else this.words.giveBack(allocation.offset);
    });
  }

  /** Whether `stage` has anything to do. */
  lacks({ storage, needsOldValue }: Use): boolean {
    const replica = this.replicaOf(storage);
    return !replica || (needsOldValue && !!replica.stale);
  }

  /** Gives each storage a replica, up to date if its old value is needed. The host has those. */
  async stage(uses: readonly Use[], position: number): Promise<void> {
    const homeless = uses.map(({ storage }) => storage).filter((s) => !this.replicaOf(s));
    if (homeless.length > 0) {
      await this.reserveWords(homeless.filter(isWord).length, 0);
      const allocations = await this.allocate(
        homeless.map((owner) => ({ owner, size: isWord(owner) ? "word" : paddedBytes(owner) })),
      );
      for (const [i, storage] of homeless.entries()) this.#settle(storage, allocations[i]);
    }
    const outdated = uses.filter((use) => this.lacks(use)).map(({ storage }) => storage);
    // An upload would overtake commands that are recorded but not yet submitted.
    if (outdated.some((s) => this.replicaOf(s)!.lastUse === this.recorder.serial))
      this.recorder.flush();
    const upload = (storage: Storage): Promise<void> => this.#upload(storage, position);
    // Transfers that overlap would each be charged for the others' time.
    await (this.recorder.profiler ? oneByOne(outdated, upload) : allInOrder(outdated.map(upload)));
  }

  /** Moves what only this device holds to the host, and frees everything. */
  async evacuate(): Promise<void> {
    const storages = [...this.#live.values()].flatMap((reference) => reference?.deref() ?? []);
    const rescue = async (storage: Storage): Promise<void> => {
      const replica = this.replicaOf(storage);
      if (replica && !replica.stale) await storage.fetch().catch((error) => storage.spoil(error));
      storage.replicas.delete(this);
    };
    await Promise.all(storages.map((storage) => inTurn(storage.line, true, () => rescue(storage))));
    for (const allocation of this.#live.keys()) this.free(allocation);
  }

  /** A driver gives destroyed buffers' memory back only as later submissions end, in two steps. */
  async #reclaim(): Promise<void> {
    const { gpu } = this;
    ballast();
    this.recorder.flush();
    for (let step = 0; step < 2; step++) {
      await gpu.submit(gpu.device.createCommandEncoder());
      await gpu.settled(gpu.queue.onSubmittedWorkDone());
    }
  }

  async #allocateAll(requests: readonly Request[]): Promise<Allocation[]> {
    const made: Allocation[] = [];
    try {
      await this.gpu.checked(() => {
        for (const { owner, size, usage } of requests)
          made.push(this.#allocate(owner, size, usage));
      });
      return made;
    } catch (error) {
      for (const allocation of made) this.free(allocation);
      throw error;
    }
  }

  #allocate(owner: object, size: number | "word", usage = STORAGE_USAGE): Allocation {
    const { device, queue, stats } = this.gpu;
    const allocation: Allocation =
      size === "word"
        ? { offset: this.words.take(), bytes: WORD_BYTES }
        : { buffer: device.createBuffer({ size, usage }), offset: 0, bytes: size };
    if (size === "word")
      queue.writeBuffer(this.words.buffer, allocation.offset, new Uint8Array(WORD_BYTES));
    stats.liveBytes += allocation.bytes;
    if (stats.liveBytes > this.#watermark) {
      this.#watermark = GROWTH * stats.liveBytes;
      ballast();
    }
    this.#live.set(allocation, undefined);
    this.#collected.register(owner, allocation, allocation);
    return allocation;
  }

  #placeOf({ buffer, offset }: Allocation): Place {
    return () => ({ buffer: buffer ?? this.words.buffer, offset });
  }

  #settle(storage: Storage, allocation: Allocation): void {
    const { dtype } = storage;
    const replica: GpuReplica = {
      allocation,
      lastUse: -1,
      // New memory is zeroed.
      stale: storage.isUntouchedZeros || storage.length === 0 ? undefined : storage.whole,
      download: async ({ start }: Interval, into: HostArray) => {
        this.gpu.requireNotLost();
        this.gpu.stats.downloads++;
        await this.transfers.download(dtype, into, this.#placeOf(allocation), start);
      },
      release: () => this.free(allocation),
    };
    storage.replicas.set(this, replica);
    this.#live.set(allocation, new WeakRef(storage));
  }

  async #upload(storage: Storage, position: number): Promise<void> {
    const replica = this.replicaOf(storage)!;
    const { dtype } = storage;
    // Uploads write whole 32-bit words.
    const grain = dtype === "f16" ? 2 : 1;
    const first = replica.stale!.start - (replica.stale!.start % grain);
    const end = Math.min(storage.length, roundUp(replica.stale!.end, grain));
    const values = storage.host.subarray(first * partsOf(dtype), end * partsOf(dtype));
    const start = performance.now();
    this.gpu.stats.uploads++;
    await this.transfers.upload(dtype, values, this.#placeOf(replica.allocation), first);
    replica.stale = undefined;
    const bytes = (storage.bytes / storage.length) * (end - first);
    this.recorder.profiler?.transferred({ name: storage.label, position, start, bytes });
  }
}
