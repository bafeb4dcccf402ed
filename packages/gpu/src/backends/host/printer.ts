// Prints a row as JavaScript, which the engine then compiles as tightly as a handwritten loop.
import { f16round } from "@petamoriken/float16";
import { costOf, nativeCosts } from "../../compiler/costs.js";
import type { NumberType, Operator } from "../../compiler/operators.js";
import { type Apply, POSITIONS, reachable, type Value } from "../../compiler/value.js";
import { partsOf } from "../../tensor/dtype.js";
import type { View } from "../../tensor/storage.js";
import { type Implementation, implementationOf, worksOnIntegers } from "./operators.js";
import { hostReducer } from "./reducers.js";
import type { RowFunction, RowTask } from "./row.js";

const UNROLL = 8;
const MIN_UNROLLED_LENGTH = 128;
const MAX_UNROLLED_COST = 40;

/** The engine inlines only so many calls in one function, so the commonest are spelt out. */
const INLINE: Partial<Record<Operator, (...operands: string[]) => string>> = {
  add: (a, b) => `${a} + ${b}`,
  sub: (a, b) => `${a} - ${b}`,
  mul: (a, b) => `${a} * ${b}`,
  div: (a, b) => `${a} / ${b}`,
  neg: (a) => `-${a}`,
  abs: (a) => `Math.abs(${a})`,
  where: (a, b, c) => `${a} !== 0 ? ${b} : ${c}`,
};

/** Indices are made of these. */
const INLINE_ON_INTEGERS: typeof INLINE = {
  add: INLINE.add,
  sub: INLINE.sub,
  mul: (a, b) => `Math.imul(${a}, ${b})`,
  min: (a, b) => `${a} < ${b} ? ${a} : ${b}`,
  max: (a, b) => `${a} < ${b} ? ${b} : ${a}`,
  lt: (a, b) => `${a} < ${b}`,
  eq: (a, b) => `${a} === ${b}`,
  where: INLINE.where,
  toI32: (a) => a,
  toU32: (a) => a,
};

const ROUNDED: Record<NumberType, (value: string) => string> = {
  f32: (value) => `Math.fround(${value})`,
  f64: (value) => value,
  i32: (value) => `(${value}) | 0`,
  u32: (value) => `(${value}) >>> 0`,
};

export interface PrintedRow {
  /** Equal sources mean equal functions. */
  readonly source: string;
  /** Throws where the page's security policy forbids `eval`. */
  compile(): RowFunction;
}

function place(v: number, copy: number): string {
  return copy === 0 ? `at${v}` : `((at${v} + ${copy} * step${v}) | 0)`;
}

function partIn(array: string, position: string, { storage }: View, part: number): string {
  return `${array}[${partsOf(storage.dtype) === 1 ? position : `2 * ${position} + ${part}`}]`;
}

class RowPrinter {
  readonly functions = new Map<string, Implementation>([["f16round", (a) => f16round(a)]]);
  readonly #task: RowTask;
  readonly #values: Value[];

  constructor(task: RowTask) {
    const { stores, tallies } = task;
    const roots = [...stores.flatMap((s) => s.parts), ...tallies.flatMap((t) => t.inputs)];
    this.#task = task;
    this.#values = [...reachable(roots)].filter(({ uniform }) => !uniform);
  }

  print(): string {
    const { views, sources, uniforms, tallies } = this.#task;
    const unrolls = costOf(this.#values, nativeCosts) <= MAX_UNROLLED_COST;
    return [
      // Naming the types keeps each function to one kind of array, which the engine rewards.
      ...views.map(
        ({ storage }, v) =>
          `const array${v} = arrays[${v}], step${v} = steps[${v}] | 0; // ${storage.dtype}\n` +
          `let at${v} = positions[${v}] | 0;`,
      ),
      ...sources.map(
        ({ dtype }, s) => `const source${s} = arrays[${views.length + s}]; // ${dtype}`,
      ),
      ...uniforms.map(({ type }, u) => `const uniform${u} = ${ROUNDED[type](`uniforms[${u}]`)};`),
      ...tallies.map((_, t) => `let a${t} = state[${2 * t}], b${t} = state[${2 * t + 1}];`),
      "let i = 0;",
      unrolls ? this.#unrolledLoop() : "",
      this.#loop(1),
      ...tallies.map((_, t) => `state[${2 * t}] = a${t}; state[${2 * t + 1}] = b${t};`),
    ].join("\n");
  }

  /** Packed views are cut to start at the row, so that one index serves them all. */
  #unrolledLoop(): string {
    const { views } = this.#task;
    const packed = [...views.keys()].filter((v) => this.#isCut(v, UNROLL));
    const start = (v: number): string => `${partsOf(views[v].storage.dtype)} * at${v}`;
    return `if (length >= ${MIN_UNROLLED_LENGTH}) {
${packed.map((v) => `const row${v} = array${v}.subarray(${start(v)});`).join("\n")}
${this.#loop(UNROLL)}
${packed.map((v) => `at${v} = (at${v} + i) | 0;`).join("\n")}
}`;
  }

  #isCut(v: number, copies: number): boolean {
    const { steps, views } = this.#task;
    return copies > 1 && steps[v] === 1 && views[v].storage !== POSITIONS;
  }

  #loop(copies: number): string {
    const { views, tallies } = this.#task;
    const each = Array.from({ length: copies }, (_, copy) => copy);
    const additions = tallies.flatMap((tally, t) => {
      const reducer = hostReducer(tally);
      if (tally.carries) {
        return each.map((copy) => {
          const [key, carried] = tally.inputs.map((v) => this.#name(v, copy));
          return reducer.print(`a${t}`, `b${t}`, key, carried);
        });
      }
      const terms = each.flatMap((copy) => tally.inputs.map((v) => [this.#name(v, copy), copy]));
      // Adding the terms to each other first shortens the chain of dependent additions.
      const joined =
        tally.reducer === "sum" ? [[`(${terms.map(([v]) => v).join(" + ")})`, 0]] : terms;
      return joined.map(([v, copy]) =>
        reducer.print(`a${t}`, `b${t}`, `${v}`, `first + i + ${copy}`),
      );
    });
    const moving = [...views.keys()].filter((v) => !this.#isCut(v, copies));
    return [
      `for (const end = length - ${copies}; i <= end; i = (i + ${copies}) | 0) {`,
      ...each.flatMap((copy) => this.#element(copy, copies)),
      ...additions,
      ...moving.map((v) => `at${v} = (at${v} + ${copies} * step${v}) | 0;`),
      "}",
    ].join("\n");
  }

  #element(copy: number, copies: number): string[] {
    const computed = this.#values.map(
      (value) => `const ${this.#name(value, copy)} = ${this.#text(value, copy, copies)};`,
    );
    const stored = this.#task.stores.flatMap(({ target, parts }) =>
      parts.map((value, part) => {
        const name = this.#name(value, copy);
        const rounded = target.storage.dtype === "f16" ? `f16round(${name})` : name;
        return `${this.#cell(target, part, copy, copies)} = ${rounded};`;
      }),
    );
    return [...computed, ...stored];
  }

  #text(value: Value, copy: number, copies: number): string {
    if (value.kind === "load") return this.#cell(value.view, value.part, copy, copies);
    if (value.kind === "position") return place(this.#task.views.indexOf(value.view), copy);
    if (value.kind !== "gather") return this.#applied(value as Apply, copy);
    const source = `source${this.#task.sources.indexOf(value.view.storage)}`;
    return partIn(source, this.#name(value.operands[0], copy), value.view, value.part);
  }

  #name(value: Value, copy: number): string {
    if (value.uniform) return `uniform${this.#task.uniforms.indexOf(value)}`;
    return `value${this.#values.indexOf(value)}_${copy}`;
  }

  #cell(view: View, part: number, copy: number, copies: number): string {
    const v = this.#task.views.indexOf(view);
    const [array, position] = this.#isCut(v, copies)
      ? [`row${v}`, `((i + ${copy}) | 0)`]
      : [`array${v}`, place(v, copy)];
    return partIn(array, position, view, part);
  }

  #applied(value: Apply, copy: number): string {
    const operands = value.operands.map((operand) => this.#name(operand, copy));
    const onIntegers = worksOnIntegers(value);
    const inline = (onIntegers ? INLINE_ON_INTEGERS : INLINE)[value.operator];
    const isExact = ["neg", "abs", "where"].includes(value.operator);
    if (inline) return isExact ? inline(...operands) : ROUNDED[value.type](inline(...operands));
    const name = `${value.operator}${onIntegers ? "OnIntegers" : "OnFloats"}`;
    this.functions.set(name, implementationOf(value));
    return ROUNDED[value.type](`${name}(${operands.join(", ")})`);
  }
}

export function printRow(task: RowTask): PrintedRow {
  const printer = new RowPrinter(task);
  const source = `"use strict";
return function row(arrays, positions, steps, length, uniforms, state, first) {
${printer.print()}
};`;
  const { functions } = printer;
  return {
    source,
    // oxlint-disable-next-line typescript/no-implied-eval -- the source holds only our own names
    compile: () => new Function(...functions.keys(), source)(...functions.values()),
  };
}
