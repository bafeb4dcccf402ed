// Builds a kernel in WGSL.
import { isScalar } from "../../../compiler/statement.js";
import {
  type Counters,
  type Elements,
  type Fragments,
  type KernelBody,
  KernelBuilder,
  type Runs,
  type Signature,
} from "../../../kernels/builder.js";
import type { Storage } from "../../../tensor/storage.js";
import type { WebGpuTraits } from "../traits.js";
import { wgsl } from "./dialect.js";
import { gatheredRuns, nativeHalves, pairedHalves, runLayoutOf, scalarAt } from "./elements.js";
import { subgroupMatrices } from "./fragments.js";
import { type Binding, WgslModule, type WgslSource } from "./module.js";

export class WgslBuilder extends KernelBuilder<WgslSource> {
  declare readonly traits: WebGpuTraits;
  readonly dialect = wgsl;
  readonly module = new WgslModule();

  parameter(hint: string, value: number | Storage): string {
    return this.module.parameter(this.name(hint), value);
  }

  elements(
    hint: string,
    storage: Storage,
    { writable = this.written.has(storage) } = {},
  ): Elements {
    const { dtype } = storage;
    if (isScalar(storage)) return scalarAt(this.#arena(), this.parameter("cell", storage), dtype);
    const bind = (type: string): string => this.#bind(hint, { source: storage, writable }, type);
    if (dtype === "f16") {
      return this.#enablesHalves()
        ? nativeHalves(bind("f16"), this.traits.bitcastsHalves)
        : pairedHalves(bind(writable ? "atomic<u32>" : "u32"), writable);
    }
    const array = bind(wgsl.typeOf(dtype));
    return {
      load: (index) => `${array}[${index}]`,
      store: (index, element) => `${array}[${index}] = ${element};`,
    };
  }

  runs(hint: string, storage: Storage, width: number): Runs {
    const { dtype } = storage;
    // WebGPU allows a buffer that is written no second binding, under a wider type.
    if (this.written.has(storage)) return gatheredRuns(this.elements(hint, storage), dtype, width);
    const layout = runLayoutOf(
      dtype,
      width,
      dtype === "f16" && width === 4 && this.#enablesHalves(),
    );
    const array = this.input(hint, storage, layout.type);
    return { ...layout, load: (index) => `${array}[${index}]` };
  }

  input(hint: string, storage: Storage, type: string): string {
    return this.#bind(hint, { source: storage, writable: false }, type);
  }

  output(hint: string, storage: Storage, type: string): string {
    return this.#bind(hint, { source: storage, writable: true }, type);
  }

  partials(storage: Storage): { array: string; first: string } {
    return { array: this.#arena(), first: this.parameter("partials", storage) };
  }

  workgroupVariable(name: string, type: string): void {
    this.module.declarations.push(`var<workgroup> ${name}: ${type};`);
  }

  counters(name: string, length: number): Counters {
    this.workgroupVariable(name, `array<atomic<u32>, ${length}>`);
    return {
      load: (index) => `atomicLoad(&${name}[${index}])`,
      store: (index, count) => `atomicStore(&${name}[${index}], ${count});`,
      add: (index, amount) => `atomicAdd(&${name}[${index}], ${amount});`,
    };
  }

  threadVariable(name: string, type: string): void {
    this.module.declarations.push(`var<private> ${name}: ${type};`);
  }

  define(name: string, parameters: Signature, body: string, result?: string): void {
    const list = Object.entries(parameters).map((pair) => pair.join(": "));
    const head = `fn ${name}(${list.join(", ")})${result ? ` -> ${result}` : ""}`;
    this.module.declarations.push(`${head} {\n${body}\n}`);
  }

  /** WGSL must be shown that all threads go the same way. */
  returnUnless(flag: string): string {
    const guard = this.name("flow_guard");
    this.workgroupVariable(guard, "i32");
    return `if (local == 0u) { ${guard} = ${flag}; }
if (workgroupUniformLoad(&${guard}) == 0) { return; }`;
  }

  fragments(): Fragments {
    return subgroupMatrices(this.module, this.traits.matrixUnits!.edge);
  }

  build(body: KernelBody): WgslSource {
    return this.module.finish(body, this.traits.limits.maxComputeWorkgroupsPerDimension);
  }

  #enablesHalves(): boolean {
    const hasHalves = this.traits.features.has("shader-f16");
    if (hasHalves) this.module.directives.add("enable f16;");
    return hasHalves;
  }

  #arena(): string {
    return this.#bind("flow_arena", { source: "arena", writable: true }, "u32");
  }

  /** One storage may be bound under several types, and each takes a binding. */
  #bind(hint: string, { source, writable }: Binding, type: string): string {
    const { bindings } = this.module;
    let binding = bindings.find(
      (old) => old.source === source && old.type === type && old.writable === writable,
    );
    if (!binding) bindings.push((binding = { source, writable, type, name: this.name(hint) }));
    return binding.name;
  }
}
