// Seeded structures of matrices in plain arrays, so that Flow and its peer get the very same ones.
import { fillRandom, type Floats } from "../../harness.js";

/** The structure of a square matrix in block rows. The columns of each rise. */
export interface BlockRows {
  readonly size: number;
  readonly block: readonly [number, number];
  readonly rowPtr: Int32Array;
  readonly colInd: Int32Array;
}

/** Gives numbers in [0, 1), `count` of them. */
function uniform(count: number, seed: number): () => number {
  const numbers = fillRandom(new Float64Array(count), seed);
  let next = 0;
  return () => (numbers[next++] + 1) / 2;
}

function isSorted(array: Int32Array, start: number, end: number): boolean {
  for (let at = start + 1; at < end; at++) if (array[at] < array[at - 1]) return false;
  return true;
}

/** `fill` adds one block row's columns to a list. They are sorted, and repeats are dropped. */
function build(
  { size, block, most }: { size: number; block: readonly [number, number]; most: number },
  fill: (blockRow: number, add: (blockColumn: number) => void) => void,
): BlockRows {
  const rowPtr = new Int32Array(size / block[0] + 1);
  const colInd = new Int32Array(most);
  let count = 0;
  const add = (blockColumn: number): void => void (colInd[count++] = blockColumn);
  for (let row = 0; row + 1 < rowPtr.length; row++) {
    const start = count;
    fill(row, add);
    const end = count;
    if (!isSorted(colInd, start, end)) colInd.subarray(start, end).sort();
    count = start;
    for (let at = start; at < end; at++) {
      if (count === start || colInd[at] !== colInd[count - 1]) add(colInd[at]);
    }
    rowPtr[row + 1] = count;
  }
  return { size, block, rowPtr, colInd: colInd.subarray(0, count) };
}

/** Sixteen blocks in each block row, in random columns. */
export function randomBlocks(size: number, block: readonly [number, number]): BlockRows {
  const most = (size / block[0]) * 16;
  const random = uniform(4 * most, 2);
  return build({ size, block, most }, (_, add) => {
    const columns = new Set<number>();
    while (columns.size < 16) columns.add(Math.floor((random() * size) / block[1]));
    columns.forEach(add);
  });
}

/** The structure of the five-point stencil on a square grid. */
export function poisson(side: number): BlockRows {
  const size = side * side;
  return build({ size, block: [1, 1], most: 5 * size }, (row, add) => {
    if (row >= side) add(row - side);
    if (row % side > 0) add(row - 1);
    add(row);
    if (row % side < side - 1) add(row + 1);
    if (row < size - side) add(row + side);
  });
}

/**
 * A graph of 2^`scale` nodes in shuffled order. The edges from and to the node of rank r both go
 * as r^-0.75, so degrees follow a power law with exponent 2.33.
 */
export function powerLaw(scale: number): BlockRows {
  const size = 2 ** scale;
  const edges = 11 * size;
  const random = uniform(edges + 2 * size, 3);
  const nodeOf = Int32Array.from({ length: size }, (_, rank) => rank);
  const rankOf = new Int32Array(size);
  for (let rank = size - 1; rank >= 0; rank--) {
    const other = Math.floor(random() * (rank + 1));
    [nodeOf[rank], nodeOf[other]] = [nodeOf[other], nodeOf[rank]];
    rankOf[nodeOf[rank]] = rank;
  }
  const edgesBefore = (rank: number): number => Math.floor(edges * (rank / size) ** 0.25);
  return build({ size, block: [1, 1], most: edges }, (node, add) => {
    for (let left = edgesBefore(rankOf[node] + 1) - edgesBefore(rankOf[node]); left > 0; left--) {
      add(nodeOf[Math.floor(size * random() ** 4)]);
    }
  });
}

export interface DenseLayout {
  readonly columns: number;
  readonly columnMajor: boolean;
}

/** The numbers of C = A·B. A's blocks go row by row, and a complex element has two parts. */
interface Product {
  readonly parts: number;
  readonly values: Floats;
  readonly B: Floats;
  readonly C: Floats;
}

/** ‖C − A·B‖ / ‖A·B‖ over some hundred elements, the longest row's among them, against f64 loops. */
export function sampledError(
  { size, block: [height, width], rowPtr, colInd }: BlockRows,
  { columns, columnMajor }: DenseLayout,
  { parts, values, B, C }: Product,
): number {
  const at = (row: number, column: number): number =>
    parts * (columnMajor ? column * size + row : row * columns + column);
  const lengthOf = (blockRow: number): number => rowPtr[blockRow + 1] - rowPtr[blockRow];
  let longest = 0;
  for (let row = 1; row < size / height; row++)
    if (lengthOf(row) > lengthOf(longest)) longest = row;
  const random = uniform(1000, 4);
  const sampled = Array.from({ length: 400 }, () => Math.floor(random() * size));
  let [errors, squares] = [0, 0];
  for (const row of [0, size - 1, longest * height, ...sampled]) {
    const [blockRow, column] = [Math.floor(row / height), Math.floor(random() * columns)];
    let [re, im] = [0, 0];
    for (let p = rowPtr[blockRow]; p < rowPtr[blockRow + 1]; p++) {
      for (let j = 0; j < width; j++) {
        const a = parts * ((p * height + (row % height)) * width + j);
        const b = at(colInd[p] * width + j, column);
        re += values[a] * B[b];
        if (parts === 1) continue;
        re -= values[a + 1] * B[b + 1];
        im += values[a] * B[b + 1] + values[a + 1] * B[b];
      }
    }
    for (const [part, exact] of [re, im].slice(0, parts).entries()) {
      errors += (C[at(row, column) + part] - exact) ** 2;
      squares += exact ** 2;
    }
  }
  return Math.sqrt(errors / squares);
}
