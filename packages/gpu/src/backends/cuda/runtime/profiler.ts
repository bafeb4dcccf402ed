// Times a submission's kernels. A loop's body may hold no events, so tiny kernels before and after
// each step write the GPU's clock to a log.
import type { Span } from "@flow/core/internal";
import type { SubmissionReport } from "../../backend.js";
import type { UploadSpan } from "../../residency.js";
import { type Effort, MAX_SPANS } from "../../spans.js";
import { EXACT } from "../cpp/builder.js";
import { type Launch, withArguments } from "./graph.js";
import type { Memory } from "./memory.js";
import type { Compilable, CompiledKernel } from "./modules.js";

/** Each entry is four words: its label, one unused, and the clock. The first word counts entries. */
const ENTRIES = 3 * MAX_SPANS;
export const LOG_BYTES = 16 * (1 + ENTRIES);

/** A label is twice a step's number, plus one at its end; or this, at the start of a run. */
const NEW_RUN = 2 ** 32 - 1;

export const STAMP: Compilable = {
  header: "",
  options: EXACT,
  code: /* cuda */ `
typedef unsigned long long u64;
__device__ __forceinline__ u64 flow_clock() { u64 now; asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now)); return now; }
struct flow_Given { unsigned label; };

extern "C" __global__ void __launch_bounds__(1) flow_main(u64* log, const flow_Given given) {
  const u64 now = flow_clock();
  if (given.label % 2 == 0) atomicAdd((unsigned*)log + 1, 1u);
  const unsigned entry = atomicAdd((unsigned*)log, 1u);
  if (entry >= ${ENTRIES}) return;
  log[2 + 2 * entry] = given.label;
  log[3 + 2 * entry] = now;
}`,
};

/** The device's log, and the kernel that writes to it. */
export interface Log {
  readonly address: bigint;
  readonly kernel: CompiledKernel;
}

export function stampFor({ address, kernel }: Log, label: number): Launch {
  return { kernel, groups: 1, workgroupSize: 1, pointers: [address], words: [label] };
}

interface Run {
  readonly position: number;
  readonly efforts: readonly Effort[];
}

/** A profiled submission keeps to the first stream, so that the runs follow each other in the log. */
export class Profiler {
  readonly #uploads: Span[] = [];
  readonly #runs: Run[] = [];
  #log: Log | undefined;
  #start = 0;

  constructor(readonly memory: Memory) {}

  uploaded(span: UploadSpan, position: number): void {
    this.#uploads.push({ ...span, kind: "upload", position, flops: 0 });
  }

  /** Call it before the run's graphs are launched. */
  startRun(log: Log, run: Run): void {
    const { context, streams } = this.memory;
    const { handle } = streams.first;
    if (!this.#log) context.call("cuMemsetD8Async", log.address, 0, 16, handle);
    if (!this.#log) this.#start = performance.now();
    this.#log = log;
    this.#runs.push(run);
    withArguments(context, stampFor(log, NEW_RUN), (list) =>
      context.call("cuLaunchKernel", log.kernel.entry, 1, 1, 1, 1, 1, 1, 0, handle, list, 0),
    );
  }

  /** Call it as the submission closes. The next one may not start a run until it has resolved. */
  async report(): Promise<Omit<SubmissionReport, "failure">> {
    if (!this.#log) return { spans: this.#uploads, droppedSpans: 0 };
    const { transfers, streams } = this.memory;
    const words = new Uint32Array(LOG_BYTES / 4);
    await streams.first.finished();
    const done = performance.now();
    await transfers.download({ address: this.#log.address, dtype: "u32", first: 0 }, words);
    const kernels = this.#spansIn(words, done).slice(0, MAX_SPANS);
    return { spans: [...this.#uploads, ...kernels], droppedSpans: words[1] - kernels.length };
  }

  #spansIn(words: Uint32Array, done: number): Span[] {
    const cells = new BigInt64Array(words.buffer);
    const count = Math.min(words[0], ENTRIES);
    const timeOf = (entry: number): number => Number(cells[3 + 2 * entry] - cells[3]) / 1e6;
    // The last entry was made just before `done`, unless the log ran full.
    const origin = count < ENTRIES ? done - timeOf(count - 1) : this.#start;
    const spans: Span[] = [];
    const starts = new Map<number, number>();
    for (let entry = 0, run = -1; entry < count; entry++) {
      const [label, time] = [words[4 + 4 * entry], origin + timeOf(entry)];
      if (label === NEW_RUN) run++;
      else if (label % 2 === 0) starts.set(label, time);
      else {
        const [{ position, efforts }, start] = [this.#runs[run], starts.get(label - 1)!];
        spans.push({
          ...efforts[label >> 1],
          kind: "kernel",
          position,
          start,
          duration: time - start,
        });
      }
    }
    return spans.sort((a, b) => a.start - b.start);
  }
}
