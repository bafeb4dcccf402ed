// Any sparse product. Of each block row, a piece computes one tile of results in registers: a few of its
// rows, and a strip of the columns.
import { hostBytesOf, isComplex, range, wasm } from "@flow/gpu/internal";
import type { SparseType } from "../structure.js";
import { Columns, type RowKernel } from "./windows.js";

const { at, f64x2, i32, minimum } = wasm;

export interface TileForm {
  readonly dtype: SparseType;
  readonly isNarrow: boolean;
  /** A tile's rows, and the vectors that hold one of them. */
  readonly rows: number;
  readonly vectors: number;
  /** One for a complex number, or if B has only one. */
  readonly columnsInVector: 1 | 2;
  readonly hasBlocks: boolean;
  /** Whether the elements of a row of B are neighbours. */
  readonly isPacked: boolean;
}

export class TileKernel implements RowKernel {
  readonly sums: readonly wasm.Variable[];
  readonly #numbers: wasm.Doubles;
  readonly #columns: Columns;
  readonly #lanes: 1 | 2;
  /** The tile's first row in a block, and its first column in B and in the result. */
  readonly #top: wasm.Code;
  readonly #B: wasm.Code;
  readonly #result: wasm.Code;

  constructor(
    readonly code: wasm.Assembler,
    readonly given: wasm.Given,
    readonly form: TileForm,
    tile: wasm.Code,
  ) {
    const [group, strip] = code.divided(tile, given.strips);
    this.sums = range(form.rows * form.vectors).map(() => code.variable("v128"));
    this.#numbers = new wasm.Doubles(form.dtype);
    this.#columns = new Columns(given.colInd, form.isNarrow);
    this.#lanes = isComplex(form.dtype) ? 2 : form.columnsInVector;
    // A last tile overlaps the one before it, and stores the same bits there.
    const startOf = (index: wasm.Code, size: number, total: wasm.Code): wasm.Code =>
      code.integer(minimum(i32.mul(index, size), i32.sub(total, size)));
    const column = startOf(strip, form.vectors * form.columnsInVector, given.columns);
    this.#top = startOf(group, form.rows, given.height);
    this.#B = code.integer(at(given.B, column, given.across));
    this.#result = code.integer(at(given.result, column, hostBytesOf(form.dtype)));
  }

  add(row: wasm.Code, block: wasm.Variable, end: wasm.Code): void {
    const { code, form, given } = this;
    code.while(i32.lt_u(block, end), () => {
      const column = this.#columns.columnOf(row, block);
      if (form.hasBlocks) this.#addBlock(block, code.integer(i32.mul(column, given.width)));
      else
        this.#addTerms(
          at(given.values, block, hostBytesOf(form.dtype)),
          code.integer(at(this.#B, column, given.down)),
        );
      code.advance(block, 1);
    });
  }

  store(blockRow: wasm.Code): void {
    const [{ code, form, given }, numbers] = [this, this.#numbers];
    for (const i of range(form.rows)) {
      const row = code.integer(i32.add(at(this.#top, blockRow, given.height), i));
      const address = at(this.#result, row, given.pitch);
      const stores = this.#sumsOf(i).map((sum, v) =>
        numbers.store(this.#lanes, address, sum, 2 * v * numbers.size),
      );
      code.if(i32.lt_u(row, given.rows), () => code.emit(stores));
    }
  }

  #sumsOf(row: number): wasm.Variable[] {
    return this.sums.slice(row * this.form.vectors, (row + 1) * this.form.vectors);
  }

  /** Its columns start at `first`, and may reach past the matrix. */
  #addBlock(block: wasm.Code, first: wasm.Code): void {
    const { code, given } = this;
    const values = code.integer(
      wasm.along(given.values, [block, this.#top], [given.blockBytes, given.rowStep]),
    );
    const dense = code.integer(at(this.#B, first, given.down));
    code.for(first, minimum(given.depth, i32.add(first, given.width)), () => {
      this.#addTerms(values, dense);
      code.advance(values, given.columnStep);
      code.advance(dense, given.down);
    });
  }

  #vectorOf(dense: wasm.Code, index: number): wasm.Code {
    const [{ form, given }, numbers] = [this, this.#numbers];
    if (this.#lanes === 1) return numbers.gather([dense]);
    if (form.isPacked) return numbers.pair(dense, 2 * index * numbers.size);
    const first = at(dense, given.across, index * form.columnsInVector);
    return numbers.pair(first, 0, isComplex(form.dtype) ? undefined : given.across);
  }

  /** Adds the product of a column of values and a row of B. */
  #addTerms(values: wasm.Code, dense: wasm.Code): void {
    const [{ code, form, given }, numbers] = [this, this.#numbers];
    const signs = wasm.vector(Float64Array.of(-1, 1));
    const factors = range(form.vectors).map((v) => code.vector(this.#vectorOf(dense, v)));
    for (const i of range(form.rows)) {
      const value = at(values, given.rowStep, i);
      const re = code.vector(numbers.splat(value));
      const im =
        isComplex(form.dtype) && code.vector(f64x2.mul(numbers.splat(value, numbers.size), signs));
      for (const [v, sum] of this.#sumsOf(i).entries()) {
        const term = f64x2.mul(re, factors[v]);
        const whole = im ? f64x2.add(term, f64x2.mul(im, wasm.swapped(factors[v]))) : term;
        code.set(sum, f64x2.add(sum, whole));
      }
    }
  }
}
