// Sparse products in WebAssembly. They sum in f64, whatever the type.
//
// The block rows are cut into windows of about equal work. A piece takes one window, and of each block
// row in it one tile of results: a few of its rows, and a strip of the columns. Only a window's last
// block row can be long, and later stages go on with it.
import { hostBytesOf, partsOf, range, type View, wasm } from "@flow/gpu/internal";
import { REACH } from "./gpu/narrow.js";
import { oncePerStructure, stepsOf, type Structure } from "./structure.js";

const { f64x2, i32, minimum } = wasm;

const TERMS_IN_WINDOW = 2 ** 15;
const TERMS_IN_STAGE = 2 ** 17;
const MOST_ROWS = 4;
/** Vectors of sums that stay in registers. */
const MOST_SUMS = 8;

export interface Operands {
  readonly structure: Structure;
  readonly rowPtr: View;
  readonly colInd: View;
  /** Whether `colInd` holds 16-bit distances from the diagonal. */
  readonly isNarrow: boolean;
  readonly values: View;
  readonly B: View;
}

/** What the code depends on. */
interface Form {
  readonly dtype: View["storage"]["dtype"];
  readonly isNarrow: boolean;
  /** A tile's rows, and the vectors that hold one of them. */
  readonly rows: number;
  readonly vectors: number;
  /** One for a complex number, or if B has only one. */
  readonly columnsInVector: 1 | 2;
  readonly hasBlocks: boolean;
  /** Whether the elements of a row of B, or all those of a vector, are neighbours. */
  readonly isPacked: boolean;
  readonly isByVector: boolean;
  readonly hasStages: boolean;
}

const longestRowOf = oncePerStructure(({ rowPtr }) => {
  let longest = 0;
  for (let row = 1; row < rowPtr.length; row++)
    longest = Math.max(longest, rowPtr[row] - rowPtr[row - 1]);
  return longest;
});

const at = (start: wasm.Code, index: wasm.Code, size: wasm.Operand): wasm.Code =>
  i32.add(start, i32.mul(index, size));

class SparsePrinter {
  readonly #numbers: wasm.Doubles;
  readonly #bytes: number;
  readonly #sums: wasm.Variable[][];

  constructor(
    readonly code: wasm.Assembler,
    readonly form: Form,
    readonly given: Readonly<Record<string, wasm.Variable>>,
  ) {
    this.#numbers = new wasm.Doubles(form.dtype);
    this.#bytes = hostBytesOf(form.dtype);
    this.#sums = range(form.rows).map(() => range(form.vectors).map(() => code.variable("v128")));
  }

  piece({ piece, stage, scratch }: wasm.Call): void {
    const [{ code, form, given }, sums] = [this, this.#sums.flat()];
    const [window, group, strip] = code.coordinates(piece, [[], given.groups, given.strips]);
    // A last tile overlaps the one before it, and stores the same bits there.
    const top = code.integer(minimum(i32.mul(group, form.rows), i32.sub(given.height, form.rows)));
    const width = form.vectors * form.columnsInVector;
    const column = code.integer(minimum(i32.mul(strip, width), i32.sub(given.columns, width)));
    const B = code.integer(at(given.B, column, given.across));
    const result = code.integer(at(given.result, column, this.#bytes));
    const [first, end] = [window, i32.add(window, 1)].map((each) => this.#firstRowOf(each));
    code.if(i32.lt_u(first, end), () => {
      const block = code.integer(
        i32.add(this.#startOf(first), i32.mul(stage, given.blocksInStage)),
      );
      const limit = code.integer(i32.add(block, given.blocksInStage));
      if (form.hasStages) {
        code.if(stage, () => {
          code.set(first, i32.select(i32.sub(end, 1), end, i32.lt_u(block, this.#startOf(end))));
          sums.forEach((sum, i) => code.set(sum, wasm.load("v128", scratch, 16 * i)));
        });
      }
      code.for(first, end, (row) => {
        const rowEnd = code.integer(this.#startOf(row, 1));
        const stop = form.hasStages ? code.integer(minimum(rowEnd, limit)) : rowEnd;
        if (this.#hasTermsInLanes) this.#addEntries(row, block, stop, B);
        else this.#addBlocks(row, block, stop, B, top);
        const store = (): void => this.#store(row, top, result);
        const keep = (): void =>
          code.emit(sums.map((sum, i) => wasm.store("v128", scratch, sum, 16 * i)));
        if (form.hasStages) code.if(i32.eq(stop, rowEnd), store, keep);
        else store();
      });
    });
  }

  /** With nothing else to fill a vector, its lanes take a row's entries in turn. */
  get #hasTermsInLanes(): boolean {
    const { isByVector, hasBlocks, dtype } = this.form;
    return isByVector && !hasBlocks && partsOf(dtype) === 1;
  }

  #startOf(row: wasm.Code, ahead = 0): wasm.Code {
    return wasm.load("i32", at(this.given.rowPtr, row, 4), 4 * ahead);
  }

  /** By bisection. An empty row counts as one block, since its results must be stored. */
  #firstRowOf(window: wasm.Code): wasm.Variable {
    const { code, given } = this;
    const wanted = code.integer(i32.mul(window, given.blocksInWindow));
    const [low, high] = [code.integer(0), code.integer(given.blockRows)];
    code.while(i32.lt_u(low, high), () => {
      const middle = code.integer(i32.shr_u(i32.add(low, high), 1));
      const isBefore = i32.lt_u(i32.add(this.#startOf(middle), middle), wanted);
      code.if(
        isBefore,
        () => code.set(low, i32.add(middle, 1)),
        () => code.set(high, middle),
      );
    });
    return low;
  }

  /** The column of a block, less `originOf` its row. */
  #indexAt(address: wasm.Code, ahead = 0): wasm.Code {
    return this.form.isNarrow
      ? wasm.load("u16", address, 2 * ahead)
      : wasm.load("i32", address, 4 * ahead);
  }

  #originOf(row: wasm.Code): wasm.Code {
    return this.form.isNarrow ? i32.sub(row, REACH) : wasm.codeOf(0);
  }

  #addressOfIndex(block: wasm.Code): wasm.Code {
    return at(this.given.colInd, block, this.form.isNarrow ? 2 : 4);
  }

  #addEntries(row: wasm.Code, entry: wasm.Variable, end: wasm.Code, B: wasm.Code): void {
    const [{ code, form, given }, numbers, [[sum]]] = [this, this.#numbers, this.#sums];
    const down = form.isPacked ? numbers.size : given.down;
    const x = code.integer(at(B, this.#originOf(row), down));
    const add = (count: number) => (): void => {
      const indices = code.integer(this.#addressOfIndex(entry));
      const values = code.integer(at(given.values, entry, numbers.size));
      const places = range(count).map((i) => at(x, this.#indexAt(indices, i), down));
      const terms = range(Math.ceil(count / 2)).map((i) => {
        const factors =
          count === 1 ? numbers.gather([values]) : numbers.pair(values, 2 * i * numbers.size);
        return f64x2.mul(factors, numbers.gather(places.slice(2 * i, 2 * i + 2)));
      });
      code.set(
        sum,
        f64x2.add(
          sum,
          terms.reduce((a, b) => f64x2.add(a, b)),
        ),
      );
      code.advance(entry, count);
    };
    const left = i32.sub(end, entry);
    code.while(i32.le_u(4, left), add(4));
    for (const count of [2, 1]) code.if(i32.and(left, count), add(count));
  }

  #addBlocks(
    row: wasm.Code,
    block: wasm.Variable,
    end: wasm.Code,
    B: wasm.Code,
    top: wasm.Code,
  ): void {
    const { code, form, given } = this;
    code.while(i32.lt_u(block, end), () => {
      const column = i32.add(this.#originOf(row), this.#indexAt(this.#addressOfIndex(block)));
      if (form.hasBlocks) {
        const first = code.integer(i32.mul(column, given.width));
        const values = code.integer(
          wasm.along(given.values, [block, top], [given.blockBytes, given.rowStep]),
        );
        const dense = code.integer(at(B, first, given.down));
        code.for(first, minimum(given.depth, i32.add(first, given.width)), () => {
          this.#addTerms(values, dense);
          code.advance(values, given.columnStep);
          code.advance(dense, given.down);
        });
      } else {
        this.#addTerms(
          code.integer(at(given.values, block, this.#bytes)),
          code.integer(at(B, column, given.down)),
        );
      }
      code.advance(block, 1);
    });
  }

  /** Adds the product of a column of values and a row of B. */
  #addTerms(values: wasm.Code, dense: wasm.Code): void {
    const [{ code, form, given }, numbers] = [this, this.#numbers];
    const isComplex = partsOf(form.dtype) === 2;
    const row = range(form.vectors)
      .map((v) => {
        if (form.isByVector && !isComplex) return numbers.gather([dense]);
        if (form.isPacked) return numbers.pair(dense, 2 * v * numbers.size);
        const first = at(dense, given.across, v * form.columnsInVector);
        return numbers.pair(first, 0, isComplex ? undefined : given.across);
      })
      .map((each) => code.vector(each));
    for (const [i, sums] of this.#sums.entries()) {
      const value = at(values, given.rowStep, i);
      const re = code.vector(numbers.splat(value));
      const im =
        isComplex &&
        code.vector(
          f64x2.mul(numbers.splat(value, numbers.size), wasm.vector(Float64Array.of(-1, 1))),
        );
      for (const [v, sum] of sums.entries()) {
        const term = f64x2.mul(re, row[v]);
        code.set(
          sum,
          f64x2.add(sum, im ? f64x2.add(term, f64x2.mul(im, wasm.swapped(row[v]))) : term),
        );
      }
    }
  }

  /** Leaves the sums at zero. */
  #store(blockRow: wasm.Code, top: wasm.Code, result: wasm.Code): void {
    const [{ code, form, given }, numbers] = [this, this.#numbers];
    const count = (form.columnsInVector * partsOf(form.dtype)) as 1 | 2;
    for (const [i, sums] of this.#sums.entries()) {
      const row = form.hasBlocks
        ? code.integer(i32.add(at(top, blockRow, given.height), i))
        : blockRow;
      const address = at(result, row, form.isByVector ? this.#bytes : given.pitch);
      const totals = this.#hasTermsInLanes ? [f64x2.add(sums[0], wasm.swapped(sums[0]))] : sums;
      const store = (): void =>
        code.emit(
          totals.map((each, v) => numbers.store(count, address, each, 2 * v * numbers.size)),
        );
      if (form.hasBlocks) code.if(i32.lt_u(row, given.rows), store);
      else store();
      for (const sum of sums) code.set(sum, wasm.repeated("f64", 0));
    }
  }
}

/** The size of as few equal parts as cover `total`, with none above `most`. */
const evenShare = (total: number, most: number): number =>
  Math.ceil(total / Math.ceil(total / most));

export function multiplyInWasm(operands: Operands, result: wasm.Place): wasm.Job {
  const { structure, rowPtr, colInd, isNarrow, values, B } = operands;
  const [[height, width], { dtype }, columns] = [structure.block, B.storage, B.shape[1]];
  const [bytes, isByVector] = [hostBytesOf(dtype), columns === 1];
  const columnsInVector = isByVector || partsOf(dtype) === 2 ? 1 : 2;
  const rows = evenShare(height, MOST_ROWS);
  const vectorsInRow = columns / columnsInVector;
  const vectors = Math.min(
    Math.floor(vectorsInRow),
    evenShare(vectorsInRow, Math.floor(MOST_SUMS / rows)),
  );
  const [groups, strips] = [Math.ceil(height / rows), Math.ceil(vectorsInRow / vectors)];
  const cost = rows * vectors * width;
  const [blocksInWindow, blocksInStage] = [TERMS_IN_WINDOW, TERMS_IN_STAGE].map((terms) =>
    Math.ceil(terms / cost),
  );
  const stages = Math.ceil((blocksInWindow + longestRowOf(structure)) / blocksInStage);
  const [blockRows, blocks] = [structure.rowPtr.length - 1, structure.colInd.length];
  const [rowStep, columnStep] = stepsOf(structure).map((step) => step * bytes);
  const [down, across] = B.strides.map((stride) => stride * bytes);
  const form: Form = {
    dtype,
    isNarrow,
    rows,
    vectors,
    columnsInVector,
    isByVector,
    hasBlocks: height * width > 1,
    isPacked: (isByVector ? down : across) === bytes,
    hasStages: stages > 1,
  };
  return {
    key: `sparse ${Object.values(form).join()}`,
    // oxfmt-ignore
    parameters: {
      rowPtr, colInd, values, B, result, down, across, columns, pitch: columns * bytes,
      rows: structure.shape[0], depth: structure.shape[1], blockRows,
      height, width, rowStep, columnStep, blockBytes: height * width * bytes,
      groups, strips, blocksInWindow, blocksInStage,
    },
    pieces: Math.ceil((blocks + blockRows) / blocksInWindow) * groups * strips,
    stages,
    work: 8 * (blocks + blockRows) * cost * groups * strips,
    scratchBytes: 16 * MOST_SUMS,
    write: (code, given, call) => new SparsePrinter(code, form, given).piece(call),
  };
}
