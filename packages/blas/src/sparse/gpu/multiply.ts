// The kernels of one sparse product. Only the last is always there:
// pack the rows of B → sum the pieces of long rows → multiply and emit.
import { type KernelBuilder, type ProductContext, type View, each } from "@flow/gpu/internal";
import type { Cuts, RowLengths } from "../long-rows.js";
import type { Structure } from "../structure.js";
import { fitsScratch, isInRuns, scratchMatrix, vectorWidthOf, withPackedRows } from "./pack.js";
import { type Blocks, type Factors, rowReader, type Strip, sumArithmetic } from "./strip.js";
import { multiplyTiles, type Rows } from "./tiles.js";
import { type Problem, THREADS_TO_FILL, type Tiling, tilingFor } from "./tiling.js";

/** `Cuts`, with its arrays as the product's inputs. */
export interface CutInputs extends Omit<Cuts, "firstPieces" | "bounds"> {
  readonly firstPieces: View;
  readonly bounds: View;
}

export interface Operands {
  readonly structure: Structure;
  readonly rowPtr: View;
  readonly colInd: View;
  readonly isNarrow: boolean;
  readonly values: View;
  readonly rows: RowLengths;
  readonly cuts: CutInputs | undefined;
  /** A matrix, if only of one column. */
  readonly B: View;
  readonly output: "vector" | "row-major" | "column-major";
}

const BLOCKS: Blocks = { start: "start", end: "end" };

/** With many columns, even the longest row may be less than a thread's share of all the work. */
function cuttingPays(context: ProductContext, operands: Operands, cuts: CutInputs): boolean {
  const { structure, rows, B } = operands;
  const share = (structure.colInd.length * B.shape[1]) / 4 / THREADS_TO_FILL;
  const matters = B.shape[1] === 1 || rows.longest > share / 2;
  return matters && fitsScratch(context, B, cuts.pieces.count * structure.block[0]);
}

/** Adds the kernel that finds each piece's sums, and gives the matrix of them. */
function sumPieces(
  context: ProductContext,
  factors: Factors,
  cuts: CutInputs,
  problem: Problem,
): View {
  const tiling = tilingFor({ ...problem, rows: cuts.pieces, columnMajorResult: false });
  const count = cuts.pieces.count * factors.structure.block[0];
  const sums = scratchMatrix(context, factors.B, count, tiling.vector);
  context.kernel((builder) => {
    const bounds = builder.input("bounds", cuts.bounds.storage, "vec2u");
    const target = builder.elements("pieceSums", sums.storage, { writable: true });
    const pitch = builder.parameter("pitch", sums.strides[0]);
    return multiplyTiles(builder, factors, tiling, {
      rows: {
        count,
        locate: ({ blockRow }) => ({
          ...BLOCKS,
          code: `let ${BLOCKS.start} = ${bounds}[${blockRow}].x;\nlet ${BLOCKS.end} = ${bounds}[${blockRow}].y;`,
        }),
      },
      result: {
        emit: ([row, column], value) => target.store(`${row} * ${pitch} + ${column}`, value),
        maxGroups: Infinity,
        columnMajor: false,
      },
    });
  });
  return sums;
}

/** Statements that give a long row the sums of its pieces, and leave it no blocks to multiply. */
function takePieces(
  builder: KernelBuilder,
  factors: Factors,
  tiling: Tiling,
  { cuts, sums: pieceSums }: { cuts: CutInputs; sums: View },
  { blockRow, top, lane, column, sums, start, end }: Strip & Blocks,
): string {
  const [height] = factors.structure.block;
  const arithmetic = sumArithmetic(builder, factors, tiling);
  const read = rowReader(builder, "pieceSums", pieceSums, tiling);
  const addRow = (i: number): string => {
    const part = read(`piece * ${height}u + min(${top} + ${i}u, ${height - 1}u)`, column);
    return `{ let part = ${part}; ${sums[i]} = ${arithmetic.add(sums[i], "part")}; }`;
  };
  return `if (${end} - ${start} > ${builder.parameter("limit", cuts.limit)}) {
  let first = ${builder.input("firstPieces", cuts.firstPieces.storage, "u32")}[${blockRow}];
  let last = first + (${end} - ${start} - 1u) / ${builder.parameter("pieceLength", cuts.pieceLength)};
  for (var piece = first + ${lane}; piece <= last; piece += ${tiling.rowLanes}u) {
    ${each(tiling.stripRows, addRow)}
  }
  ${end} = ${start};
}`;
}

export function multiplyOnGpu(context: ProductContext, operands: Operands): void {
  const { structure, colInd, isNarrow, values, output } = operands;
  const width = vectorWidthOf(context, values.storage.dtype, structure.block);
  const B = withPackedRows(
    context,
    operands.B,
    structure.colInd.length * structure.block[1],
    width,
  );
  const factors = { structure, colInd, isNarrow, values, B };
  const cuts = operands.cuts && cuttingPays(context, operands, operands.cuts) && operands.cuts;
  const columns = B.shape[1];
  const problem: Problem = {
    structure,
    dtype: B.storage.dtype,
    rows: cuts ? cuts.rest : operands.rows,
    columns,
    vector: columns > 1 && isInRuns(B, width) ? width : 1,
    columnMajorResult: output === "column-major",
    reduces: false,
    traits: context.traits,
  };
  const pieces = cuts && { cuts, sums: sumPieces(context, factors, cuts, problem) };
  context.lastKernel((builder, epilogue) => {
    const tiling = tilingFor({ ...problem, reduces: epilogue.maxGroups < Infinity });
    const rowPtr = builder.input("rowPtr", operands.rowPtr.storage, "u32");
    const locate: Rows["locate"] = (strip) => ({
      ...BLOCKS,
      code: `let ${BLOCKS.start} = ${rowPtr}[${strip.blockRow}];
var ${BLOCKS.end} = ${rowPtr}[${strip.blockRow} + 1u];
${pieces ? takePieces(builder, factors, tiling, pieces, { ...strip, ...BLOCKS }) : ""}`,
    });
    return multiplyTiles(builder, factors, tiling, {
      rows: { count: structure.shape[0], locate },
      result: {
        emit: (at, value) => epilogue.emit(output === "vector" ? [at[0]] : at, value),
        maxGroups: epilogue.maxGroups,
        columnMajor: problem.columnMajorResult,
      },
    });
  });
}
