// A plan on a CUDA device. Its first run allocates and builds graphs; a replay only launches them.
import { FlowError } from "@flow/core";
import type { Plan } from "../../compiler/plan.js";
import { type Region, shareScratch } from "../../compiler/share-scratch.js";
import { type Block, isLoop, itemsOf, type Loop, type Scratch } from "../../compiler/statement.js";
import { PARTIALS_BYTES } from "../../kernels/frame.js";
import type { Traits } from "../../kernels/traits.js";
import { roundUp } from "../../tensor/layout.js";
import type { Storage } from "../../tensor/storage.js";
import type { Program, RunOptions } from "../backend.js";
import { bytesOfRegion } from "../residency.js";
import { type Linkage, Linker, needsSteering } from "./linker.js";
import { Player } from "./player.js";
import type { Allocation, Memory } from "./runtime/memory.js";
import type { LoadedKernel, Modules } from "./runtime/modules.js";
import type { Log, Profiler } from "./runtime/profiler.js";
import { STEERING, type Steering } from "./runtime/steering.js";
import type { Claim } from "./runtime/streams.js";
import { type Command, translate, workspaceClaimsOf } from "./translate.js";

/** What a device's programs share. */
export interface Runtime {
  readonly traits: Traits;
  readonly memory: Memory;
  readonly modules: Modules;
  readonly steering: Steering;
  /** The open submission's, if it is profiled. */
  readonly profiler: Profiler | undefined;
  /** Resolves once no earlier submission needs the log. */
  openLog(): Promise<Log>;
  /** Gives a list for instantiated graphs, which are destroyed by `dispose` or with `owner`. */
  executablesOf(owner: object): { readonly list: bigint[]; dispose(): void };
}

/** Steps that share scratch cannot overlap, so small regions rest while a few others are used. */
function restingFor({ bytes }: Scratch): number {
  return bytes <= 2 ** 22 ? 8 : 0;
}

function steeredIn(block: Block<Command>): (Command | Loop<Command>)[] {
  return block
    .filter(needsSteering)
    .flatMap((item) => [item, ...(isLoop(item) ? steeredIn(item.body) : [])]);
}

export class CudaProgram implements Program {
  readonly ready: Promise<void>;
  readonly #plan: Plan;
  readonly #runtime: Runtime;
  readonly #commands: Block<Command>;
  readonly #claims: readonly Claim[];
  readonly #kernels = new Map<Promise<LoadedKernel>, LoadedKernel>();
  #steer: LoadedKernel | undefined;
  #scratch: Allocation | undefined;
  #linkage: Linkage | undefined;
  #executables: ReturnType<Runtime["executablesOf"]> | undefined;
  #players: { plain?: Player; profiled?: Player } = {};

  constructor(plan: Plan, runtime: Runtime) {
    this.#plan = plan;
    this.#runtime = runtime;
    this.#commands = translate(plan, runtime.traits, runtime.modules);
    const claims = plan.uses.map(({ storage, writes }) => ({ resource: storage, writes }));
    this.#claims = [
      ...claims,
      ...workspaceClaimsOf(itemsOf(this.#commands)),
      { resource: this, writes: true },
    ];
    this.ready = this.#compile();
  }

  async run({ signal, position }: RunOptions): Promise<number | undefined> {
    const { memory, profiler } = this.#runtime;
    const { uses } = this.#plan;
    memory.context.requireNotLost();
    const lacking = uses.filter((use) => memory.lacks(use));
    // An upload is a write, for the runs that follow.
    const uploads = lacking.map(({ storage }) => ({ resource: storage, writes: true }));
    if (!profiler) memory.streams.choose([...this.#claims, ...uploads]);
    if (lacking.length > 0) {
      await memory.stage(lacking, profiler && ((span) => profiler.uploaded(span, position)));
    }
    this.#linkage ??= await this.#allocate();
    if (!profiler) return (this.#players.plain ??= this.#link(undefined)).play(signal);
    const log = await this.#runtime.openLog();
    const player = (this.#players.profiled ??= this.#link(log));
    profiler.startRun(log, { position, efforts: player.linker.efforts });
    return player.play(signal);
  }

  dispose(): void {
    if (this.#scratch) this.#runtime.memory.free(this.#scratch);
    this.#executables?.dispose();
    this.#players = {};
    this.#kernels.clear();
  }

  async #compile(): Promise<void> {
    const names = new Map<Promise<LoadedKernel>, string>();
    for (const command of itemsOf(this.#commands)) {
      if (command.kind !== "kernels") continue;
      for (const { loading } of command.launches) names.set(loading, command.effort.name);
    }
    const steer = this.#commands.some(needsSteering)
      ? this.#runtime.modules.load(STEERING)
      : undefined;
    await Promise.all(Array.from(names, ([loading, name]) => this.#keep(loading, name)));
    this.#steer = await steer;
  }

  /** Captures share kernels, and their failures, so each adds its own name to those. */
  async #keep(loading: Promise<LoadedKernel>, name: string): Promise<void> {
    try {
      this.#kernels.set(loading, await loading);
    } catch (error) {
      if (!(error instanceof FlowError && error.code === "SHADER_ERROR")) throw error;
      throw new FlowError(error.code, `${name}: ${error.message}`);
    }
  }

  /** All of the program's scratch and counters lie in one allocation. */
  async #allocate(): Promise<Linkage> {
    const { memory, steering } = this.#runtime;
    const storagesOf = ({ bindings }: Command): Storage[] => bindings.map(({ storage }) => storage);
    const regions = shareScratch(this.#commands, storagesOf, restingFor);
    const offsets = new Map<object, number>();
    let end = 0;
    const place = (tenant: object, bytes: number): void => {
      // Arrays start on a cache line, or cuBLAS would take slower kernels.
      offsets.set(tenant, (end = roundUp(end, bytes > 16 ? 256 : 16)));
      end += bytes;
    };
    const sizeOf = (region: Region): number =>
      region.role === "partials" ? PARTIALS_BYTES : bytesOfRegion(region);
    for (const region of new Set(regions.values())) place(region, sizeOf(region));
    for (const item of steeredIn(this.#commands)) place(item, 8);
    if (end > 0) [this.#scratch] = await memory.allocate([{ owner: this, bytes: end }]);
    const inScratch = (tenant: object): bigint =>
      this.#scratch!.address + BigInt(offsets.get(tenant)!);
    return {
      steering,
      steer: this.#steer,
      kernels: this.#kernels,
      addressOf: (storage) =>
        regions.has(storage)
          ? inScratch(regions.get(storage)!)
          : memory.replicaOf(storage)!.allocation.address,
      resourceOf: (storage) => regions.get(storage) ?? storage,
      counterOf: inScratch,
    };
  }

  #link(log: Log | undefined): Player {
    const { list } = (this.#executables ??= this.#runtime.executablesOf(this));
    return new Player(this.#runtime.memory, new Linker(this.#linkage!, log), this.#commands, list);
  }
}
