// Builds a WebAssembly module of one function, statement by statement.
import { type Code, codeOf, i32, type Operand, unsigned } from "./instructions.js";

const TYPES = { i32: 0x7f, f64: 0x7c, v128: 0x7b };
const [LOOP, IF, ELSE, END, BRANCH_IF, NO_RESULT] = [0x03, 0x04, 0x05, 0x0b, 0x0d, 0x40];

export const MOST_PAGES = 2 ** 16;

/** As code, it gives its value. A new one holds zeros. */
export type Variable = readonly [get: 0x20, index: Code];

/** What a module may import as `math`: these of `Math`, and `rem`, which is JavaScript's %. */
export type Imported = "pow" | "atan2" | "rem" | "expm1" | "log1p" | "sin" | "cos";

function flattened(code: Code, bytes: number[] = []): number[] {
  for (const item of code) {
    if (typeof item === "number") bytes.push(item);
    else flattened(item, bytes);
  }
  return bytes;
}

const list = (items: Code): Code => [unsigned(items.length), items];
const sized = (code: Code): Code => list(flattened(code));
const text = (name: string): Code => list([...new TextEncoder().encode(name)]);
const section = (id: number, items: Code): Code => [id, sized(list(items))];
const signature = (takes: Code, gives: Code): Code => [0x60, list(takes), list(gives)];

export class Assembler {
  /** Four i32s. */
  readonly parameters = [0, 1, 2, 3].map((index): Variable => [0x20, [index]]);
  readonly #locals: number[] = [];
  readonly #statements: Code[] = [];
  /** How many operands each takes. */
  readonly #imports = new Map<Imported, number>();

  emit(...statements: Code[]): void {
    this.#statements.push(statements);
  }

  variable(type: keyof typeof TYPES, value?: Operand): Variable {
    const index = this.parameters.length + this.#locals.push(TYPES[type]) - 1;
    const variable: Variable = [0x20, unsigned(index)];
    if (value !== undefined) this.set(variable, value);
    return variable;
  }

  integer(value: Operand): Variable {
    return this.variable("i32", value);
  }

  vector(value: Code): Variable {
    return this.variable("v128", value);
  }

  set([, index]: Variable, value: Operand): void {
    this.emit([codeOf(value), 0x21, index]);
  }

  advance(variable: Variable, by: Operand): void {
    this.set(variable, i32.add(variable, by));
  }

  if(condition: Code, body: () => void, otherwise?: () => void): void {
    this.emit([condition, IF, NO_RESULT]);
    body();
    if (otherwise) this.emit([ELSE]);
    otherwise?.();
    this.emit([END]);
  }

  while(condition: Code, body: () => void): void {
    this.if(condition, () => {
      this.emit([LOOP, NO_RESULT]);
      body();
      this.emit([condition, BRANCH_IF, 0, END]);
    });
  }

  /** Counts from `from` up to, and without, `to`. */
  for(from: Operand, to: Operand, body: (index: Variable) => void, step: Operand = 1): void {
    const [index, end] = [this.integer(from), this.integer(to)];
    this.while(i32.lt_u(index, end), () => {
      body(index);
      this.advance(index, step);
    });
  }

  divided(dividend: Code, divisor: Code): [quotient: Variable, remainder: Variable] {
    return [this.integer(i32.div_u(dividend, divisor)), this.integer(i32.rem_u(dividend, divisor))];
  }

  /** The row-major coordinates of `index` in a shape. */
  coordinates(index: Code, shape: readonly Code[]): Variable[] {
    if (shape.length <= 1) return shape.map(() => this.integer(index));
    const [rest, last] = this.divided(index, shape.at(-1)!);
    return [...this.coordinates(rest, shape.slice(0, -1)), last];
  }

  /** On f64s. */
  call(name: Imported, operands: readonly Code[]): Code {
    this.#imports.set(name, operands.length);
    return [operands, 0x10, [...this.#imports.keys()].indexOf(name)];
  }

  /** The module exports the function as `run`, and imports a shared memory as `heap.memory`. */
  finish(): Uint8Array<ArrayBuffer> {
    const { i32: integer, f64: double } = TYPES;
    // A function of n f64s has signature number n.
    const signatures = [
      signature([integer, integer, integer, integer], []),
      signature([double], [double]),
      signature([double, double], [double]),
    ];
    const functions = [...this.#imports].map(([name, n]) => [text("math"), text(name), 0, n]);
    const memory = [text("heap"), text("memory"), 2, 3, 0, unsigned(MOST_PAGES)];
    const body = [list(this.#locals.map((type) => [1, type])), this.#statements, END];
    const module = [
      [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
      section(1, signatures),
      section(2, [...functions, memory]),
      section(3, [0]),
      section(7, [[text("run"), 0, functions.length]]),
      section(10, [sized(body)]),
    ];
    return Uint8Array.from(flattened(module));
  }
}
