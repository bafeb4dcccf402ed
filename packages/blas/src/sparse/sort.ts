// Sorts a matrix's entries into rows, by counting.
import { allocateHost, type HostArray, partsOf } from "@flow/gpu/internal";
import type { SparseType } from "./structure.js";

export interface Entries<Indices extends ArrayLike<number> = ArrayLike<number>> {
  readonly rows: Indices;
  readonly cols: Indices;
  /** Complex values are interleaved. */
  readonly values: HostArray;
}

export interface SortedPositions {
  readonly rowPtr: Uint32Array;
  readonly colInd: Uint32Array;
  /** For each position, its place in the lists that were given. */
  readonly order: Uint32Array;
}

/** Up to this length, insertion beats a call of the engine's own sort. */
const SHORT_ROW = 48;

function sortByInsertion({ colInd, order }: SortedPositions, start: number, end: number): void {
  for (let next = start + 1; next < end; next++) {
    const column = colInd[next];
    const place = order[next];
    let at = next;
    for (; at > start && colInd[at - 1] > column; at--) {
      colInd[at] = colInd[at - 1];
      order[at] = order[at - 1];
    }
    colInd[at] = column;
    order[at] = place;
  }
}

/** Sorts by 64-bit keys, the column above the place, which needs no comparison function. */
function sortByKeys({ colInd, order }: SortedPositions, start: number, end: number): void {
  let rising = start + 1;
  while (rising < end && colInd[rising - 1] <= colInd[rising]) rising++;
  if (rising === end) return;
  const halves = new Uint32Array(2 * (end - start));
  for (let at = start, half = 0; at < end; at++) {
    halves[half++] = order[at];
    halves[half++] = colInd[at];
  }
  new BigUint64Array(halves.buffer).sort();
  for (let at = start, half = 0; at < end; at++) {
    order[at] = halves[half++];
    colInd[at] = halves[half++];
  }
}

/** Sorts positions by row, then by column. Equal ones keep their order. */
export function sortPositions(
  rowCount: number,
  rows: ArrayLike<number>,
  cols: ArrayLike<number>,
): SortedPositions {
  const rowPtr = allocateHost("u32", rowCount + 1);
  const colInd = allocateHost("u32", rows.length);
  const order = allocateHost("u32", rows.length);
  for (let i = 0; i < rows.length; i++) rowPtr[rows[i]]++;
  for (let row = 0; row < rowCount; row++) rowPtr[row + 1] += rowPtr[row];
  // Each pointer falls from the end of its row to the start.
  for (let i = rows.length - 1; i >= 0; i--) {
    const at = --rowPtr[rows[i]];
    colInd[at] = cols[i];
    order[at] = i;
  }
  const sorted = { rowPtr, colInd, order };
  for (let row = 0; row < rowCount; row++) {
    const sort = rowPtr[row + 1] - rowPtr[row] <= SHORT_ROW ? sortByInsertion : sortByKeys;
    sort(sorted, rowPtr[row], rowPtr[row + 1]);
  }
  return sorted;
}

/** Few enough for the ends of all bands to stay in the cache while they grow. */
const BAND_BITS = 8;
/** Fewer entries than this fit in the cache as they are. */
const MANY_ENTRIES = 2 ** 16;

/**
 * The entries by bands of neighbouring rows, and otherwise in their order. Sorting millions of
 * scattered entries misses the cache at every step; a band fits in it.
 */
export function inBands(dtype: SparseType, rowCount: number, entries: Entries): Entries {
  const { rows, cols, values } = entries;
  const count = rows.length;
  if (count < MANY_ENTRIES) return entries;
  const shift = Math.max(0, 32 - Math.clz32(rowCount) - BAND_BITS);
  const next = new Uint32Array(2 ** BAND_BITS + 1);
  let jumps = 0;
  for (let i = 0, last = 0; i < count; i++) {
    const band = rows[i] >>> shift;
    next[band + 1]++;
    if (Math.abs(band - last) > 1) jumps++;
    last = band;
  }
  if (jumps < count / 8) return entries;
  for (let band = 1; band < next.length; band++) next[band] += next[band - 1];
  const [bandRows, bandCols] = [allocateHost("u32", count), allocateHost("u32", count)];
  const parts = partsOf(dtype);
  const bandValues = allocateHost(dtype, count);
  for (let i = 0; i < count; i++) {
    const at = next[rows[i] >>> shift]++;
    bandRows[at] = rows[i];
    bandCols[at] = cols[i];
    for (let part = 0; part < parts; part++)
      bandValues[at * parts + part] = values[i * parts + part];
  }
  return { rows: bandRows, cols: bandCols, values: bandValues };
}
