// A thread's running reductions.
import type { Tally } from "../compiler/statement.js";
import type { Apply, Value } from "../compiler/value.js";
import type { KernelBuilder } from "./builder.js";
import { carryingMin } from "./carrying.js";
import type { Reduction } from "./dialect.js";
import type { Scope } from "./printer.js";

export class Accumulator {
  readonly name: string;
  readonly reducer: Reduction;

  constructor(
    readonly builder: KernelBuilder,
    readonly tally: Tally,
  ) {
    this.name = builder.name(tally.reducer);
    this.reducer = tally.carries
      ? carryingMin
      : builder.dialect.reduction(tally.reducer, tally.type);
    builder.threadVariable(this.name, this.reducer.type);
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
    const terms = elements.flatMap(({ scope, position }) => {
      const values = tally.inputs.map((input) => this.#termOf(input, scope));
      if (tally.carries) return { value: values[0], position: values[1] };
      return values.map((value) => ({ value, position }));
    });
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

  /** A sum adds its term and a norm multiplies it, so it is pinned as such an operand would be. */
  #termOf(input: Value, scope: Scope): string {
    const { reducer, type } = this.tally;
    if (reducer !== "sum" && reducer !== "norm") return scope.nameOf(input);
    const operator = reducer === "sum" ? "add" : "mul";
    const user: Apply = { kind: "apply", operator, type, uniform: false, operands: [input, input] };
    return scope.operandOf(user, 0);
  }
}
