// Real 1×1 blocks times a vector. With nothing else to fill them, the lanes take a row's entries in turn.
import { range, wasm } from "@flow/gpu/internal";
import type { Structure } from "../structure.js";
import { Columns, type RowKernel } from "./windows.js";

const { at, f64x2, i32 } = wasm;

const SAMPLED_ROWS = 255;
/** In a longer row, the loop's branches no longer count. */
const LONGEST_UNROLLED = 9;

export interface EntriesForm {
  readonly dtype: "f32" | "f64";
  readonly isNarrow: boolean;
  /** Whether the vector's elements are neighbours. */
  readonly isPacked: boolean;
  readonly usualLength: number | undefined;
}

/** The addresses of an entry's index and value, and of the vector's element that its index counts from. */
type Cursor = Record<"x" | "indices" | "values", wasm.Variable>;

/** The length of most rows, if it is short, as on a grid or a regular mesh. Only speed depends on it. */
export function usualLengthOf({ rowPtr }: Structure): number | undefined {
  if (rowPtr.length < 4 * SAMPLED_ROWS) return undefined;
  // Steps of the golden ratio keep out of time with a grid's edges.
  const rows = range(SAMPLED_ROWS).map((i) =>
    Math.floor(((i * 0.618034) % 1) * (rowPtr.length - 1)),
  );
  const lengths = rows.map((row) => rowPtr[row + 1] - rowPtr[row]).sort((a, b) => a - b);
  const middle = lengths[SAMPLED_ROWS >> 1];
  const isUsual = lengths.filter((length) => length === middle).length > 0.8 * SAMPLED_ROWS;
  return isUsual && middle <= LONGEST_UNROLLED ? middle : undefined;
}

export class EntriesKernel implements RowKernel {
  readonly sums: readonly wasm.Variable[];
  readonly #numbers: wasm.Doubles;
  readonly #columns: Columns;
  /** From one element of the vector to the next. */
  readonly #step: wasm.Operand;

  constructor(
    readonly code: wasm.Assembler,
    readonly given: wasm.Given,
    readonly form: EntriesForm,
  ) {
    this.sums = [code.variable("v128")];
    this.#numbers = new wasm.Doubles(form.dtype);
    this.#columns = new Columns(given.colInd, form.isNarrow);
    this.#step = form.isPacked ? this.#numbers.size : given.down;
  }

  add(row: wasm.Code, entry: wasm.Variable, end: wasm.Code): void {
    const [{ code }, [sum]] = [this, this.sums];
    const add = (count: number) => (): void => {
      code.set(sum, f64x2.add(sum, this.#terms(this.#cursorAt(row, entry), 0, count)));
      code.advance(entry, count);
    };
    const left = i32.sub(end, entry);
    code.while(i32.le_u(4, left), add(4));
    for (const count of [2, 1]) code.if(i32.and(left, count), add(count));
  }

  store(row: wasm.Code): void {
    const [[sum], numbers] = [this.sums, this.#numbers];
    this.code.emit(
      numbers.store(1, at(this.given.result, row, numbers.size), wasm.totalsOf(sum, sum)),
    );
  }

  /** Takes a run of rows of the usual length two at a time, with no branch within them. */
  hurry(row: wasm.Variable, entry: wasm.Variable, last: wasm.Code): void {
    const [{ code, given }, { usualLength: length, isNarrow }] = [this, this.form];
    if (!length) return;
    const [{ size }, end] = [this.#numbers, this.#endOfRun(row, entry, last, length)];
    const cursor = this.#cursorAt(row, entry);
    const addRows = (result: wasm.Code): void => {
      const [a, b] = range(2).map((i) => {
        const sum = code.vector(this.#wholeRow(cursor, i * length, length));
        if (isNarrow) code.advance(cursor.x, this.#step);
        return sum;
      });
      code.emit(this.#numbers.store(2, result, wasm.totalsOf(a, b)));
      code.advance(cursor.indices, 2 * length * this.#columns.size);
      code.advance(cursor.values, 2 * length * size);
    };
    code.for(at(given.result, row, size), at(given.result, end, size), addRows, 2 * size);
    code.advance(entry, i32.mul(i32.sub(end, row), length));
    code.set(row, end);
  }

  /** It looks at four rows at once. */
  #endOfRun(row: wasm.Code, entry: wasm.Code, last: wasm.Code, length: number): wasm.Variable {
    const [{ code, given }, { i32x4, v128 }] = [this, wasm];
    const steps = wasm.vector(Int32Array.of(1, 2, 3, 4).map((rows) => rows * length));
    const [end, expected] = [code.integer(row), code.vector(i32x4.add(i32x4.splat(entry), steps))];
    const differ = v128.any_true(
      v128.xor(wasm.load("v128", at(given.rowPtr, end, 4), 4), expected),
    );
    code.while(wasm.both(i32.le_u(i32.add(end, 4), last), i32.eqz(differ)), () => {
      code.advance(end, 4);
      code.set(expected, i32x4.add(expected, wasm.repeated("i32", 4 * length)));
    });
    return end;
  }

  #cursorAt(row: wasm.Code, entry: wasm.Code): Cursor {
    const { code, given } = this;
    return {
      x: code.integer(at(given.B, this.#columns.originOf(row), this.#step)),
      indices: code.integer(this.#columns.addressOf(entry)),
      values: code.integer(at(given.values, entry, this.#numbers.size)),
    };
  }

  /** The same sum in the same order as `add` makes. */
  #wholeRow(cursor: Cursor, ahead: number, length: number): wasm.Code {
    let sum = wasm.repeated("f64", 0);
    for (const count of [...range(length >> 2).map(() => 4), length & 2, length & 1]) {
      if (count > 0) sum = f64x2.add(sum, this.#terms(cursor, ahead, count));
      ahead += count;
    }
    return sum;
  }

  /** The sum of one, two or four terms, which start `ahead` of the cursor. */
  #terms({ x, indices, values }: Cursor, ahead: number, count: number): wasm.Code {
    const numbers = this.#numbers;
    const places = range(count).map((i) =>
      at(x, this.#columns.indexAt(indices, ahead + i), this.#step),
    );
    const products = range(Math.ceil(count / 2)).map((i) => {
      const offset = (ahead + 2 * i) * numbers.size;
      const factors = count === 1 ? numbers.gather([values], offset) : numbers.pair(values, offset);
      return f64x2.mul(factors, numbers.gather(places.slice(2 * i, 2 * i + 2)));
    });
    return products.reduce((a, b) => f64x2.add(a, b));
  }
}
