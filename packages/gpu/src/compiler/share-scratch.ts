// Lets scratch storages that are never needed at the same time share memory.
import type { Storage } from "../tensor/storage.js";
import { type Block, isLoop, itemsOf, Scratch } from "./statement.js";

export interface Region {
  readonly role: Scratch["role"];
  /** The storages that take turns in it. */
  readonly tenants: Scratch[];
}

/**
 * The scratch that each item of `block` needs, in order, with loops opened. Whatever may carry a value
 * from one pass to the next is needed from its loop's first item to its last.
 */
function needsOf<Item extends object>(
  block: Block<Item>,
  storagesOf: (item: Item) => Iterable<Storage>,
): Set<Scratch>[] {
  return block.flatMap((entry) => {
    const needs = itemsOf([entry]).map(
      (item) => new Set([...storagesOf(item)].filter((storage) => storage instanceof Scratch)),
    );
    if (!isLoop(entry)) return needs;
    for (const scratch of needs.flatMap((need) => [...need])) {
      if (scratch.role === "workspace") for (const end of [0, -1]) needs.at(end)!.add(scratch);
    }
    return needs;
  });
}

/**
 * Scalars keep their regions, which are tiny, and so does what is kept.
 * @param restingFor how many regions stay vacant before one is used again for this scratch
 */
export function shareScratch<Item extends object>(
  block: Block<Item>,
  storagesOf: (item: Item) => Iterable<Storage>,
  restingFor: (scratch: Scratch) => number = () => 0,
): Map<Storage, Region> {
  const needs = needsOf(block, storagesOf);
  const lastNeed = new Map(needs.flatMap((need, index) => [...need].map((s) => [s, index])));
  const regions = new Map<Storage, Region>();
  const arrays: Region[] = [];
  const vacant = { scalar: [], kept: [], partials: [], temporary: arrays, workspace: arrays };
  for (const [index, need] of needs.entries()) {
    for (const scratch of need) {
      if (regions.has(scratch)) continue;
      const free: Region[] = vacant[scratch.role];
      const latest = free.length - 1 - restingFor(scratch);
      const [region] = latest < 0 ? [{ role: scratch.role, tenants: [] }] : free.splice(latest, 1);
      region.tenants.push(scratch);
      regions.set(scratch, region);
    }
    for (const scratch of need) {
      const stays = scratch.role === "scalar" || scratch.role === "kept";
      if (!stays && lastNeed.get(scratch) === index)
        (vacant[scratch.role] as Region[]).push(regions.get(scratch)!);
    }
  }
  return regions;
}
