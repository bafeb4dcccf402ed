// Picks the kernels for a sort, or for its first few results.
import type { RoutineContext } from "../definitions.js";
import { scratchPairs, sortInPasses } from "./long-rows.js";
import { type Sort, wordsOf } from "./pairs.js";
import { selectInTiles } from "./select.js";
import { sortByCounting, sortInTiles } from "./short-rows.js";
import { tileSizeFor } from "./tile.js";

/** Up to this length, comparing every two keys of a row takes fewer instructions than digits do. */
const LONGEST_COUNTED = 64;
/** A row to select from has a tile to itself, so shorter ones are sooner sorted together. */
const SHORTEST_SELECTED = 512;
/** Selecting pays if it leaves at most this share of the keys. */
const MOST_SELECTED = 1 / 4;

/** @param bits for u32 keys that are known to be below 2^bits */
export function sortRows(context: RoutineContext, sort: Sort, bits?: number): void {
  const { length, keys } = sort.source;
  const kept = sort.target.length;
  const tileSize = tileSizeFor(context.traits);
  if (length >= SHORTEST_SELECTED && kept <= MOST_SELECTED * Math.min(length, tileSize)) {
    const left = Math.floor(length / tileSize) * kept + Math.min(kept, length % tileSize);
    const candidates = scratchPairs(context, sort, left);
    context.kernel((builder) => selectInTiles(builder, { ...sort, target: candidates }, kept));
    return sortRows(context, { ...sort, source: candidates }, bits);
  }
  if (length > tileSize) return sortInPasses(context, sort, bits ?? 32 * wordsOf(keys));
  const generator = length <= LONGEST_COUNTED ? sortByCounting : sortInTiles;
  context.kernel((builder) => generator(builder, sort));
}
