// Compiles kernels, in parallel, and shares the pipelines between captures.
import { FlowError } from "@flow/core";
import { messageOf } from "../../../arguments.js";
import { RecentCache } from "../../recent-cache.js";
import type { WgslSource } from "../wgsl/module.js";
import { linkLibrary } from "../numbers/index.js";
import { COMPUTE_STAGE, type Gpu } from "./gpu.js";

export interface Pipeline {
  readonly pipeline: GPUComputePipeline;
  readonly layout: GPUBindGroupLayout;
  /** The index of its bind group. */
  readonly groupIndex: number;
}

/** Dawn would print this warning about a user's code. It shares the first line, so that the numbers hold. */
const QUIET = "diagnostic(off, chromium.unreachable_code); ";

/** Quotes the line at fault if it is the user's own. */
function describeError(error: GPUCompilationMessage, source: WgslSource): string {
  const [{ lineNum }, message] = [error, error.message.trim()];
  const linePos = lineNum === 1 ? error.linePos - QUIET.length : error.linePos;
  const lines = source.preamble?.split("\n") ?? [];
  if (lineNum < 1 || lineNum > lines.length) return message;
  const located = `line ${lineNum}, column ${linePos} of wgsl: ${message}`;
  // Naga's messages come with an excerpt.
  if (message.includes("┌─")) return located;
  return `${located}\n${lines[lineNum - 1]}\n${" ".repeat(Math.max(0, linePos - 1))}^`;
}

export class Pipelines {
  readonly #cache = new RecentCache<Promise<Pipeline>>();

  constructor(readonly gpu: Gpu) {}

  compile(source: WgslSource, groupIndex: number): Promise<Pipeline> {
    const code = `${source.code}\nconst flow_group = ${groupIndex};`;
    return this.#cache.get(code, () => this.#compile({ ...source, code }, groupIndex));
  }

  clear(): void {
    this.#cache.clear();
  }

  async #compile(source: WgslSource, groupIndex: number): Promise<Pipeline> {
    const { device, stats } = this.gpu;
    stats.pipelines++;
    const types: GPUBufferBindingType[] = [
      ...source.bindings.map(({ writable }) => (writable ? "storage" : "read-only-storage")),
      ...source.uniforms.map(() => "uniform" as const),
    ];
    const entries = types.map((type, binding) => ({
      binding,
      visibility: COMPUTE_STAGE,
      buffer: { type },
    }));
    let module: GPUShaderModule | undefined;
    try {
      return await this.gpu.checked(async () => {
        const code = (source.preamble === undefined ? "" : QUIET) + linkLibrary(source.code);
        module = device.createShaderModule({ code });
        // The layout is spelt out, because "auto" drops the bindings that the code does not use.
        const layout = device.createBindGroupLayout({ entries });
        const pipeline = await device.createComputePipelineAsync({
          layout: device.createPipelineLayout({
            bindGroupLayouts: [...Array(groupIndex).fill(null), layout],
          }),
          compute: { module, entryPoint: "flow_main" },
        });
        return { layout, pipeline, groupIndex };
      });
    } catch (failure) {
      this.#cache.forget(source.code);
      const { code, cause } = this.gpu.typed(failure);
      if (code !== "GPU_ERROR") throw failure;
      const info = await module?.getCompilationInfo().catch(() => undefined);
      const error = info?.messages.find(({ type }) => type === "error");
      const detail = error ? describeError(error, source) : messageOf(cause);
      throw new FlowError("SHADER_ERROR", `the kernel does not compile: ${detail}`, { cause });
    }
  }
}
