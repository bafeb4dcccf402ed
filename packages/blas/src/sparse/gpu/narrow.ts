// A large matrix-vector product waits for memory, and column indices are up to half of what it reads.
// Where every block lies near the diagonal, 16 bits hold its distance from there.
import { allocateHost } from "@flow/gpu/internal";
import { oncePerStructure } from "../structure.js";

/** Fewer blocks than this stay in the cache. */
const LEAST_BLOCKS = 2 ** 18;
export const REACH = 2 ** 15;

/** Two to a word. Undefined where they do not fit, or would not pay. */
export const narrowIndicesOf = oncePerStructure(({ rowPtr, colInd }): Uint32Array | undefined => {
  if (colInd.length < LEAST_BLOCKS) return undefined;
  const words = allocateHost("u32", Math.ceil(colInd.length / 2));
  const halves = new Uint16Array(words.buffer, words.byteOffset, colInd.length);
  for (let row = 0, at = 0; at < colInd.length; row++) {
    for (const end = rowPtr[row + 1]; at < end; at++) {
      const biased = colInd[at] - row + REACH;
      if (biased < 0 || biased >= 2 * REACH) return undefined;
      halves[at] = biased;
    }
  }
  return words;
});

/** The u32 column of `block`, from an array of such words. */
export function widened(words: string, blockRow: string, block: string): string {
  return `(${blockRow} + ((${words}[${block} / 2u] >> (${block} % 2u * 16u)) & 0xffffu) - ${REACH}u)`;
}
