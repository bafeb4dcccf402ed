// Times a submission's kernels with timestamp queries, where the device has them.
import type { Span } from "@flow/core/internal";
import type { SubmissionReport } from "../../backend.js";
import type { UploadSpan } from "../../residency.js";
import { type Effort, MAX_SPANS } from "../../spans.js";
import { type Gpu, USAGE } from "./gpu.js";
import type { Transfers } from "./transfers.js";

/** WebGPU's limit. Each dispatch takes two. */
const QUERIES_IN_SET = 4096;

/** One step's dispatches, from `first` to `last`, which are timed as one kernel. */
interface Kernel {
  span: Span;
  readonly first: number;
  last: number;
}

export class Profiler {
  readonly #kernels: Kernel[] = [];
  readonly #uploads: Span[] = [];
  readonly #querySets: GPUQuerySet[] = [];
  #dispatches = 0;
  #isFull = false;
  #dropped = 0;

  constructor(
    readonly gpu: Gpu,
    readonly transfers: Transfers,
  ) {}

  uploaded(span: UploadSpan, position: number): void {
    if (this.#uploads.length === MAX_SPANS) this.#dropped++;
    else this.#uploads.push({ ...span, kind: "upload", position, flops: 0 });
  }

  /** Notes a dispatch. If it can be timed, gives the queries for a pass that holds it alone. */
  time(effort: Effort, position: number): GPUComputePassTimestampWrites | undefined {
    const { continues, ...work } = effort;
    this.#isFull ||= !continues && this.#dispatches >= MAX_SPANS;
    if (this.#isFull) return void (this.#dropped += continues ? 0 : 1);

    const index = this.#dispatches++;
    const kernel = continues ? this.#kernels.at(-1) : undefined;
    if (kernel) {
      kernel.last = index;
      if (work.bytes > 0) kernel.span = { ...kernel.span, ...work };
    } else {
      const start = performance.now();
      const span: Span = { ...work, kind: "kernel", position, start, duration: undefined };
      this.#kernels.push({ span, first: index, last: index });
    }

    if (!this.gpu.support.features.has("timestamp-query")) return undefined;
    const query = (2 * index) % QUERIES_IN_SET;
    if (query === 0) {
      const descriptor = { type: "timestamp", count: QUERIES_IN_SET } as const;
      // If this fails, so does the submission that uses it, which reports that.
      this.gpu
        .checked(() => this.#querySets.push(this.gpu.device.createQuerySet(descriptor)))
        .catch(() => {});
    }
    return {
      querySet: this.#querySets.at(-1)!,
      beginningOfPassWriteIndex: query,
      endOfPassWriteIndex: query + 1,
    };
  }

  /** Call it as soon as the work is done. */
  async report(): Promise<Omit<SubmissionReport, "failure">> {
    const done = performance.now();
    // A failure here is the submission's too, which reports it. The kernels just stay untimed.
    const stamps = await this.#readStamps().catch(() => undefined);
    if (stamps) this.#place(stamps, done);
    const spans = [...this.#uploads, ...this.#kernels.map(({ span }) => span)];
    return { spans, droppedSpans: this.#dropped };
  }

  /** Moves the GPU's times to the host's clock: after each was recorded, and before `done`. */
  #place(stamps: BigInt64Array, done: number): void {
    // A pass that never ran leaves zeros, and a GPU may reset its counter.
    let latest = 1n;
    const timed = this.#kernels.filter(({ first, last }) => {
      const isSound = stamps[2 * first] >= latest && stamps[2 * last + 1] >= stamps[2 * first];
      if (isSound) latest = stamps[2 * first];
      return isSound;
    });
    if (timed.length === 0) return;
    const since = (query: number): number =>
      Number(stamps[query] - stamps[2 * timed[0].first]) / 1e6;
    const earliestOrigin = timed.reduce(
      (most, { span, first }) => Math.max(most, span.start - since(2 * first)),
      -Infinity,
    );
    const latestOrigin = done - since(2 * timed.at(-1)!.last + 1);
    // When kernels were dropped, they took an unknown part of the time before `done`.
    const origin = this.#isFull ? Math.min(earliestOrigin, latestOrigin) : latestOrigin;
    for (const kernel of timed) {
      const [start, end] = [since(2 * kernel.first), since(2 * kernel.last + 1)];
      kernel.span = { ...kernel.span, start: origin + start, duration: end - start };
    }
  }

  async #readStamps(): Promise<BigInt64Array | undefined> {
    const { gpu, transfers } = this;
    if (this.#querySets.length === 0) return undefined;
    const queries = 2 * this.#dispatches;
    const size = 8 * queries;
    const usage = USAGE.queryResolve | USAGE.copySource;
    let resolved: GPUBuffer | undefined;
    try {
      resolved = await gpu.checked(() => gpu.device.createBuffer({ size, usage }));
      return await transfers.readBack(
        size,
        (encoder, staging) => {
          for (const [index, querySet] of this.#querySets.entries()) {
            const first = index * QUERIES_IN_SET;
            const count = Math.min(QUERIES_IN_SET, queries - first);
            encoder.resolveQuerySet(querySet, 0, count, resolved!, 8 * first);
          }
          encoder.copyBufferToBuffer(resolved!, 0, staging, 0, size);
        },
        (mapped) => new BigInt64Array(mapped.slice(0, size)),
      );
    } finally {
      resolved?.destroy();
      for (const querySet of this.#querySets) querySet.destroy();
    }
  }
}
