// A thread's running reductions, and how a workgroup's threads combine theirs.
import type { Tally } from "../../../compiler/statement.js";
import { type WgslReducer, wgslReducer } from "../numbers/index.js";
import type { KernelBuilder } from "./builder.js";
import type { Scope } from "./printer.js";

/** Which threads combine: `count` of them, `step` apart, among which this one is number `lane`. */
export interface Team {
  readonly lane: string;
  readonly count: string;
  readonly step: string;
}

export class Accumulator {
  readonly name: string;
  readonly reducer: WgslReducer;

  constructor(
    readonly builder: KernelBuilder,
    readonly tally: Tally,
  ) {
    this.name = builder.name(tally.reducer);
    this.reducer = wgslReducer(tally.reducer, tally.type);
    builder.declare(`var<private> ${this.name}: ${this.reducer.type};`);
  }

  get result(): string {
    return this.reducer.finish(this.name);
  }

  start(): string {
    return `${this.name} = ${this.reducer.identity};`;
  }

  /** Adds the inputs of several elements, whose positions rise. */
  add(elements: readonly { scope: Scope; position: string }[]): string {
    const { name, reducer, tally } = this;
    const terms = elements.flatMap(({ scope, position }) =>
      tally.inputs.map((input) => ({ value: scope.nameOf(input), position })),
    );
    if (tally.reducer !== "sum" || terms.length === 1) {
      return terms.map((t) => `${name} = ${reducer.add(name, t.value, t.position)};`).join("\n");
    }
    // Adding the terms to each other first makes fewer roundings at the size of the whole sum.
    const rest = terms.slice(1).map(({ value }) => `terms = ${reducer.merge("terms", value)};`);
    return `{ var terms = ${terms[0].value}; ${rest.join(" ")} ${name} = ${reducer.merge(name, "terms")}; }`;
  }

  /** Writes the state as u32s, `stride` apart, from `array[index]` on. */
  save(array: string, index: string, stride: string): string {
    return this.reducer
      .toWords(this.name)
      .map((word, i) => `${array}[${index} + ${i}u * ${stride}] = ${word};`)
      .join("\n");
  }

  /** Merges in a state that `save` wrote. */
  mergeSaved(array: string, index: string, stride: string): string {
    const { name, reducer } = this;
    const words = Array.from(
      { length: reducer.words },
      (_, i) => `${array}[${index} + ${i}u * ${stride}]`,
    );
    return `{ let saved = ${reducer.fromWords(words)}; ${name} = ${reducer.merge(name, "saved")}; }`;
  }
}

export function wholeWorkgroup(size: number): Team {
  return { lane: "local", count: `${size}u`, step: "1u" };
}

/**
 * Leaves the team's result in its lane 0, by a tree with four branches, in a fixed order. With
 * `toAll`, the whole workgroup gets thread 0's. Control flow must be uniform.
 */
export function combine(
  accumulators: readonly Accumulator[],
  workgroupSize: number,
  { lane, count, step }: Team,
  { toAll = false } = {},
): string {
  if (accumulators.length === 0) return "";
  for (const { builder, name, reducer } of accumulators) {
    builder.declare(`var<workgroup> ${name}_shared: array<${reducer.type}, ${workgroupSize}>;`);
  }
  const each = (line: (accumulator: Accumulator) => string): string =>
    accumulators.map(line).join("\n");
  const publish = each(({ name }) => `${name}_shared[local] = ${name};`);
  return `${publish}
for (var width = ${count}; width > 1u; width = (width + 3u) / 4u) {
  workgroupBarrier();
  let survivors = (width + 3u) / 4u;
  if (${lane} < survivors) {
    for (var gap = survivors; ${lane} + gap < width; gap += survivors) {
      ${each(({ name, reducer }) => `{ let other = ${name}_shared[local + gap * ${step}]; ${name} = ${reducer.merge(name, "other")}; }`)}
    }
    ${publish}
  }
}
${toAll ? `workgroupBarrier();\n${each(({ name }) => `${name} = ${name}_shared[0];`)}` : ""}`;
}
