// Evaluates values without generating code: scalars always, and sweeps where WebAssembly cannot run
// or has no room. It takes a block of elements through each operator at once.
import { f16round } from "@petamoriken/float16";
import type { NumberType, Operator } from "../../compiler/operators.js";
import { type Apply, type Gather, reachable, type Value } from "../../compiler/value.js";
import { type Paced, worked } from "../../pacing.js";
import { partsOf } from "../../tensor/dtype.js";
import type { Storage, View } from "../../tensor/storage.js";
import { implementationOf, ROUNDINGS, worksOnIntegers } from "./operators.js";
import { hostReducer } from "./reducers.js";
import { NUMBERS_IN_STATE, offsetAt, type Sweep } from "./sweep.js";

const BLOCK = 256;

/** Acts on the first `count` elements of the block. */
type Instruction = (count: number) => void;

/** The registers, and where the result and the operands start in them. */
type Loop = (r: Float64Array, count: number, to: number, a: number, b: number, c: number) => void;

/** A call for each element costs ten times as much as these operators do. */
// oxfmt-ignore
const ON_FLOATS: Partial<Record<Operator, Loop>> = {
  add(r, n, to, a, b) { for (let i = 0; i < n; i++) r[to + i] = r[a + i] + r[b + i]; },
  sub(r, n, to, a, b) { for (let i = 0; i < n; i++) r[to + i] = r[a + i] - r[b + i]; },
  mul(r, n, to, a, b) { for (let i = 0; i < n; i++) r[to + i] = r[a + i] * r[b + i]; },
  div(r, n, to, a, b) { for (let i = 0; i < n; i++) r[to + i] = r[a + i] / r[b + i]; },
  abs(r, n, to, a) { for (let i = 0; i < n; i++) r[to + i] = Math.abs(r[a + i]); },
  where(r, n, to, a, b, c) { for (let i = 0; i < n; i++) r[to + i] = r[a + i] ? r[b + i] : r[c + i]; },
};

// oxfmt-ignore
const ROUNDING: Record<NumberType, (r: Float64Array, from: number, to: number) => void> = {
  f64() {},
  f32(r, from, to) { for (let i = from; i < to; i++) r[i] = Math.fround(r[i]); },
  i32(r, from, to) { for (let i = from; i < to; i++) r[i] |= 0; },
  u32(r, from, to) { for (let i = from; i < to; i++) r[i] >>>= 0; },
};

/** `width` registers for each value, and the instructions that fill them. */
class Machine {
  readonly registers: Float64Array;
  readonly instructions: Instruction[] = [];
  readonly #slots = new Map<Value, number>();

  constructor(values: readonly Value[], width: number) {
    this.registers = new Float64Array(values.length * width);
    for (const [index, value] of values.entries()) this.#slots.set(value, index * width);
  }

  slotOf(value: Value): number {
    return this.#slots.get(value)!;
  }

  compute(value: Apply | Gather): void {
    const [r, to] = [this.registers, this.slotOf(value)];
    const [a, b = a, c = a] = value.operands.map((operand) => this.slotOf(operand));
    if (value.kind === "gather") {
      const [{ view, part }, parts] = [value, partsOf(value.view.storage.dtype)];
      this.instructions.push((count) => {
        const { host } = view.storage;
        for (let i = 0; i < count; i++) r[to + i] = host[r[a + i] * parts + part];
      });
      return;
    }
    const [loop, each] = [
      !worksOnIntegers(value) && ON_FLOATS[value.operator],
      implementationOf(value),
    ];
    const round = ROUNDING[value.type];
    this.instructions.push((count) => {
      if (loop) loop(r, count, to, a, b, c);
      else for (let i = 0; i < count; i++) r[to + i] = each(r[a + i], r[b + i], r[c + i]);
      round(r, to, to + count);
    });
  }

  run(count: number): void {
    for (const instruction of this.instructions) instruction(count);
  }
}

/** Gives a function that computes uniform values into the array that it returns, always the same. */
export function uniformEvaluator(roots: readonly Value[]): () => Float64Array {
  const values = [...reachable(roots)];
  const machine = new Machine(values, 1);
  const { registers, instructions } = machine;
  for (const [slot, value] of values.entries()) {
    if (value.kind === "constant") {
      registers[slot] = ROUNDINGS[value.type](value.value);
    } else if (value.kind === "total") {
      instructions.push(() => void (registers[slot] = value.partials.host[value.part ?? 0]));
    } else if (value.kind === "load") {
      const { storage, offset } = value.view;
      const index = offset * partsOf(storage.dtype) + value.part;
      instructions.push(() => void (registers[slot] = storage.host[index]));
    } else if (value.kind !== "position") {
      machine.compute(value);
    }
  }
  const slots = roots.map((root) => machine.slotOf(root));
  const results = new Float64Array(roots.length);
  return () => {
    machine.run(1);
    for (let i = 0; i < slots.length; i++) results[i] = registers[slots[i]];
    return results;
  };
}

export function storeNumber(storage: Storage, index: number, value: number): void {
  storage.host[index] = storage.dtype === "f16" ? f16round(value) : value;
}

export class SweepInterpreter {
  readonly #sweep: Sweep;
  readonly #width: number;
  readonly #machine: Machine;
  /** Where each view is at the start of the block. */
  readonly #positions: number[];
  /** The block's first element among the terms of its result, and its unit's place in `states`. */
  #term = 0;
  #state = 0;
  readonly states: Float64Array;

  constructor(sweep: Sweep) {
    const { views, uniforms, values, stores, tallies, inner, unitsInRound } = (this.#sweep = sweep);
    this.#width = Math.min(BLOCK, inner.shape.at(-1)!);
    this.#machine = new Machine([...uniforms, ...values], this.#width);
    this.#positions = views.map(() => 0);
    this.states = new Float64Array(unitsInRound * tallies.length * NUMBERS_IN_STATE);
    for (const value of values) {
      if (value.kind === "apply" || value.kind === "gather") this.#machine.compute(value);
      else if (value.kind === "position") this.#move("position", value, value.view, 0);
      else if (value.kind === "load") this.#move("load", value, value.view, value.part);
    }
    for (const { target, parts } of stores) {
      for (const [part, value] of parts.entries()) this.#move("store", value, target, part);
    }
    for (const index of tallies.keys()) this.#tally(index);
  }

  /** Runs the units from `first` up to `end`, and leaves their `states`. */
  *run(given: Float64Array, first: number, end: number): Paced {
    const { uniforms, tallies, chunks, chunkLength, terms, cost } = this.#sweep;
    const [width, starts] = [this.#width, tallies.map((tally) => hostReducer(tally).start)];
    for (const u of uniforms.keys())
      this.#machine.registers.fill(given[u], u * width, (u + 1) * width);
    const start = starts.flatMap((state) => [...state, ...state]);
    for (let unit = first; unit < end; unit++) {
      this.#state = (unit - first) * start.length;
      this.states.set(start, this.#state);
      this.#term = (unit % chunks) * chunkLength;
      for (const last = Math.min(terms, this.#term + chunkLength); this.#term < last;) {
        if (worked(((8 + this.#runBlock(Math.floor(unit / chunks), last)) * cost) / 4)) yield;
      }
    }
  }

  /** Gives how many elements that was. */
  #runBlock(result: number, last: number): number {
    const [{ views, outer, inner }, term] = [this.#sweep, this.#term];
    const rowLength = inner.shape.at(-1)!;
    const count = Math.min(this.#width, last - term, rowLength - (term % rowLength));
    for (let v = 0; v < views.length; v++) {
      const origin = views[v].offset + offsetAt(result, outer.shape, outer.strides[v]);
      this.#positions[v] = origin + offsetAt(term, inner.shape, inner.strides[v]);
    }
    this.#machine.run(count);
    this.#term += count;
    return count;
  }

  #move(how: "load" | "store" | "position", value: Value, view: View, part: number): void {
    const [{ views, inner }, { registers, instructions }] = [this.#sweep, this.#machine];
    const [v, slot, { storage }] = [views.indexOf(view), this.#machine.slotOf(value), view];
    const parts = partsOf(storage.dtype);
    const [step, isHalf] = [inner.strides[v].at(-1)! * parts, storage.dtype === "f16"];
    instructions.push((count) => {
      const [end, array] = [slot + count, how === "position" ? registers : storage.host];
      let at = this.#positions[v] * parts + part;
      if (how === "position") for (let i = slot; i < end; i++, at += step) registers[i] = at;
      else if (how === "load")
        for (let i = slot; i < end; i++, at += step) registers[i] = array[at];
      else if (isHalf)
        for (let i = slot; i < end; i++, at += step) array[at] = f16round(registers[i]);
      else for (let i = slot; i < end; i++, at += step) array[at] = registers[i];
    });
  }

  #tally(index: number): void {
    const [tally, { registers, instructions }] = [this.#sweep.tallies[index], this.#machine];
    const [{ add }, { states }] = [hostReducer(tally), this];
    const slots = tally.inputs.map((input) => this.#machine.slotOf(input));
    const carried = tally.carries ? slots.pop()! : -1;
    instructions.push((count) => {
      const [at, term] = [this.#state + index * NUMBERS_IN_STATE, this.#term];
      for (const slot of slots) {
        for (let i = 0; i < count; i++) {
          add(states, at, registers[slot + i], carried < 0 ? term + i : registers[carried + i]);
        }
      }
    });
  }
}
