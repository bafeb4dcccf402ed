// How a product's work is shared among threads. It follows from sizes and types, never from a timing.
import { BYTES, type DType } from "@flow/gpu/internal";
import type { RowLengths } from "../long-rows.js";
import type { Structure } from "../structure.js";

/**
 * A block row is divided into strips of `stripRows` rows, and its blocks' columns into steps of
 * `stepWidth`. A strip has `rowLanes` × `columnLanes` threads: row lanes take its steps in turn, and
 * each column lane takes `vector` columns of B. A workgroup's strips make a tile of the result.
 *
 *                 A: one block row             B            a tile
 *     strip 0   [ 0 1 ]  [ 2 0 ] [ 1 2 ]   [ a b c d ]    [ a b c d ]   0 1 2: row lanes
 *     strip 1   [ 0 1 ]  [ 2 0 ] [ 1 2 ]   [ a b c d ]    [ a b c d ]   a b c d: column lanes
 */
export interface Tiling {
  readonly workgroupSize: number;
  readonly stripRows: number;
  /** It divides the block's width. */
  readonly stepWidth: number;
  /** How many steps a thread loads before it multiplies: memory is only kept busy by many loads. */
  readonly stepsAtOnce: number;
  readonly rowLanes: number;
  readonly columnLanes: number;
  readonly vector: 1 | 4;
  /** Whether sums pass through workgroup memory, to add up row lanes or to store in a better order. */
  readonly staged: boolean;
}

export interface Problem {
  readonly structure: Structure;
  readonly dtype: DType;
  readonly rows: RowLengths;
  readonly columns: number;
  readonly vector: 1 | 4;
  readonly columnMajorResult: boolean;
  /** The workgroup memory that the kernel may use. */
  readonly sharedBytes: number;
}

/** The tile's size, and how its sums lie in workgroup memory: a plane for each row lane. */
export interface Tile {
  readonly strips: number;
  readonly rows: number;
  readonly columns: number;
  readonly pitch: number;
  readonly plane: number;
}

export function tileOf({ workgroupSize, stripRows, rowLanes, columnLanes, vector }: Tiling): Tile {
  const strips = workgroupSize / (rowLanes * columnLanes);
  const [rows, columns] = [strips * stripRows, columnLanes * vector];
  // Odd distances spread neighbouring threads over the memory's banks.
  const pitch = columns | 1;
  return { strips, rows, columns, pitch, plane: (rows * pitch) | 1 };
}

/** About as many threads as a large GPU runs at once. */
const THREADS_TO_FILL = 2 ** 17;

function powerOfTwoFrom(least: number, most: number): number {
  return Math.min(2 ** Math.ceil(Math.log2(Math.max(least, 1))), most);
}

/** The height of equal strips that cover `height` with the least left over. */
function evenStrips(height: number, most: number): number {
  return Math.ceil(height / Math.ceil(height / most));
}

function largestDivisor(of: number, most: number): number {
  let divisor = most;
  while (of % divisor !== 0) divisor--;
  return divisor;
}

type ThreadWork = Pick<Tiling, "stripRows" | "stepWidth" | "stepsAtOnce">;

function threadWorkFor({ structure, dtype, columns }: Problem): ThreadWork {
  const [height, width] = structure.block;
  // Software f64 is bound by its arithmetic, and slow to compile, so its loops stay rolled.
  if (dtype === "f64" || dtype === "c128") return { stripRows: 1, stepWidth: 1, stepsAtOnce: 1 };
  const stepWidth = largestDivisor(width, 4);
  if (columns === 1) {
    const stripRows = structure.direction === "column" && height % 4 === 0 ? 4 : 1;
    return { stripRows, stepWidth, stepsAtOnce: stepWidth === 1 ? 4 : 2 };
  }
  const stripRows = evenStrips(height, dtype === "f32" ? 8 : 4);
  return { stripRows, stepWidth, stepsAtOnce: stripRows * stepWidth <= 2 ? 4 : 1 };
}

export function tilingFor(problem: Problem): Tiling {
  const { structure, dtype, rows, columns, vector } = problem;
  const [height, width] = structure.block;
  const work = threadWorkFor(problem);
  const columnLanes = powerOfTwoFrom(columns / vector, 16);
  const rounds = (rows.mean * width) / (work.stepWidth * work.stepsAtOnce);
  const threads = rows.count * Math.ceil(height / work.stripRows) * Math.ceil(columns / vector);
  const wanted = columnLanes <= 2 ? rounds / 2 : Math.min(rounds / 4, THREADS_TO_FILL / threads);
  const rowLanes = powerOfTwoFrom(wanted, 32 / columnLanes);
  const staged = rowLanes > 1 || (problem.columnMajorResult && columns > 1);
  const workgroupSize = columns === 1 ? 256 : 128;
  let tiling = { ...work, workgroupSize, rowLanes, columnLanes, vector, staged };
  while (staged && tileOf(tiling).plane * rowLanes * BYTES[dtype] > problem.sharedBytes) {
    tiling = { ...tiling, workgroupSize: tiling.workgroupSize / 2 };
  }
  return tiling;
}
