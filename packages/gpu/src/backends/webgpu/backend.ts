import type { Plan } from "../../compiler/plan.js";
import type { Limits } from "../../compiler/step.js";
import type { Outcome, Storage } from "../../tensor/storage.js";
import type { Backend, DeviceInfo, DeviceStats, Program, SubmissionReport } from "../backend.js";
import { WebGpuProgram } from "./program.js";
import { Arena } from "./runtime/arena.js";
import type { Gpu } from "./runtime/gpu.js";
import { Memory } from "./runtime/memory.js";
import { Pipelines } from "./runtime/pipelines.js";
import { Recorder } from "./runtime/recorder.js";
import { Transfers } from "./runtime/transfers.js";
import { limitsOf, traitsOf, type WebGpuTraits } from "./traits.js";

export class WebGpuBackend implements Backend {
  readonly info: DeviceInfo;
  readonly stats: DeviceStats;
  readonly limits: Limits;
  readonly #traits: WebGpuTraits;
  readonly #memory: Memory;
  readonly #pipelines: Pipelines;

  constructor(gpu: Gpu) {
    this.info = gpu.info;
    this.stats = gpu.stats;
    this.limits = limitsOf(gpu.support);
    this.#traits = traitsOf(gpu.support);
    const transfers = new Transfers(gpu);
    this.#memory = new Memory(gpu, new Recorder(gpu, transfers), new Arena(gpu), transfers);
    this.#pipelines = new Pipelines(gpu);
  }

  compile(plan: Plan): Program {
    return new WebGpuProgram(plan, this.#memory, this.#pipelines, this.#traits);
  }

  reaches(storage: Storage): boolean {
    return this.#memory.reaches(storage);
  }

  wrote(storage: Storage, outcome: Outcome): void {
    storage.wroteOn(this.#memory, outcome);
  }

  onShortage(relieve: () => void): void {
    this.#memory.onShortage = relieve;
  }

  openSubmission(profile: boolean): void {
    this.#memory.recorder.open(profile);
  }

  closeSubmission(): Promise<SubmissionReport> {
    return this.#memory.recorder.close();
  }

  async close(): Promise<void> {
    const { gpu, arena, transfers } = this.#memory;
    await this.#memory.evacuate();
    arena.destroy();
    transfers.destroy();
    this.#pipelines.clear();
    gpu.close();
  }
}
