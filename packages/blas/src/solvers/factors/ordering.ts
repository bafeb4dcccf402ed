// The order of the pivots, from the pattern and the matching alone. A node is a row with its column.
// First come the nodes that make no fill, then the others by minimum degree on the pattern made
// symmetric, and last those with so many entries that they would slow that down.
import { inPieces, inRows, type Paced, worked } from "../setup/pacing.js";
import type { Rows } from "../setup/rows.js";
import { integers } from "../setup/scratch.js";
import { type Graph, type Groups, minimumDegree } from "./minimum-degree.js";
import { placeFronts, type Tree } from "./tree.js";

export interface Ordering extends Tree {
  /** The column at each position, as `order` has the row. */
  readonly columnOrder: Int32Array;
  /** The first pivots. Each has nothing beside it, or nothing below it, when its turn comes. */
  readonly singletons: number;
  /** What the factors will hold and take, if no pivot is too small. Complex ones count once. */
  readonly entries: number;
  readonly multiplications: number;
}

/** A's pattern, by rows and by columns. */
interface Pattern {
  readonly A: Rows;
  readonly At: Rows;
  readonly rowOfColumn: Int32Array;
  readonly columnOfRow: Int32Array;
}

const [ORDINARY, SINGLETON, DENSE] = [0, 1, 2];
/** So many trees under the dense nodes hand their sums to each other, so that few are kept at once. */
const ROOTS_IN_A_CHAIN = 32;

/** Lists the singletons at the start of `order`, and gives the kind of each node. */
function* classify({ A, At, rowOfColumn, columnOfRow }: Pattern, order: Int32Array) {
  const size = order.length;
  const [inRow, inColumn] = [integers(size), integers(size)];
  const kinds = new Uint8Array(size);
  let singletons = 0;
  function check(node: number): void {
    if (kinds[node] !== ORDINARY || (inRow[node] > 1 && inColumn[node] > 1)) return;
    kinds[node] = SINGLETON;
    order[singletons++] = node;
  }
  yield* inPieces(size, (from, to) => {
    for (let node = from; node < to; node++) {
      inRow[node] = A.rowPtr[node + 1] - A.rowPtr[node];
      inColumn[node] = At.rowPtr[columnOfRow[node] + 1] - At.rowPtr[columnOfRow[node]];
      check(node);
    }
  });
  for (let next = 0; next < singletons; next++) {
    const [row, column] = [order[next], columnOfRow[order[next]]];
    for (let at = A.rowPtr[row]; at < A.rowPtr[row + 1]; at++) {
      inColumn[rowOfColumn[A.colInd[at]]]--;
      check(rowOfColumn[A.colInd[at]]);
    }
    for (let at = At.rowPtr[column]; at < At.rowPtr[column + 1]; at++) {
      inRow[At.colInd[at]]--;
      check(At.colInd[at]);
    }
    if (worked(8 + inRow[row] + inColumn[row])) yield;
  }
  const [ordinary, dense] = [integers(size), [] as number[]];
  const most = 10 * Math.sqrt(size);
  let count = 0;
  yield* inPieces(size, (from, to) => {
    for (let node = from; node < to; node++) {
      if (kinds[node] === SINGLETON) continue;
      if (Math.max(inRow[node], inColumn[node]) <= most) ordinary[count++] = node;
      else kinds[dense[dense.push(node) - 1]] = DENSE;
    }
  });
  return { kinds, singletons, ordinary: ordinary.subarray(0, count), dense };
}

function* graphOf({ A, At, rowOfColumn, columnOfRow }: Pattern, kinds: Uint8Array): Paced<Graph> {
  const size = kinds.length;
  const [starts, lengths, listedBy] = [integers(size), integers(size), integers(size)];
  const neighbours = integers(2 * (A.colInd.length + size));
  let end = 0;
  function link(node: number, other: number): void {
    if (other === node || kinds[other] !== ORDINARY || listedBy[other] === node + 1) return;
    listedBy[other] = node + 1;
    neighbours[end++] = other;
  }
  yield* inRows(
    A.rowPtr,
    (from, to) => {
      for (let node = from; node < to; node++) {
        if (kinds[node] !== ORDINARY) continue;
        const column = columnOfRow[node];
        starts[node] = end;
        for (let at = A.rowPtr[node]; at < A.rowPtr[node + 1]; at++)
          link(node, rowOfColumn[A.colInd[at]]);
        for (let at = At.rowPtr[column]; at < At.rowPtr[column + 1]; at++)
          link(node, At.colInd[at]);
        lengths[node] = end - starts[node];
      }
    },
    2,
  );
  return { starts, lengths, neighbours, end };
}

/** Makes the dense nodes one more group, above all others. */
function withDense(groups: Groups, dense: readonly number[]): Groups {
  if (dense.length === 0) return groups;
  const { leaders, sizes, borders, parents } = groups;
  const [top] = dense;
  for (const node of dense.slice(1)) leaders[node] = top;
  sizes[top] = dense.length;
  const sequence = integers(groups.sequence.length + 1);
  sequence.set(groups.sequence);
  sequence[sequence.length - 1] = top;
  for (let i = sequence.length - 2, roots = 0, later = top; i >= 0; i--) {
    const group = sequence[i];
    borders[group] += dense.length;
    if (parents[group] >= 0) continue;
    parents[group] = roots++ % ROOTS_IN_A_CHAIN === 0 ? top : later;
    later = group;
  }
  return { ...groups, sequence };
}

/** `onGrowth` is told the estimates as they grow, and may throw to give up. */
export function* orderingOf(
  A: Rows,
  At: Rows,
  rowOfColumn: Int32Array,
  onGrowth?: (entries: number, multiplications: number) => void,
): Paced<Ordering> {
  const size = rowOfColumn.length;
  // An ordering outlasts its factorisation, so it is no scratch.
  const perNode = (): Int32Array => new Int32Array(size);
  const [columnOfRow, columnOrder] = [perNode(), perNode()];
  yield* inPieces(size, (from, to) => {
    for (let column = from; column < to; column++) columnOfRow[rowOfColumn[column]] = column;
  });
  const pattern = { A, At, rowOfColumn, columnOfRow };
  const tree = { order: perNode(), widths: perNode(), parents: perNode() };
  const { kinds, singletons, ordinary, dense } = yield* classify(pattern, tree.order);

  let [entries, multiplications] = [0, 0];
  function count(width: number, border: number): void {
    const edge = width + border;
    entries += width * (edge + border);
    multiplications += (edge * edge * edge - border * border * border) / 3;
    onGrowth?.(entries, multiplications);
  }
  count(dense.length, 0);
  const groups = yield* minimumDegree(yield* graphOf(pattern, kinds), ordinary, count);
  yield* placeFronts(withDense(groups, dense), tree);
  yield* inPieces(size, (from, to) => {
    for (let k = from; k < to; k++) columnOrder[k] = columnOfRow[tree.order[k]];
  });
  // The singletons' entries and the dense nodes' were not counted, and are at least A's own.
  if (singletons + dense.length > 0) entries += A.colInd.length;
  return { ...tree, columnOrder, singletons, entries, multiplications };
}
