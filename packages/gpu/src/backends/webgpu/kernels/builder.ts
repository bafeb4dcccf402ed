// Gathers one kernel's bindings, parameters and declarations while its code is written.
//
// Sizes, offsets and numbers go in as parameters, never into the text, so that kernels which differ
// only in those share a pipeline.
import type { NumberType } from "../../../compiler/operators.js";
import type { Storage } from "../../../tensor/storage.js";
import { fromWords } from "../numbers/index.js";
import type { Traits } from "../traits.js";

/** 32 bits, or the place of a word's or a partial result's storage in the device's `words`. */
export type Parameter = number | Storage;

export interface Binding {
  /** `words` is the device's one buffer of single elements and partial results. */
  readonly source: Storage | "words";
  readonly writable: boolean;
  /** Binds only so many bytes, for code that asks `arrayLength`. */
  readonly bytes?: number;
}

export interface KernelSource {
  /** Without the number library, and without `flow_slot`, the index of its one bind group. */
  readonly code: string;
  /** The storage buffers come first, then the uniform ones. */
  readonly bindings: readonly Binding[];
  readonly uniforms: readonly (readonly Parameter[])[];
  readonly grid: readonly [number, number];
  /** The user's own part, at the top of `code`. */
  readonly preamble: string | undefined;
}

export interface KernelBody {
  readonly workgroupSize: number;
  /** Any count: the grid is folded to fit the device's limit. */
  readonly groups: number;
  /** Statements, which may use the u32s `group`, `groupCount` and `local`. */
  readonly body: string;
}

/** WGSL promises a structure 1023 members. The rest go in an array, which starts on 16 bytes. */
const NAMED_PARAMETERS = 1020;

function bitsOf(type: NumberType, value: number): number[] {
  if (type === "i32" || type === "u32") return [value >>> 0];
  return [...new Uint32Array((type === "f32" ? Float32Array : Float64Array).of(value).buffer)];
}

export class KernelBuilder {
  readonly #counts = new Map<string, number>();
  readonly #directives = new Set<string>();
  readonly #builtins = new Set<string>();
  readonly #declarations: string[] = [];
  readonly #bindings: (Binding & { name: string; type: string })[] = [];
  readonly #parameters = new Map<string, Parameter>([["zero", 0]]);
  readonly #uniforms: { name: string; bits: number }[] = [];
  #preamble: string | undefined;

  constructor(readonly traits: Traits) {}

  /** `hint`, made unique within the kernel. */
  name(hint: string): string {
    const count = this.#counts.get(hint) ?? 0;
    this.#counts.set(hint, count + 1);
    return `${hint}_${count}`;
  }

  /** A u32 expression. A negative value wraps, which suits strides. */
  parameter(hint: string, value: Parameter): string {
    const name = this.name(hint);
    const excess = this.#parameters.size - NAMED_PARAMETERS;
    this.#parameters.set(name, value);
    return excess < 0 ? `flow_given.${name}` : `flow_given.more[${excess >> 2}][${excess & 3}]`;
  }

  constant(type: NumberType, value: number): string {
    return fromWords(
      type,
      bitsOf(type, value).map((word) => this.parameter("number", word)),
    );
  }

  /**
   * The name of a read-only `array<type>` over all of `storage`, padded to 16 bytes. One storage may
   * be bound under several types, and each takes a binding.
   */
  input(hint: string, storage: Storage, type: string): string {
    return this.#bind(hint, { source: storage, writable: false }, type);
  }

  /** Like `input`, but writable, and then the storage's only binding. */
  output(hint: string, storage: Storage, type: string): string {
    return this.#bind(hint, { source: storage, writable: true }, type);
  }

  /** The name of the `array<u32>` that holds single elements and partial results. */
  words(): string {
    return this.#bind("flow_words", { source: "words", writable: true }, "u32");
  }

  /** A binding under exactly this name. */
  expose(name: string, binding: Binding, type: string): void {
    this.#bindings.push({ ...binding, name, type });
  }

  /** An f32 under exactly this name. */
  exposeNumber(name: string, value: number): void {
    this.#uniforms.push({ name, bits: bitsOf("f32", value)[0] });
  }

  /** Code that goes first of all, so that its line numbers stay its own. */
  startWith(code: string): void {
    this.#preamble = code;
  }

  /** Such as `enable f16;`. */
  directive(text: string): void {
    this.#directives.add(text);
  }

  /** Makes a u32 built-in, such as `subgroup_id`, available to the body under its own name. */
  builtin(name: string): string {
    this.#builtins.add(name);
    return name;
  }

  /** Adds functions or variables at module scope. */
  declare(code: string): void {
    this.#declarations.push(code);
  }

  build({ workgroupSize, groups, body }: KernelBody): KernelSource {
    const rows = Math.max(
      1,
      Math.ceil(groups / this.traits.limits.maxComputeWorkgroupsPerDimension),
    );
    const columns = Math.ceil(groups / rows);
    const entry = `@compute @workgroup_size(${workgroupSize})
fn flow_main(
  @builtin(workgroup_id) flow_cell: vec3u,
  @builtin(local_invocation_index) local: u32,
  ${Array.from(this.#builtins, (name) => `@builtin(${name}) ${name}: u32,`).join("\n  ")}
) {
  flow_zero = flow_given.zero;
  let group = flow_cell.y * ${this.parameter("gridColumns", columns)} + flow_cell.x;
  let groupCount = ${this.parameter("groups", groups)};
  if (group >= groupCount) { return; }
${body}
}`;
    const parts = [...this.#directives, ...this.#resources(), ...this.#declarations, entry];
    return {
      code: [this.#preamble ?? [], parts].flat().join("\n"),
      bindings: this.#bindings.map(({ source, writable, bytes }) => ({ source, writable, bytes })),
      uniforms: [[...this.#parameters.values()], ...this.#uniforms.map(({ bits }) => [bits])],
      grid: [columns, rows],
      preamble: this.#preamble,
    };
  }

  #bind(hint: string, binding: Binding, type: string): string {
    const same = this.#bindings.find(
      (old) =>
        old.source === binding.source && old.type === type && old.writable === binding.writable,
    );
    if (same) return same.name;
    const name = this.name(hint);
    this.expose(name, binding, type);
    return name;
  }

  #resources(): string[] {
    const variables = [
      ...this.#bindings.map(
        ({ name, type, writable }) =>
          `var<storage, ${writable ? "read_write" : "read"}> ${name}: array<${type}>;`,
      ),
      "var<uniform> flow_given: flow_Given;",
      ...this.#uniforms.map(({ name }) => `var<uniform> ${name}: f32;`),
    ];
    const fields = Array.from(this.#parameters.keys(), (name) => `${name}: u32`);
    const excess = fields.splice(NAMED_PARAMETERS).length;
    if (excess > 0) fields.push(`more: array<vec4u, ${Math.ceil(excess / 4)}>`);
    return [
      `struct flow_Given { ${fields.join(", ")} }`,
      ...variables.map((variable, index) => `@group(flow_slot) @binding(${index}) ${variable}`),
      "var<private> flow_zero: u32;",
    ];
  }
}
