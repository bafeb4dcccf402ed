// Times a submission's kernels with timestamp queries, where the device has them.
import type { Span } from "@flow/core/internal";
import type { SubmissionReport } from "../../backend.js";
import { type Effort, MAX_SPANS } from "../../spans.js";
import { type Gpu, USAGE } from "./gpu.js";
import type { Transfers } from "./transfers.js";

export class Profiler {
  readonly #kernels: Span[] = [];
  readonly #uploads: Span[] = [];
  #queries: GPUQuerySet | undefined;
  #dropped = 0;

  constructor(
    readonly gpu: Gpu,
    readonly transfers: Transfers,
  ) {}

  transferred(span: Pick<Span, "name" | "position" | "start" | "bytes">): void {
    const duration = performance.now() - span.start;
    if (this.#uploads.length === MAX_SPANS) this.#dropped++;
    else this.#uploads.push({ ...span, kind: "upload", duration, flops: 0 });
  }

  /** Notes a kernel. If it can be timed, gives the queries for a pass that holds it alone. */
  time(effort: Effort, position: number): GPUComputePassTimestampWrites | undefined {
    const index = this.#kernels.length;
    if (index === MAX_SPANS) return void this.#dropped++;
    const start = performance.now();
    this.#kernels.push({ ...effort, kind: "kernel", position, start, duration: undefined });
    if (!this.gpu.traits.features.has("timestamp-query")) return undefined;
    this.#queries ??= this.gpu.device.createQuerySet({ type: "timestamp", count: 2 * MAX_SPANS });
    return {
      querySet: this.#queries,
      beginningOfPassWriteIndex: 2 * index,
      endOfPassWriteIndex: 2 * index + 1,
    };
  }

  /** Call it as soon as the work is done. */
  async report(): Promise<Omit<SubmissionReport, "failure">> {
    const done = performance.now();
    // A failure here is the submission's too, which reports it. The kernels just stay untimed.
    const stamps = await this.#readStamps().catch(() => undefined);
    let kernels = this.#kernels;
    if (stamps) {
      // The GPU has a clock of its own. No kernel began before it was recorded, which places it.
      const since = (index: number): number => Number(stamps[index] - stamps[0]) / 1e6;
      const earliest = kernels.reduce(
        (most, { start }, i) => Math.max(most, start - since(2 * i)),
        0,
      );
      const latest = done - since(stamps.length - 1);
      const origin = this.#dropped > 0 ? earliest : Math.max(earliest, latest);
      kernels = kernels.map((span, i) => ({
        ...span,
        start: origin + since(2 * i),
        duration: Math.max(0, since(2 * i + 1) - since(2 * i)),
      }));
    }
    return { spans: [...this.#uploads, ...kernels], droppedSpans: this.#dropped };
  }

  async #readStamps(): Promise<BigInt64Array | undefined> {
    const { gpu, transfers } = this;
    const queries = this.#queries;
    if (!queries) return undefined;
    const count = 2 * this.#kernels.length;
    const size = 8 * count;
    const usage = USAGE.queryResolve | USAGE.copySource;
    const resolved = await gpu.checked(() => gpu.device.createBuffer({ size, usage }));
    try {
      return await transfers.readBack(
        size,
        (encoder, staging) => {
          encoder.resolveQuerySet(queries, 0, count, resolved, 0);
          encoder.copyBufferToBuffer(resolved, 0, staging, 0, size);
        },
        (mapped) => new BigInt64Array(mapped.slice(0)),
      );
    } finally {
      resolved.destroy();
      queries.destroy();
    }
  }
}
