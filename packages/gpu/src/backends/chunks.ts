// Cuts a transfer into chunks, so that the host fills or empties one while the bus carries the next.
import { allInOrder } from "../promises.js";
import { BYTES, type DType, type HostArray, partsOf } from "../tensor/dtype.js";

export interface Chunking {
  readonly bytes: number;
  readonly atOnce: number;
}

export function bytesOf(array: HostArray): Uint8Array<ArrayBuffer> {
  return new Uint8Array(array.buffer as ArrayBuffer, array.byteOffset, array.byteLength);
}

/** Calls `move` for each chunk of `values`, with its first element, a few at a time. */
export function inChunks(
  dtype: DType,
  values: HostArray,
  { bytes, atOnce }: Chunking,
  move: (chunk: HostArray, start: number) => Promise<void>,
): Promise<void> {
  const parts = partsOf(dtype);
  const numbers = (bytes / BYTES[dtype]) * parts;
  if (values.length <= numbers) return move(values, 0);
  let next = 0;
  async function lane(): Promise<void> {
    while (next < values.length) {
      const first = next;
      next += numbers;
      await move(values.subarray(first, next), first / parts);
    }
  }
  return allInOrder(Array.from({ length: atOnce }, lane));
}
