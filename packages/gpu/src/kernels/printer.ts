// Prints values in a dialect, each once.
import type { Store } from "../compiler/statement.js";
import { type Apply, type Gather, operandTypeOf, type Value } from "../compiler/value.js";
import type { Storage, View } from "../tensor/storage.js";
import type { Elements, KernelBuilder } from "./builder.js";
import { elementFrom } from "./dialect.js";

/** Finds views' elements from coordinates. */
export class Addressing {
  readonly #elements = new Map<Storage, Elements>();
  readonly #formulas = new Map<View, { offset: string; factors: (string | undefined)[] }>();

  /** @param stridesOf a view's strides along the coordinates that this kernel uses */
  constructor(
    readonly builder: KernelBuilder,
    readonly stridesOf: (view: View) => readonly number[],
  ) {}

  elementsOf(storage: Storage): Elements {
    let elements = this.#elements.get(storage);
    if (!elements) this.#elements.set(storage, (elements = this.builder.elements("data", storage)));
    return elements;
  }

  indexOf(view: View, coordinates: readonly string[]): string {
    let formula = this.#formulas.get(view);
    if (!formula) {
      const factorFor = (stride: number): string | undefined => {
        if (stride === 0) return undefined;
        return stride === 1 ? "" : ` * ${this.builder.parameter("stride", stride)}`;
      };
      const offset = this.builder.parameter("offset", view.offset);
      const factors = view.shape.length === 0 ? [] : this.stridesOf(view).map(factorFor);
      this.#formulas.set(view, (formula = { offset, factors }));
    }
    const terms = formula.factors.flatMap((factor, axis) =>
      factor === undefined ? [] : `${coordinates[axis]}${factor}`,
    );
    return [formula.offset, ...terms].join(" + ");
  }
}

/** A run of `let`s for one element, or for the uniform values, which sees its parent's names. */
export class Scope {
  #statements: string[] = [];
  readonly #names = new Map<Value, string>();
  readonly #loaded = new Map<View, string>();
  /** By the load's own text, so that the parts of a complex element share one. */
  readonly #gathered = new Map<string, string>();

  constructor(
    readonly addressing: Addressing,
    readonly parent?: Scope,
    readonly coordinates: readonly string[] = [],
  ) {}

  child(coordinates: readonly string[] = []): Scope {
    return new Scope(this.addressing, this, coordinates);
  }

  /** The statements printed since the last call. */
  take(): string {
    const text = this.#statements.join("\n");
    this.#statements = [];
    return text;
  }

  /** Says that `value` is already there under `name`. */
  define(value: Value, name: string): void {
    this.#names.set(value, name);
  }

  /** Says that the element of `view` is already there under `name`. */
  defineElement(view: View, name: string): void {
    this.#loaded.set(view, name);
  }

  nameOf(value: Value): string {
    const known = this.#lookUp(value);
    if (known) return known;
    const name = this.#print(value);
    this.#names.set(value, name);
    return name;
  }

  /** The name of an operand, pinned if the dialect's compiler might rearrange it with its user. */
  operandOf(user: Apply, index: number): string {
    const name = this.nameOf(user.operands[index]);
    const pin = this.addressing.builder.dialect.pinOperand(user, index, name);
    return pin ? this.#let("pinned", pin) : name;
  }

  /** The statement that stores; the values that it needs are printed first. */
  store({ target, parts }: Store): string {
    const element = elementFrom(
      this.addressing.builder.dialect,
      target.storage.dtype,
      parts.map((part) => this.nameOf(part)),
    );
    const index = this.addressing.indexOf(target, this.coordinates);
    return this.addressing.elementsOf(target.storage).store(index, element);
  }

  #lookUp(value: Value): string | undefined {
    return this.#names.get(value) ?? (this.parent && this.parent.#lookUp(value));
  }

  #let(hint: string, expression: string): string {
    const name = this.addressing.builder.name(hint);
    this.#statements.push(`let ${name} = ${expression};`);
    return name;
  }

  #print(value: Value): string {
    const { builder } = this.addressing;
    const { dialect } = builder;
    if (value.kind === "constant") {
      return this.#let("number", builder.constant(value.type, value.value));
    }
    if (value.kind === "load") {
      return dialect.partOf(value.view.storage.dtype, this.#element(value.view), value.part);
    }
    if (value.kind === "position") {
      const index = this.addressing.indexOf(value.view, this.coordinates);
      return this.#let("position", `bitcast<i32>(${index})`);
    }
    if (value.kind === "gather") {
      return dialect.partOf(value.view.storage.dtype, this.#gather(value), value.part);
    }
    if (value.kind === "total") throw new Error("A total is defined before it is used.");
    const operands = value.operands.map((_, index) => this.operandOf(value, index));
    return this.#let(value.operator, dialect.apply(value.operator, operandTypeOf(value), operands));
  }

  #gather({ view, operands: [address] }: Gather): string {
    const index = `bitcast<u32>(${this.nameOf(address)})`;
    const load = this.addressing.elementsOf(view.storage).load(index);
    if (!this.#gathered.has(load)) this.#gathered.set(load, this.#let("gathered", load));
    return this.#gathered.get(load)!;
  }

  #element(view: View): string {
    let name = this.#loaded.get(view);
    if (!name) {
      const index = this.addressing.indexOf(view, this.coordinates);
      name = this.#let("element", this.addressing.elementsOf(view.storage).load(index));
      this.#loaded.set(view, name);
    }
    return name;
  }
}

/** Splits the u32 `index` into row-major coordinates of `shape`. */
export function unraveller(
  builder: KernelBuilder,
  shape: readonly number[],
): (index: string) => { code: string; coordinates: string[] } {
  const lengths = shape.map((length, axis) =>
    axis > 0 ? builder.parameter("length", length) : "",
  );
  return (index) => {
    const coordinates = shape.map(() => builder.name("at"));
    const statements: string[] = [];
    let rest = `(${index})`;
    for (let axis = shape.length - 1; axis > 0; axis--) {
      const outer = builder.name("outer");
      statements.push(`let ${outer} = ${rest} / ${lengths[axis]};`);
      statements.push(`let ${coordinates[axis]} = ${rest} - ${outer} * ${lengths[axis]};`);
      rest = outer;
    }
    return { code: [...statements, `let ${coordinates[0]} = ${rest};`].join("\n"), coordinates };
  };
}
