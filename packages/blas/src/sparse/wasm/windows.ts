// Block rows are cut into windows of about equal work, which are what threads take. Only a window's
// last block row can be long, and later stages go on with it.
import { type View, wasm } from "@flow/gpu/internal";
import { REACH } from "../gpu/narrow.js";
import { oncePerStructure, type Structure } from "../structure.js";

const { at, i32, minimum } = wasm;

const TERMS_IN_WINDOW = 2 ** 15;
const TERMS_IN_STAGE = 2 ** 17;
const WORK_OF_TERM = 8;
/** A kernel's vectors of sums, which stay in registers. */
export const MOST_SUMS = 8;

/** Reads the column of each block. Narrow indices are 16-bit distances from the diagonal. */
export class Columns {
  constructor(
    readonly start: wasm.Code,
    readonly isNarrow: boolean,
  ) {}

  /** What the indices of this block row count from. */
  originOf(row: wasm.Code): wasm.Code {
    return this.isNarrow ? i32.sub(row, REACH) : wasm.codeOf(0);
  }

  get size(): number {
    return this.isNarrow ? 2 : 4;
  }

  addressOf(block: wasm.Code): wasm.Code {
    return at(this.start, block, this.size);
  }

  indexAt(address: wasm.Code, ahead = 0): wasm.Code {
    return wasm.load(this.isNarrow ? "u16" : "i32", address, this.size * ahead);
  }

  columnOf(row: wasm.Code, block: wasm.Code): wasm.Code {
    return i32.add(this.originOf(row), this.indexAt(this.addressOf(block)));
  }
}

export interface RowKernel {
  readonly sums: readonly wasm.Variable[];
  /** Adds to the sums, and moves `block` on to `end`. */
  add(row: wasm.Code, block: wasm.Variable, end: wasm.Code): void;
  store(row: wasm.Code): void;
  /** May finish any of the rows before `last` in a quicker way, and moves both variables past them. */
  hurry?(row: wasm.Variable, block: wasm.Variable, last: wasm.Code): void;
}

function startOf(given: wasm.Given, row: wasm.Code, ahead = 0): wasm.Code {
  return wasm.load("i32", at(given.rowPtr, row, 4), 4 * ahead);
}

/** By bisection. Each row counts as a block too, since its results must be stored. */
function firstRowOf(code: wasm.Assembler, given: wasm.Given, window: wasm.Code): wasm.Variable {
  const wanted = code.integer(i32.mul(window, given.blocksInWindow));
  const [low, high] = [code.integer(0), code.integer(given.blockRows)];
  code.while(i32.lt_u(low, high), () => {
    const middle = code.integer(i32.shr_u(i32.add(low, high), 1));
    const isBefore = code.integer(i32.lt_u(i32.add(startOf(given, middle), middle), wanted));
    code.set(low, i32.select(i32.add(middle, 1), low, isBefore));
    code.set(high, i32.select(high, middle, isBefore));
  });
  return low;
}

/** @param call its piece is the window. It has a `stage` only if some row needs a second. */
function walkWindow(
  code: wasm.Assembler,
  given: wasm.Given,
  { piece, stage, scratch }: Pick<wasm.Call, "piece" | "scratch"> & { stage?: wasm.Code },
  kernel: RowKernel,
): void {
  const { sums } = kernel;
  const [first, end] = [piece, i32.add(piece, 1)].map((each) => firstRowOf(code, given, each));
  const last = code.integer(i32.sub(end, 1));
  const block = code.integer(
    at(startOf(given, first), stage ?? wasm.codeOf(0), given.blocksInStage),
  );
  const limit = code.integer(i32.add(block, given.blocksInStage));
  if (stage) {
    code.if(stage, () => {
      code.set(first, i32.select(last, end, i32.lt_u(block, startOf(given, end))));
      sums.forEach((sum, i) => code.set(sum, wasm.load("v128", scratch, 16 * i)));
    });
  }
  const keep = (): void =>
    code.emit(sums.map((sum, i) => wasm.store("v128", scratch, sum, 16 * i)));
  code.for(first, end, (row) => {
    kernel.hurry?.(row, block, last);
    const rowEnd = code.integer(startOf(given, row, 1));
    kernel.add(row, block, stage ? code.integer(minimum(rowEnd, limit)) : rowEnd);
    if (stage) code.if(i32.eq(block, rowEnd), () => kernel.store(row), keep);
    else kernel.store(row);
    for (const sum of sums) code.set(sum, wasm.repeated("f64", 0));
  });
}

const longestRowOf = oncePerStructure(({ rowPtr }) => {
  let longest = 0;
  for (let row = 1; row < rowPtr.length; row++)
    longest = Math.max(longest, rowPtr[row] - rowPtr[row - 1]);
  return longest;
});

export interface RowWork extends Pick<wasm.Job, "key" | "parameters"> {
  /** How many pieces go over each window, and the vectors of terms that each adds for a block. */
  readonly tiles: number;
  readonly terms: number;
  kernel(code: wasm.Assembler, given: wasm.Given, tile: wasm.Code): RowKernel;
}

export function inWindows(structure: Structure, rowPtr: View, work: RowWork): wasm.Job {
  const [{ tiles, terms }, blockRows] = [work, structure.rowPtr.length - 1];
  const [blocksInWindow, blocksInStage] = [TERMS_IN_WINDOW, TERMS_IN_STAGE].map((most) =>
    Math.ceil(most / terms),
  );
  const stages = Math.ceil((blocksInWindow + longestRowOf(structure)) / blocksInStage);
  const length = structure.colInd.length + blockRows;
  return {
    key: `${work.key} ${stages > 1}`,
    parameters: { ...work.parameters, rowPtr, blockRows, tiles, blocksInWindow, blocksInStage },
    pieces: Math.ceil(length / blocksInWindow) * tiles,
    stages,
    work: WORK_OF_TERM * length * terms * tiles,
    scratchBytes: 16 * MOST_SUMS,
    write(code, given, { piece, stage, scratch }) {
      // The tiles of one window follow each other, and so find it in the cache.
      const [window, tile] = code.divided(piece, given.tiles);
      const call = { piece: window, stage: stages > 1 ? stage : undefined, scratch };
      walkWindow(code, given, call, work.kernel(code, given, tile));
    },
  };
}
