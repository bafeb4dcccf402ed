// The frame of one WGSL kernel: its bindings, its block of parameters and its entry point.
import type { KernelBody } from "../../../kernels/builder.js";
import type { Storage } from "../../../tensor/storage.js";

/** A word, or the place in the arena of a scalar or of partial results. */
export type Parameter = number | Storage;

export interface Binding {
  /** The arena is the device's one buffer of scalars and partial results. */
  readonly source: Storage | "arena";
  readonly writable: boolean;
  /** Binds only so many bytes, for code that asks `arrayLength`. */
  readonly bytes?: number;
}

export interface WgslSource {
  /** Without the number library, and without `flow_group`, the index of its one bind group. */
  readonly code: string;
  /** The storage buffers come first, then the uniform ones. */
  readonly bindings: readonly Binding[];
  readonly uniforms: readonly (readonly Parameter[])[];
  readonly grid: readonly [number, number];
  /** The user's own part, at the top of `code`. */
  readonly preamble: string | undefined;
}

/** WGSL promises a structure 1023 members. The rest go in an array, which starts on 16 bytes. */
const NAMED_PARAMETERS = 1020;

export class WgslModule {
  /** Goes first of all, so that its line numbers stay its own. */
  preamble: string | undefined;
  /** Such as `enable f16;`. */
  readonly directives = new Set<string>();
  /** The u32 built-ins, such as `subgroup_id`, that the body uses under their own names. */
  readonly builtins = new Set<string>();
  readonly declarations: string[] = [];
  readonly bindings: (Binding & { name: string; type: string })[] = [];
  /** The bits of f32s, each a uniform of its own, by name. */
  readonly numbers = new Map<string, number>();
  readonly #parameters = new Map<string, Parameter>([["zero", 0]]);

  parameter(name: string, value: Parameter): string {
    const excess = this.#parameters.size - NAMED_PARAMETERS;
    this.#parameters.set(name, value);
    return excess < 0 ? `flow_given.${name}` : `flow_given.more[${excess >> 2}][${excess & 3}]`;
  }

  /** The grid is folded into rows of at most `widest` workgroups. */
  finish({ workgroupSize, groups, body }: KernelBody, widest: number): WgslSource {
    const rows = Math.max(1, Math.ceil(groups / widest));
    const columns = Math.ceil(groups / rows);
    const entry = `@compute @workgroup_size(${workgroupSize})
fn flow_main(
  @builtin(workgroup_id) flow_cell: vec3u,
  @builtin(local_invocation_index) local: u32,
  ${Array.from(this.builtins, (name) => `@builtin(${name}) ${name}: u32,`).join("\n  ")}
) {
  flow_zero = flow_given.zero;
  let group = flow_cell.y * ${this.parameter("gridColumns", columns)} + flow_cell.x;
  let groupCount = ${this.parameter("groups", groups)};
  if (group >= groupCount) { return; }
${body}
}`;
    const parts = [...this.directives, ...this.#resources(), ...this.declarations, entry];
    return {
      code: [this.preamble ?? [], parts].flat().join("\n"),
      bindings: this.bindings.map(({ source, writable, bytes }) => ({ source, writable, bytes })),
      uniforms: [[...this.#parameters.values()], ...Array.from(this.numbers.values(), (n) => [n])],
      grid: [columns, rows],
      preamble: this.preamble,
    };
  }

  #resources(): string[] {
    const variables = [
      ...this.bindings.map(
        ({ name, type, writable }) =>
          `var<storage, ${writable ? "read_write" : "read"}> ${name}: array<${type}>;`,
      ),
      "var<uniform> flow_given: flow_Given;",
      ...Array.from(this.numbers.keys(), (name) => `var<uniform> ${name}: f32;`),
    ];
    const fields = Array.from(this.#parameters.keys(), (name) => `${name}: u32`);
    const excess = fields.splice(NAMED_PARAMETERS).length;
    if (excess > 0) fields.push(`more: array<vec4u, ${Math.ceil(excess / 4)}>`);
    return [
      `struct flow_Given { ${fields.join(", ")} }`,
      ...variables.map((variable, index) => `@group(flow_group) @binding(${index}) ${variable}`),
      "var<private> flow_zero: u32;",
    ];
  }
}
