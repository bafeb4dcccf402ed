import { assemble, entriesOf } from "./assemble.js";
import { type SparseMatrix, storedOf } from "./matrix.js";
import type { Entries } from "./sort.js";

/**
 * A snapshot of the stored entries, zeros among them, in row-major order and counting from 0.
 * Repeats are added up, and the padding of edge blocks is left out.
 */
export async function tripletsOf(A: SparseMatrix, caller: string): Promise<Entries<Uint32Array>> {
  const stored = storedOf(caller, A);
  const { dtype } = stored;
  const entries = entriesOf(dtype, await stored.snapshot(caller));
  return entriesOf(dtype, assemble(caller, { shape: A.shape, block: [1, 1], dtype }, entries));
}
