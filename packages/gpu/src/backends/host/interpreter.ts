// Evaluates values without generating code: scalars always, and rows where `eval` is forbidden.
import { f16round } from "@petamoriken/float16";
import { reachable, type Value } from "../../compiler/value.js";
import { type HostArray, partsOf } from "../../tensor/dtype.js";
import type { Storage } from "../../tensor/storage.js";
import { implementationOf, ROUNDINGS } from "./operators.js";
import { hostReducer } from "./reducers.js";
import type { RowFunction, RowTask } from "./row.js";

/** A register for each value, and the instructions that fill them. */
class Machine {
  readonly registers: Float64Array;
  readonly #slots = new Map<Value, number>();
  readonly #instructions: (() => void)[] = [];

  /** @param leaf how to get a value that is not computed here, or undefined to compute it */
  constructor(roots: readonly Value[], leaf: (value: Value) => (() => number) | undefined) {
    const values = [...reachable(roots)];
    const registers = (this.registers = new Float64Array(values.length));
    for (const [slot, value] of values.entries()) {
      this.#slots.set(value, slot);
      const round = ROUNDINGS[value.type];
      const get = leaf(value);
      if (get) {
        this.#instructions.push(() => void (registers[slot] = get()));
      } else if (value.kind === "constant") {
        registers[slot] = round(value.value);
      } else if (value.kind === "apply") {
        const compute = implementationOf(value);
        const [a, b = a, c = a] = value.operands.map((operand) => this.slotOf(operand));
        this.#instructions.push(() => {
          registers[slot] = round(compute(registers[a], registers[b], registers[c]));
        });
      } else if (value.kind === "gather") {
        const { storage } = value.view;
        const [address, parts] = [this.slotOf(value.operands[0]), partsOf(storage.dtype)];
        this.#instructions.push(() => {
          registers[slot] = storage.host[registers[address] * parts + value.part];
        });
      }
    }
  }

  slotOf(value: Value): number {
    return this.#slots.get(value)!;
  }

  run(): void {
    for (const instruction of this.#instructions) instruction();
  }
}

/** Gives a function that computes uniform values into the array that it returns, always the same. */
export function uniformEvaluator(roots: readonly Value[]): () => Float64Array {
  const machine = new Machine(roots, (value) => {
    if (value.kind === "total") return () => value.partials.host[value.part ?? 0];
    if (value.kind !== "load") return undefined;
    const { storage, offset } = value.view;
    const index = offset * partsOf(storage.dtype) + value.part;
    return () => storage.host[index];
  });
  const slots = roots.map((root) => machine.slotOf(root));
  const results = new Float64Array(roots.length);
  return () => {
    machine.run();
    for (let i = 0; i < slots.length; i++) results[i] = machine.registers[slots[i]];
    return results;
  };
}

export function storeNumber(storage: Storage, index: number, value: number): void {
  storage.host[index] = storage.dtype === "f16" ? f16round(value) : value;
}

export function interpretRow({ views, uniforms, stores, tallies }: RowTask): RowFunction {
  let arrays: readonly HostArray[];
  let given: Float64Array;
  const at = views.map(() => 0);
  const roots = [
    ...stores.flatMap(({ parts }) => parts),
    ...tallies.flatMap(({ inputs }) => inputs),
  ];
  const machine = new Machine(roots, (value) => {
    const slot = uniforms.indexOf(value);
    if (value.uniform) return () => (slot < 0 ? 0 : given[slot]);
    if (value.kind !== "load" && value.kind !== "position") return undefined;
    const index = views.indexOf(value.view);
    if (value.kind === "position") return () => at[index];
    const parts = partsOf(value.view.storage.dtype);
    return () => arrays[index][at[index] * parts + value.part];
  });
  const writes = stores.flatMap(({ target, parts }) =>
    parts.map((value, part) => {
      const [index, slot] = [views.indexOf(target), machine.slotOf(value)];
      return () => {
        const position = at[index] * parts.length + part;
        storeNumber(target.storage, position, machine.registers[slot]);
      };
    }),
  );
  const additions = tallies.flatMap((tally, index) =>
    tally.inputs.slice(0, tally.carries ? 1 : undefined).map((input) => ({
      reducer: hostReducer(tally),
      index,
      slot: machine.slotOf(input),
      carried: tally.carries ? machine.slotOf(tally.inputs[1]) : -1,
    })),
  );
  return (rowArrays, positions, steps, length, uniformValues, state, first) => {
    [arrays, given] = [rowArrays, uniformValues];
    for (let i = 0; i < length; i++) {
      for (let view = 0; view < at.length; view++) at[view] = positions[view] + i * steps[view];
      machine.run();
      for (const write of writes) write();
      for (const { reducer, index, slot, carried } of additions) {
        const position = carried < 0 ? first + i : machine.registers[carried];
        reducer.add(state, 2 * index, machine.registers[slot], position);
      }
    }
  };
}
