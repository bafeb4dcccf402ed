// A plan on a WebGPU device. Its first run allocates and binds; a replay only records commands.
import { FlowError } from "@flow/core";
import type { Plan } from "../../compiler/plan.js";
import { shareScratch, type Region } from "../../compiler/share-scratch.js";
import { type Block, isLoop, itemsOf, mapStretches } from "../../compiler/statement.js";
import { roundUp } from "../../tensor/layout.js";
import { Storage } from "../../tensor/storage.js";
import type { Program, RunOptions } from "../backend.js";
import { bytesOfRegion } from "../residency.js";
import { BindGroups } from "./runtime/bind-groups.js";
import { USAGE } from "./runtime/gpu.js";
import type { Allocation, Memory } from "./runtime/memory.js";
import type { Pipeline, Pipelines } from "./runtime/pipelines.js";
import { type Command, Player } from "./runtime/player.js";
import type { WebGpuTraits } from "./traits.js";
import { storagesOf, translate, type Unlinked, type UnlinkedDispatch } from "./translate.js";

function uniformBytes(words: number): number {
  return roundUp(4 * words, 16);
}

export class WebGpuProgram implements Program {
  readonly ready: Promise<void>;
  readonly #plan: Plan;
  readonly #memory: Memory;
  readonly #unlinked: Block<Unlinked>;
  readonly #regions: Map<Storage, Region>;
  readonly #pipelines = new Map<Promise<Pipeline>, Pipeline>();
  #places: Map<Region, Allocation> | undefined;
  #uniforms: Allocation | undefined;
  #linked: { readonly commands: Block<Command>; readonly arena: GPUBuffer } | undefined;

  constructor(plan: Plan, memory: Memory, pipelines: Pipelines, traits: WebGpuTraits) {
    this.#plan = plan;
    this.#memory = memory;
    this.#unlinked = translate(plan, traits, pipelines);
    this.#regions = shareScratch(this.#unlinked, storagesOf);
    const names = new Map(this.#dispatches().map((each) => [each.compiling, each.effort.name]));
    const compiled = Array.from(names, ([compiling, name]) => this.#keep(compiling, name));
    this.ready = Promise.all(compiled).then(() => {});
  }

  get bytes(): number {
    const allocations = [...(this.#places?.values() ?? []), this.#uniforms];
    return allocations.reduce((sum, allocation) => sum + (allocation?.bytes ?? 0), 0);
  }

  run(options: RunOptions): Promise<number | undefined> {
    return this.#run(options).catch((error) => Promise.reject(this.#memory.gpu.typed(error)));
  }

  dispose(): void {
    for (const allocation of this.#places?.values() ?? []) this.#memory.free(allocation);
    if (this.#uniforms) this.#memory.free(this.#uniforms);
    this.#linked = undefined;
    this.#pipelines.clear();
  }

  /** Captures share pipelines, and their failures, so each adds its own name to those. */
  async #keep(compiling: Promise<Pipeline>, name: string): Promise<void> {
    try {
      this.#pipelines.set(compiling, await compiling);
    } catch (error) {
      const { code, message, cause } = this.#memory.gpu.typed(error);
      throw code === "SHADER_ERROR" ? new FlowError(code, `${name}: ${message}`, { cause }) : error;
    }
  }

  async #run(options: RunOptions): Promise<number | undefined> {
    const memory = this.#memory;
    const { recorder, arena } = memory;
    const { uses } = this.#plan;
    memory.gpu.requireNotLost();
    if (uses.some((use) => memory.lacks(use))) {
      const { profiler } = recorder;
      await memory.stage(uses, profiler && ((span) => profiler.uploaded(span, options.position)));
    }
    if (memory.haveMoved(uses)) this.#linked = undefined;
    if (!this.#places) await this.#allocate();
    if (this.#linked?.arena !== arena.buffer) await this.#link();

    const { commands } = this.#linked!;
    const look = (guard: Storage): Promise<boolean> =>
      recorder.look(arena.buffer, this.#placeOf(guard).offset);
    const stoppedAt = await new Player(recorder, look, options).play(commands);
    for (const { storage } of uses) memory.replicaOf(storage)!.allocation.lastUse = recorder.serial;
    if (stoppedAt === undefined) return undefined;
    // A step may make several commands, but loops stay one to one.
    const loopsBefore = commands.slice(0, stoppedAt).filter(isLoop).length;
    return this.#plan.steps.indexOf(this.#plan.steps.filter(isLoop)[loopsBefore]);
  }

  #dispatches(): UnlinkedDispatch[] {
    return itemsOf(this.#unlinked).filter((command) => "compiling" in command);
  }

  #placeOf(storage: Storage): Allocation {
    const region = this.#regions.get(storage);
    return region ? this.#places!.get(region)! : this.#memory.replicaOf(storage)!.allocation;
  }

  async #allocate(): Promise<void> {
    const memory = this.#memory;
    const regions = [...new Set(this.#regions.values())];
    const partials = regions.filter(({ role }) => role === "partials");
    const own = regions.filter(({ role }) => role !== "partials");
    await memory.reserve(own.filter(({ role }) => role === "scalar").length, partials.length);
    const sizeOf = (region: Region): number | "cell" =>
      region.role === "scalar" ? "cell" : bytesOfRegion(region);
    const allocations = await memory.allocate(
      own.map((region) => ({ owner: this, size: sizeOf(region) })),
    );
    this.#places = new Map([
      ...own.map((region, i) => [region, allocations[i]] as const),
      ...partials.map(
        (region, i) => [region, { offset: memory.arena.partialsAt(i), bytes: 0 }] as const,
      ),
    ]);
  }

  /** Lays every distinct block of parameters out in one array. */
  #layOutUniforms(): { data: Uint32Array<ArrayBuffer>; offsets: Map<readonly unknown[], number> } {
    const alignment = this.#memory.gpu.support.limits.minUniformBufferOffsetAlignment;
    const distinct = new Map<string, { offset: number; words: number[] }>();
    const offsets = new Map<readonly unknown[], number>();
    let size = 0;
    for (const block of this.#dispatches().flatMap(({ uniforms }) => uniforms)) {
      const words = block.map((p) => (p instanceof Storage ? this.#placeOf(p).offset / 4 : p));
      const key = words.join();
      if (!distinct.has(key)) {
        distinct.set(key, { offset: size, words });
        size += roundUp(uniformBytes(words.length), alignment);
      }
      offsets.set(block, distinct.get(key)!.offset);
    }
    const data = new Uint32Array(Math.max(4, size / 4));
    for (const { offset, words } of distinct.values()) data.set(words, offset / 4);
    return { data, offsets };
  }

  async #link(): Promise<void> {
    const { gpu, arena } = this.#memory;
    const { data, offsets } = this.#layOutUniforms();
    const usage = USAGE.uniform | USAGE.copyTarget;
    this.#uniforms ??= (
      await this.#memory.allocate([{ owner: this, size: data.byteLength, usage }])
    )[0];
    const uniforms = this.#uniforms.buffer!;
    const bufferOf = (source: Storage | GPUBuffer | "arena"): GPUBuffer => {
      if (source === "arena") return arena.buffer;
      return source instanceof Storage ? this.#placeOf(source).buffer! : source;
    };
    const bindGroups = new BindGroups(gpu.device);
    const link = (command: Unlinked): Command => {
      if (!("compiling" in command)) {
        return { ...command, from: bufferOf(command.from), to: bufferOf(command.to) };
      }
      const { pipeline, layout, groupIndex } = this.#pipelines.get(command.compiling)!;
      const bindGroup = bindGroups.of(layout, [
        ...command.bindings.map(({ source, bytes }) => ({ buffer: bufferOf(source), size: bytes })),
        ...command.uniforms.map((block) => ({
          buffer: uniforms,
          offset: offsets.get(block),
          size: uniformBytes(block.length),
        })),
      ]);
      const { grid, effort, guard, estimatedMs } = command;
      return { pipeline, groupIndex, bindGroup, grid, effort, guard, estimatedMs };
    };
    const commands = await gpu.checked(() => {
      gpu.queue.writeBuffer(uniforms, 0, data);
      return mapStretches(this.#unlinked, (stretch: Unlinked[]) => stretch.map(link));
    });
    this.#linked = { commands, arena: arena.buffer };
  }
}
