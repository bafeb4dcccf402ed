// Buffers that both the host and a device reach, which are lent for one transfer each. Only a few of a size are out at once, so
// moving a thousand tensors together takes no more memory than moving a handful.

export interface StagingSource<Buffer> {
  create(bytes: number): Promise<Buffer>;
  destroy(buffer: Buffer): void;
  /** Whatever the driver threw, as one of our errors. */
  typed(error: unknown): unknown;
}

/** The most that any back end's transfer uses at once, so that the next makes none. */
const MOST_KEPT = 8;
const MOST_LENT = 64;
const MOST_BYTES_LENT = 64 * 2 ** 20;

/** The buffers of one size. */
interface Shelf<Buffer> {
  readonly kept: Buffer[];
  readonly waiting: Set<() => void>;
  /** How many more may be lent. */
  allowance: number;
}

export class StagingPool<Buffer extends {}> {
  readonly #shelves = new Map<number, Shelf<Buffer>>();
  #destroyed = false;

  constructor(readonly source: StagingSource<Buffer>) {}

  /** Calls `use` at once if a buffer is at hand. `use` leaves it fit to be lent again. */
  async lend<T>(bytes: number, use: (buffer: Buffer) => Promise<T>): Promise<T> {
    const { source } = this;
    const size = Math.max(256, 4 ** Math.ceil(Math.log2(bytes) / 2));
    const shelf = this.#shelfOf(size);
    if (shelf.allowance-- <= 0) await new Promise<void>((wake) => shelf.waiting.add(wake));
    let buffer = shelf.kept.pop();
    try {
      buffer ??= await source.create(size);
      const result = await use(buffer);
      const isWanted = shelf.kept.length < MOST_KEPT || shelf.waiting.size > 0;
      if (isWanted && !this.#destroyed) shelf.kept.push(buffer);
      else source.destroy(buffer);
      return result;
    } catch (error) {
      if (buffer) source.destroy(buffer);
      throw source.typed(error);
    } finally {
      shelf.allowance++;
      const [wake] = shelf.waiting;
      if (shelf.waiting.delete(wake)) wake();
    }
  }

  destroy(): void {
    this.#destroyed = true;
    for (const { kept } of this.#shelves.values()) {
      for (const buffer of kept.splice(0)) this.source.destroy(buffer);
    }
  }

  #shelfOf(size: number): Shelf<Buffer> {
    let shelf = this.#shelves.get(size);
    if (!shelf) {
      // With two, the host can work on one while the bus carries the other.
      const allowance = Math.min(MOST_LENT, Math.max(2, MOST_BYTES_LENT / size));
      this.#shelves.set(size, (shelf = { kept: [], waiting: new Set(), allowance }));
    }
    return shelf;
  }
}
