// A list of operations, compiled over slots. It serves one run at a time, on any list of its structure.
import type { Backend } from "../backends/backend.js";
import { paddedBytes } from "../backends/residency.js";
import type { NumberType } from "../compiler/operators.js";
import type { Plan, Use } from "../compiler/plan.js";
import { variable } from "../operation/expression.js";
import type { Operation } from "../operation/operation.js";
import { remake, type Structure } from "../operation/structure.js";
import { packed } from "../tensor/layout.js";
import { Slot } from "../tensor/slot.js";
import { Storage, type View } from "../tensor/storage.js";
import { compile, type Compiled, planFor } from "./compile.js";

/** Larger tensors take long enough for a new allocation not to matter. */
const LARGEST_SPARE = 2 ** 24;

export class Template {
  readonly compiled: Compiled;
  hasFailed = false;
  readonly #slots: readonly Slot[];
  /** The scalars that hold the numbers which vary, each with its index in the structure. */
  readonly #variables: { readonly index: number; readonly storage: Storage }[] = [];
  /** Those of the plan. During a run they name the real storages, for the queue and the back end. */
  readonly #uses: readonly { -readonly [Key in keyof Use]: Use[Key] }[];
  readonly #inputs: Storage[];
  readonly #inputSlots: readonly Storage[];

  /** @param varies for each of the structure's numbers, whether it may be another in a later run */
  constructor(
    backend: Backend,
    operations: readonly Operation[],
    { storages, numbers }: Structure,
    varies: readonly boolean[],
  ) {
    const slots = storages.map(({ dtype, length, name }) => new Slot(dtype, length, name));
    const operands = numbers.map((number, index) =>
      varies[index] ? variable((type) => this.#addVariable(index, type)) : number,
    );
    const slotOf = new Map(storages.map((storage, index) => [storage, slots[index]]));
    const plan = planFor(backend, remake(operations, slotOf, operands), true);
    for (const slot of slots) slot.wantsSpare = slot.bytes <= LARGEST_SPARE;
    this.#slots = slots;
    this.#uses = plan.uses.map((use) => ({
      ...use,
      slot: use.storage instanceof Slot ? use.storage : undefined,
    }));
    this.#inputSlots = plan.inputs;
    this.#inputs = [...plan.inputs];
    const bindable: Plan = { ...plan, uses: this.#uses, inputs: this.#inputs };
    this.compiled = compile(backend, bindable);
    this.compiled.program.ready.catch(() => (this.hasFailed = true));
  }

  /** The memory that it holds for itself: its scratch, and its own scalars where they are on a GPU. */
  get ownBytes(): number {
    let { bytes } = this.compiled.program;
    for (const { storage, slot } of this.#uses) {
      if (!slot && storage.replicas.size > 0) bytes += paddedBytes(storage);
    }
    return bytes;
  }

  /** The most that its spares can come to. */
  get spareBytes(): number {
    return this.#slots.reduce(
      (sum, slot) => sum + (slot.wantsSpare && slot.place ? slot.bytes : 0),
      0,
    );
  }

  /** Whether these storages would need no new memory. */
  hasRoomFor(storages: readonly Storage[]): boolean {
    return this.#slots.every(
      ({ spare, place }, i) => spare || !place || storages[i].replicas.size > 0,
    );
  }

  bind({ storages, numbers }: Structure): void {
    for (const [index, slot] of this.#slots.entries()) slot.standFor(storages[index]);
    for (const { index, storage } of this.#variables) {
      const old = storage.host[0];
      storage.host[0] = numbers[index];
      if (!Object.is(old, storage.host[0])) storage.wroteOnHost(undefined);
    }
    this.#followSlots();
  }

  unbind(): void {
    for (const slot of this.#slots) slot.standFor(undefined);
    this.#followSlots();
  }

  dispose(): void {
    this.compiled.dispose();
    for (const slot of this.#slots) slot.dispose();
    for (const { storage } of this.#variables) storage.dispose();
  }

  #followSlots(): void {
    for (const use of this.#uses) use.storage = use.slot?.actual ?? use.storage;
    for (const [index, input] of this.#inputSlots.entries()) this.#inputs[index] = input.actual;
  }

  #addVariable(index: number, type: NumberType): View {
    const storage = new Storage(type, 1);
    this.#variables.push({ index, storage });
    return { storage, ...packed([]) };
  }
}
