// What two lists of operations must have in common for one plan to serve both: the same calls, on
// views with the same types and layouts, which share storages in the same way.
import type { Storage } from "../tensor/storage.js";
import { isTensor, type Tensor, tensorOver, viewOf } from "../tensor/tensor.js";
import type { Operand } from "./expression.js";
import { math } from "./math.js";
import type { Operation } from "./operation.js";
import { isPlainObject, type Made, type Maker, recipe } from "./recipe.js";

export interface Structure {
  readonly key: string;
  /** In the order of their first use. */
  readonly storages: readonly Storage[];
  /** Those whose values make no difference to the code, and are no part of the key. */
  readonly numbers: readonly number[];
}

/** About a hundred operations. It also keeps the recursion shallow. */
const MOST_TOKENS = 4096;

const makerIds = new Map<Maker, string>();

/** A factor of 0 or 1 never gets as far as these, which treat all numbers alike. */
function takesAnyNumber(maker: Maker): boolean {
  return maker === math.mul || maker === math.add || maker === math.sub || maker === math.div;
}

class Reader {
  readonly tokens: (string | number)[] = [];
  readonly storages: Storage[] = [];
  readonly numbers: number[] = [];
  readonly #seen = new Map<object, number>();

  /** False if it cannot tell what `value` is. */
  read(value: unknown): boolean {
    const { tokens } = this;
    if (typeof value === "object" && value !== null) {
      return tokens.length < MOST_TOKENS && this.#readObject(value);
    }
    if (typeof value === "function" || typeof value === "symbol") return false;
    if (typeof value === "number") tokens.push(Object.is(value, -0) ? "-0" : value);
    else if (typeof value === "string") tokens.push("text", value.length, value);
    else tokens.push(typeof value, `${value as boolean}`);
    return true;
  }

  #readObject(value: object): boolean {
    const { tokens } = this;
    const made = (value as Made)[recipe];
    if (made !== undefined) {
      const earlier = this.#seen.get(value);
      if (earlier !== undefined) return tokens.push("same", earlier) > 0;
      this.#seen.set(value, this.#seen.size);
      return this.#readCall(made.maker, made.args);
    }
    if (isTensor(value)) return this.#readTensor(value);
    if (Array.isArray(value)) {
      tokens.push("list", value.length);
      return value.every((item) => this.read(item));
    }
    tokens.push("record");
    return isPlainObject(value) && this.read(Object.entries(value).flat(1));
  }

  #readCall(maker: Maker, args: readonly unknown[]): boolean {
    if (!makerIds.has(maker)) makerIds.set(maker, `call${makerIds.size}`);
    this.tokens.push(makerIds.get(maker)!, args.length);
    for (const arg of args) {
      if (typeof arg === "number" && takesAnyNumber(maker)) {
        this.numbers.push(arg);
        this.tokens.push("any");
      } else if (!this.read(arg)) {
        return false;
      }
    }
    return true;
  }

  #readTensor(tensor: Tensor): true {
    const { tokens, storages } = this;
    const { storage, offset, shape, strides } = viewOf(tensor);
    let index = storages.indexOf(storage);
    if (index < 0) {
      index = storages.push(storage) - 1;
      tokens.push(storage.dtype, storage.length);
      // Messages and profiles name it.
      if (storage.name !== undefined) this.read(storage.name);
    }
    tokens.push("view", index, offset, shape.length);
    for (let axis = 0; axis < shape.length; axis++) tokens.push(shape[axis], strides[axis]);
    return true;
  }
}

/** Undefined if the list is long, or holds something that cannot be made again. */
export function structureOf(operations: readonly Operation[]): Structure | undefined {
  const reader = new Reader();
  if (!reader.read(operations)) return undefined;
  return { key: reader.tokens.join(), storages: reader.storages, numbers: reader.numbers };
}

/**
 * Makes `operations`, which must have a structure, again.
 * @param numbers what to put in place of each of the structure's own
 */
export function remake(
  operations: readonly Operation[],
  storages: ReadonlyMap<Storage, Storage>,
  numbers: readonly Operand[],
): Operation[] {
  const done = new Map<object, unknown>();
  let next = 0;
  function again(value: unknown): unknown {
    if (typeof value !== "object" || value === null) return value;
    if (!done.has(value)) done.set(value, make(value));
    return done.get(value);
  }
  function make(value: object): unknown {
    const made = (value as Made)[recipe];
    if (made !== undefined) {
      const isOpen = (arg: unknown): boolean =>
        typeof arg === "number" && takesAnyNumber(made.maker);
      return made.maker(...made.args.map((arg) => (isOpen(arg) ? numbers[next++] : again(arg))));
    }
    if (isTensor(value)) return tensorOver(storages.get(viewOf(value).storage)!, value);
    if (Array.isArray(value)) return value.map(again);
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, again(item)]));
  }
  return again(operations) as Operation[];
}
