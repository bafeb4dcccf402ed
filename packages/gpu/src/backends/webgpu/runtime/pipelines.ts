// Compiles kernels, in parallel, and shares the pipelines between captures.
import { FlowError } from "@flow/core";
import { messageOf } from "../../../arguments.js";
import { RecentCache } from "../../recent-cache.js";
import type { KernelSource } from "../kernels/builder.js";
import { linkLibrary } from "../numbers/index.js";
import { COMPUTE_STAGE, type Gpu } from "./gpu.js";

export interface Pipeline {
  readonly pipeline: GPUComputePipeline;
  readonly layout: GPUBindGroupLayout;
}

/** Quotes the line at fault if it is the user's own. */
function describeError(
  { message, lineNum, linePos }: GPUCompilationMessage,
  source: KernelSource,
): string {
  const lines = source.preamble?.split("\n") ?? [];
  if (lineNum < 1 || lineNum > lines.length) return message;
  const pointer = `${" ".repeat(Math.max(0, linePos - 1))}^`;
  return `line ${lineNum}, column ${linePos} of wgsl: ${message}\n${lines[lineNum - 1]}\n${pointer}`;
}

export class Pipelines {
  readonly #cache = new RecentCache<Promise<Pipeline>>();

  constructor(readonly gpu: Gpu) {}

  /** @param name of the operations, for errors */
  compile(source: KernelSource, name: string): Promise<Pipeline> {
    return this.#cache.get(source.code, () => this.#compile(source, name));
  }

  async #compile(source: KernelSource, name: string): Promise<Pipeline> {
    const { device, traits, stats } = this.gpu;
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
      // The layout is spelt out, because "auto" drops the bindings that the code does not use.
      const { layout, compiling } = await this.gpu.checked(() => {
        module = device.createShaderModule({ code: linkLibrary(source.code, traits) });
        const layout = device.createBindGroupLayout({ entries });
        const compiling = device.createComputePipelineAsync({
          layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
          compute: { module, entryPoint: "flow_main" },
        });
        // If the module is at fault, nobody comes to wait for this.
        compiling.catch(() => {});
        return { layout, compiling };
      });
      return { layout, pipeline: await compiling };
    } catch (cause) {
      this.#cache.forget(source.code);
      this.gpu.requireNotLost();
      const info = await module?.getCompilationInfo();
      const error = info?.messages.find(({ type }) => type === "error");
      const detail = error ? describeError(error, source) : messageOf(cause);
      throw new FlowError("SHADER_ERROR", `${name}: the kernel does not compile: ${detail}`, {
        cause,
      });
    }
  }
}
