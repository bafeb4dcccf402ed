// Checks of every result of a scan or a sort, in one pass each.
import type { Floats } from "../../harness.js";

/** The largest error of a running sum, as a share of what such a sum typically is. */
export function errorOfSums(data: Floats, sums: Floats, length: number): number {
  let [worst, sum] = [0, 0];
  for (let i = 0; i < data.length; i++) {
    sum = (i % length === 0 ? 0 : sum) + data[i];
    worst = Math.max(worst, Math.abs(sums[i] - sum));
  }
  return worst / Math.sqrt(length);
}

export interface Ordered {
  readonly data: Floats;
  readonly length: number;
  readonly values: Floats;
  readonly indices: Int32Array;
  /** -1 where the largest come first. */
  readonly sign: 1 | -1;
}

/** How many results are out of order, or ought to have given way to a key that was left out. */
export function faultsOf({ data, length, values, indices, sign }: Ordered): number {
  const rows = data.length / length;
  const kept = values.length / rows;
  let faults = 0;
  for (let row = 0; row < rows; row++) {
    const [start, end] = [row * kept, (row + 1) * kept];
    const precedes = (key: number, index: number, at: number): boolean =>
      sign * key < sign * values[at] || (key === values[at] && index < indices[at]);
    for (let at = start; at < end; at++) {
      const isItself =
        indices[at] >>> 0 < length && data[row * length + indices[at]] === values[at];
      if (!isItself || (at > start && !precedes(values[at - 1], indices[at - 1], at))) faults++;
    }
    if (kept === length) continue;
    let ahead = 0;
    for (let i = 0; i < length; i++) if (precedes(data[row * length + i], i, end - 1)) ahead++;
    if (ahead !== kept - 1) faults++;
  }
  return faults;
}
