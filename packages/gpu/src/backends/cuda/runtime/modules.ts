// Compiles kernels and loads them, once for all of a device's captures.
import { deviceClosed } from "../../backend.js";
import { RecentCache } from "../../recent-cache.js";
import type { CudaSource } from "../cpp/builder.js";
import { Compiler } from "../nvrtc.js";
import type { Context } from "./context.js";

/** Its module stays loaded for as long as this object is held. */
export interface LoadedKernel {
  readonly entry: bigint;
}

export type Compilable = Pick<CudaSource, "header" | "code" | "options">;

export class Modules {
  readonly #compiler: Compiler;
  readonly #cache = new RecentCache<Promise<LoadedKernel>>();
  readonly #loaded = new Set<bigint>();
  readonly #dropped = new FinalizationRegistry<bigint>((module) => this.#unload(module));

  constructor(readonly context: Context) {
    const { libraries, version, computeCapability } = context.adapter;
    this.#compiler = new Compiler(libraries, version, computeCapability);
  }

  load(source: Compilable): Promise<LoadedKernel> {
    return this.#cache.get(source.code, () => {
      const loading = this.#load(source);
      // A capture reports this, unless it is refused before it comes to wait.
      loading.catch(() => this.#cache.forget(source.code));
      return loading;
    });
  }

  destroy(): void {
    this.#cache.clear();
    for (const module of this.#loaded) this.#unload(module);
  }

  async #load({ header, code, options }: Compilable): Promise<LoadedKernel> {
    const { context } = this;
    context.stats.pipelines++;
    const image = await this.#compiler.compile(header + code, options);
    if (context.isClosed) throw deviceClosed(context.adapter.info);
    const module = context.create("cuModuleLoadData", image);
    this.#loaded.add(module);
    const kernel = { entry: context.create("cuModuleGetFunction", module, "flow_main") };
    this.#dropped.register(kernel, module);
    return kernel;
  }

  #unload(module: bigint): void {
    if (this.#loaded.delete(module)) this.context.release("cuModuleUnload", module);
  }
}
