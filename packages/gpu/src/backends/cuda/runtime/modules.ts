// Compiles kernels and loads them, once for all of a device's captures.
import { deviceClosed } from "../../backend.js";
import { RecentCache } from "../../recent-cache.js";
import type { CudaSource } from "../cpp/builder.js";
import { Compiler } from "../nvrtc.js";
import type { Context } from "./context.js";

/** Its module is loaded when `entry` is first read, and stays for as long as this object is held. */
export class CompiledKernel {
  #state: Uint8Array | bigint;

  constructor(
    image: Uint8Array,
    readonly load: (image: Uint8Array, owner: CompiledKernel) => bigint,
  ) {
    this.#state = image;
  }

  get isLoaded(): boolean {
    return typeof this.#state === "bigint";
  }

  get entry(): bigint {
    if (typeof this.#state !== "bigint") this.#state = this.load(this.#state, this);
    return this.#state;
  }
}

export type Compilable = Pick<CudaSource, "header" | "code" | "options">;

export class Modules {
  readonly #compiler: Compiler;
  readonly #cache = new RecentCache<Promise<CompiledKernel>>();
  readonly #loaded = new Set<bigint>();
  readonly #dropped = new FinalizationRegistry<bigint>((module) => this.#unload(module));

  constructor(readonly context: Context) {
    const { libraries, version, computeCapability } = context.adapter;
    this.#compiler = new Compiler(libraries, version, computeCapability);
  }

  compile(source: Compilable): Promise<CompiledKernel> {
    return this.#cache.get(source.code, () => {
      const compiling = this.#compile(source);
      // A capture reports this, unless it is refused before it comes to wait.
      compiling.catch(() => this.#cache.forget(source.code));
      return compiling;
    });
  }

  destroy(): void {
    this.#cache.clear();
    for (const module of this.#loaded) this.#unload(module);
  }

  async #compile({ header, code, options }: Compilable): Promise<CompiledKernel> {
    const { context } = this;
    context.stats.pipelines++;
    const image = await this.#compiler.compile(header + code, options);
    if (context.isClosed) throw deviceClosed(context.adapter.info);
    return new CompiledKernel(image, this.#load);
  }

  readonly #load = (image: Uint8Array, owner: CompiledKernel): bigint => {
    const module = this.context.create("cuModuleLoadData", image);
    this.#loaded.add(module);
    this.#dropped.register(owner, module);
    return this.context.create("cuModuleGetFunction", module, "flow_main");
  };

  #unload(module: bigint): void {
    if (this.#loaded.delete(module)) this.context.releaseAfterLoops("cuModuleUnload", module);
  }
}
