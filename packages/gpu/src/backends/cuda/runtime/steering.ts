// Decides on the device whether a conditional node runs, and lets the host stop loops.
import type { StopSignal } from "@flow/core/internal";
import { nodeProcess } from "../../node.js";
import { EXACT } from "../cpp/builder.js";
import type { Context, Pinned } from "./context.js";
import type { Launch } from "./graph.js";
import type { Compilable, CompiledKernel } from "./modules.js";

export const STEERING: Compilable = {
  header: "",
  options: EXACT,
  code: /* cuda */ `
typedef unsigned long long u64;
extern "C" __device__ void cudaGraphSetConditional(u64 condition, unsigned value);
struct Signals { volatile unsigned stop; unsigned stoppedAt, dispatches; };
struct flow_Given { u64 condition, rounds; unsigned isEntry, hasFlag, mayStop, step, dispatches, unused; };

extern "C" __global__ void __launch_bounds__(1)
flow_main(u64* counter, const int* flag, Signals* signals, const flow_Given given) {
  const bool stops = given.mayStop && signals->stop;
  const u64 made = *counter = given.isEntry ? 0 : *counter + 1;
  const bool hasMore = made < given.rounds && (!given.hasFlag || *flag != 0);
  if (hasMore && stops) atomicMin(&signals->stoppedAt, given.step);
  if (made > 0 && (stops || !hasMore)) atomicAdd(&signals->dispatches, made * given.dispatches);
  cudaGraphSetConditional(given.condition, hasMore && !stops);
}`,
};

/** Sets `condition` if fewer than `rounds` have been made, and the flag is set, and no stop is wanted. */
export interface Decision {
  readonly condition: bigint;
  /** Where the rounds are counted. The entry starts the count, and each later decision adds one. */
  readonly counter: bigint;
  readonly isEntry: boolean;
  readonly rounds: number;
  readonly flag: bigint | undefined;
  /** The plan's step to report if a stop takes effect; undefined where none may. */
  readonly step: number | undefined;
  /** In a round. */
  readonly dispatches: number;
}

const [STOP, STOPPED_AT, DISPATCHES] = [0, 1, 2];
const NOWHERE = 2 ** 32 - 1;

/** One run with loops is under way at a time, so a device needs only one set of signals. */
export class Steering {
  readonly #pinned: Pinned;
  readonly #signals: Uint32Array;

  constructor(readonly context: Context) {
    this.#pinned = context.pin(16);
    this.#signals = new Uint32Array(this.#pinned.buffer);
  }

  launchFor(kernel: CompiledKernel, decision: Decision): Launch {
    const { condition, counter, isEntry, rounds, flag, step, dispatches } = decision;
    const wide = new Uint32Array(BigUint64Array.of(condition, BigInt(rounds)).buffer);
    const switches = [isEntry, flag !== undefined, step !== undefined].map(Number);
    return {
      kernel,
      groups: 1,
      workgroupSize: 1,
      pointers: [counter, flag ?? counter, this.#pinned.address],
      words: [...wide, ...switches, step ?? 0, dispatches, 0],
    };
  }

  /** Gives the step whose loop the signal stopped, if any. `run` starts the work and awaits its end. */
  async watch(
    signal: StopSignal | undefined,
    run: () => Promise<void>,
  ): Promise<number | undefined> {
    const signals = this.#signals;
    const stop = (): void => void (signals[STOP] = 1);
    signals.set([Number(signal?.aborted ?? false), NOWHERE, 0]);
    signal?.addEventListener("abort", stop);
    // Node cannot exit while a thread waits for the loop.
    nodeProcess()!.on("exit", stop);
    try {
      await this.context.loops.during(run);
    } finally {
      signal?.removeEventListener("abort", stop);
      nodeProcess()!.off("exit", stop);
    }
    this.context.stats.dispatches += signals[DISPATCHES];
    return signals[STOPPED_AT] === NOWHERE ? undefined : signals[STOPPED_AT];
  }

  destroy(): void {
    this.context.release("cuMemFreeHost", this.#pinned.address);
  }
}
