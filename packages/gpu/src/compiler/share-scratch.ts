// Lets scratch storages that are never needed at the same time share memory.
import type { Storage } from "../tensor/storage.js";
import { Scratch } from "./statement.js";

export interface Slot {
  readonly role: Scratch["role"];
  /** The storages that take turns in it. */
  readonly tenants: Scratch[];
}

/**
 * @param uses what each kernel touches, in order, with loops opened. Only words carry a value into
 * a loop or from one pass to the next, so they keep their slots.
 */
export function shareScratch(uses: readonly Iterable<Storage>[]): Map<Storage, Slot> {
  const lastUse = new Map<Storage, number>();
  for (const [index, storages] of uses.entries()) {
    for (const storage of storages) if (storage instanceof Scratch) lastUse.set(storage, index);
  }
  const slots = new Map<Storage, Slot>();
  const vacant = { word: [] as Slot[], array: [] as Slot[], partials: [] as Slot[] };
  for (const [index, storages] of uses.entries()) {
    const scratch = [...new Set(storages)].filter((storage) => storage instanceof Scratch);
    for (const storage of scratch.filter((candidate) => !slots.has(candidate))) {
      const slot = vacant[storage.role].pop() ?? { role: storage.role, tenants: [] };
      slot.tenants.push(storage);
      slots.set(storage, slot);
    }
    for (const storage of scratch) {
      const ends = storage.role !== "word" && lastUse.get(storage) === index;
      if (ends) vacant[storage.role].push(slots.get(storage)!);
    }
  }
  return slots;
}
