// The exact factors, by the multifrontal method (Duff and Reid, 1983). A front is the sum of A's entries
// in its pivots' rows and columns, and of what its children left. Its rows and columns are found as it
// is built, so a delayed pivot needs no new plan.
import { addScaled, setScaled } from "../setup/elements.js";
import { copied, filled, type Paced, worked } from "../setup/pacing.js";
import { allocateElements, type Rows, type RowWriter } from "../setup/rows.js";
import { doubles, integers } from "../setup/scratch.js";
import { Front, type Pivoting } from "./front.js";
import type { Ordering } from "./ordering.js";
import { Factors, type Triangles } from "./triangles.js";

/** What a front leaves to its parent. It lies on the stacks, with its delayed rows and columns first. */
interface Remainder {
  readonly parent: number;
  readonly size: number;
  readonly delayed: number;
  /** Of its rows, which its columns follow. */
  readonly indicesAt: number;
  readonly valuesAt: number;
}

/** More elements than this are cleared in pieces. */
const QUICKLY_CLEARED = 2 ** 16;

class Assembly {
  readonly #remainders: Remainder[] = [];
  readonly #indices: number[] = [];
  #values: Float64Array = doubles(0);
  #indicesEnd = 0;
  valuesEnd = 0;
  /** Where in `#remainders` the present front's children start. */
  #firstChild = 0;
  /** For each row and column of the matrix that is in the front, its place there. */
  readonly #rowPlaces: Int32Array;
  readonly #columnPlaces: Int32Array;

  constructor(
    readonly A: Triangles,
    readonly front: Front,
  ) {
    this.#rowPlaces = integers(front.rows.length);
    this.#columnPlaces = integers(front.rows.length);
  }

  /** Finds the rows and columns of the front with these pivots. */
  list(first: number, end: number): void {
    const { front, A } = this;
    const remainders = this.#remainders;
    const indices = this.#indices;
    let child = remainders.length;
    while (child > 0 && remainders[child - 1].parent === first) child--;
    this.#firstChild = child;
    front.size = 0;
    for (let k = first; k < end; k++) this.#add(k, k);
    for (; child < remainders.length; child++) {
      const { size, delayed, indicesAt: at } = remainders[child];
      for (let i = at; i < at + delayed; i++) this.#add(indices[i], indices[i + size]);
    }
    front.summed = front.size;
    for (child = this.#firstChild; child < remainders.length; child++) {
      const { size, delayed, indicesAt: at } = remainders[child];
      for (let i = at + delayed; i < at + size; i++) this.#include(indices[i]);
    }
    for (let at = A.upper.rowPtr[first]; at < A.upper.rowPtr[end]; at++)
      this.#include(A.upper.colInd[at]);
    for (let at = A.lower.rowPtr[first]; at < A.lower.rowPtr[end]; at++)
      this.#include(A.lower.colInd[at]);
  }

  #add(row: number, column: number): void {
    const { front } = this;
    front.rows[front.size] = row;
    front.columns[front.size] = column;
    this.#rowPlaces[row] = this.#columnPlaces[column] = front.size++;
  }

  #include(node: number): void {
    const place = this.#rowPlaces[node];
    if (place >= this.front.size || this.front.rows[place] !== node) this.#add(node, node);
  }

  *sum(first: number, end: number): Paced {
    const { front } = this;
    const { parts, size } = front;
    const numbers = size * size * parts;
    if (numbers > front.values.length) front.values = allocateElements(parts, 2 * size * size);
    else if (numbers <= QUICKLY_CLEARED) front.values.fill(0, 0, numbers);
    else yield* filled(front.values.subarray(0, numbers), 0);
    for (let k = first; k < end; k++) {
      if (worked(this.#placeEntries(k, k - first))) yield;
    }
    while (this.#remainders.length > this.#firstChild) {
      const child = this.#remainders.pop()!;
      const indices = this.#indices;
      const at = child.indicesAt;
      for (let i = at; i < at + child.size; i++) indices[i] = this.#rowPlaces[indices[i]];
      for (let column = 0; column < child.size; column++) {
        this.#addColumn(child, column);
        if (worked(child.size)) yield;
      }
      this.#indicesEnd = at;
      this.valuesEnd = child.valuesAt;
    }
  }

  /** Gives how many there were. */
  #placeEntries(k: number, place: number): number {
    const { parts, size, values } = this.front;
    const { diagonal, upper, lower } = this.A;
    setScaled(parts, values, place * size + place, diagonal, k);
    for (let at = upper.rowPtr[k]; at < upper.rowPtr[k + 1]; at++) {
      setScaled(
        parts,
        values,
        this.#columnPlaces[upper.colInd[at]] * size + place,
        upper.values,
        at,
      );
    }
    for (let at = lower.rowPtr[k]; at < lower.rowPtr[k + 1]; at++) {
      setScaled(parts, values, place * size + this.#rowPlaces[lower.colInd[at]], lower.values, at);
    }
    return 1 + upper.rowPtr[k + 1] - upper.rowPtr[k] + lower.rowPtr[k + 1] - lower.rowPtr[k];
  }

  /** The child's rows have been turned into places. */
  #addColumn({ size, indicesAt, valuesAt }: Remainder, column: number): void {
    const { parts, values } = this.front;
    const indices = this.#indices;
    const stack = this.#values;
    const to = this.#columnPlaces[indices[indicesAt + size + column]] * this.front.size;
    const from = valuesAt + column * size;
    for (let i = 0; i < size; i++)
      addScaled(parts, values, to + indices[indicesAt + i], stack, from + i);
  }

  /** Keeps what the front has left. */
  *leave(parent: number): Paced {
    const { parts, done, rows, columns, summed } = this.front;
    const size = this.front.size - done;
    const [indicesAt, valuesAt] = [this.#indicesEnd, this.valuesEnd];
    this.#remainders.push({ parent, size, delayed: summed - done, indicesAt, valuesAt });
    for (let i = 0; i < size; i++) this.#indices[this.#indicesEnd++] = rows[done + i];
    for (let i = 0; i < size; i++) this.#indices[this.#indicesEnd++] = columns[done + i];
    this.valuesEnd += size * size;
    if (parts * this.valuesEnd > this.#values.length) {
      const larger = allocateElements(parts, 2 * this.valuesEnd);
      this.#values = yield* copied(larger, this.#values, parts * valuesAt);
    }
    for (let column = 0; column < size; column++) {
      this.#keepColumn(done + column, parts * (valuesAt + column * size));
      if (worked(size)) yield;
    }
  }

  #keepColumn(column: number, to: number): void {
    const { parts, size, done, values } = this.front;
    const stack = this.#values;
    const end = parts * (column + 1) * size;
    for (let at = parts * (column * size + done); at < end; at++) stack[to++] = values[at];
  }
}

function pushRow({ rowPtr, colInd, values }: Rows, row: number, into: RowWriter): void {
  into.pushNonzeros(colInd, rowPtr[row], rowPtr[row + 1], values);
}

/**
 * Undefined if the factors, or the fronts that are needed at one time, pass their bounds. If a column
 * has no pivot, it gives that column.
 */
export function* exactFactors(
  A: Triangles,
  ordering: Ordering,
  pivoting: Pivoting,
  most: { readonly entries: number; readonly inFronts: number },
): Paced<Factors | number | undefined> {
  const { singletons, widths, parents, columnOrder } = ordering;
  const { parts } = A.upper;
  const expected = Math.min(1.25 * ordering.entries, most.entries);
  const factors = new Factors(parts, widths.length, expected);
  const inSingletons = Math.max(A.upper.rowPtr[singletons], A.lower.rowPtr[singletons]);
  yield* factors.growBy(inSingletons);
  for (let k = 0; k < singletons; k++) {
    pushRow(A.upper, k, factors.upper);
    pushRow(A.lower, k, factors.lower);
    factors.setPivot(0, A.diagonal, k);
    factors.divideByPivot();
    factors.endStep(k, k);
    if (worked(8 + Math.ceil(inSingletons / singletons))) yield;
  }
  const front = new Front(parts, factors, pivoting);
  const assembly = new Assembly(A, front);
  for (let first = singletons; first < widths.length; first += widths[first]) {
    const end = first + widths[first];
    assembly.list(first, end);
    if (assembly.valuesEnd + front.size * front.size > most.inFronts) return undefined;
    yield* assembly.sum(first, end);
    yield* front.eliminate();
    if (front.zeroColumn !== undefined) return columnOrder[front.zeroColumn];
    if (factors.entries > most.entries) return undefined;
    if (front.done < front.size) yield* assembly.leave(parents[first]);
  }
  return factors.entries > most.entries ? undefined : factors;
}
