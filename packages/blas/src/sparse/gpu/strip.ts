// A thread's share of a strip: it walks the steps of its row lane, and keeps a sum for each row.
import {
  type Arithmetic,
  arithmeticOf,
  type KernelBuilder,
  type View,
  each,
  range,
} from "@flow/gpu/internal";
import { stepsOf, type Structure } from "../structure.js";
import { widened } from "./narrow.js";
import type { Tiling } from "./tiling.js";
import { vectorReader } from "./values.js";

export interface Factors {
  readonly structure: Structure;
  readonly colInd: View;
  /** Whether `colInd` is in the form of narrow.ts. */
  readonly isNarrow: boolean;
  /** A vector, in the structure's order. */
  readonly values: View;
  /** A matrix. Its rows are packed and start at multiples of `vector`, unless that is 1. */
  readonly B: View;
}

/** The names that a thread's work goes by. */
export interface Strip {
  /** u32s: its block row, its first row within the blocks, its row lane and its first column. */
  readonly blockRow: string;
  readonly top: string;
  readonly lane: string;
  readonly column: string;
  /** A variable for each row. */
  readonly sums: readonly string[];
}

/** The u32 positions in `colInd` of a strip's first block, and of the one after its last. */
export interface Blocks {
  readonly start: string;
  readonly end: string;
}

type SumArithmetic = Pick<Arithmetic, "type" | "zero" | "add" | "multiplyAdd">;

const FOUR_COLUMNS: SumArithmetic = {
  type: "vec4f",
  zero: "vec4f()",
  add: (a, b) => `${a} + ${b}`,
  multiplyAdd: (a, b, sum) => `fma(vec4f(${a}), ${b}, ${sum})`,
};

function severalColumns(one: Arithmetic, width: number): SumArithmetic {
  const type = `array<${one.type}, ${width}>`;
  const gather = (at: (j: number) => string): string =>
    `${type}(${range(width).map(at).join(", ")})`;
  return {
    type,
    zero: `${type}()`,
    add: (a, b) => gather((j) => one.add(`${a}[${j}]`, `${b}[${j}]`)),
    multiplyAdd: (a, b, sum) => gather((j) => one.multiplyAdd(a, `${b}[${j}]`, `${sum}[${j}]`)),
  };
}

/** The arithmetic of a thread's sums, and of the elements of B that go into them. */
export function sumArithmetic(
  builder: KernelBuilder,
  { B }: Factors,
  { vector }: Tiling,
): SumArithmetic {
  const one = arithmeticOf(builder.dialect, B.storage.dtype);
  if (vector === 1) return one;
  return B.storage.dtype === "f32" ? FOUR_COLUMNS : severalColumns(one, vector);
}

/** Gives a function from a row and a column of a matrix to a thread's elements there. */
export function rowReader(
  builder: KernelBuilder,
  hint: string,
  { storage, offset, strides: [down, across] }: View,
  { vector }: Tiling,
): (row: string, column: string) => string {
  const first = builder.parameter("offset", offset / vector);
  const pitch = builder.parameter("pitch", down / vector);
  if (vector > 1) {
    const runs = builder.runs(hint, storage, vector);
    return (row, column) => runs.load(`${first} + ${column} / ${vector}u + (${row}) * ${pitch}`);
  }
  const [elements, step] = [builder.elements(hint, storage), builder.parameter("step", across)];
  return (row, column) => elements.load(`${first} + ${column} * ${step} + (${row}) * ${pitch}`);
}

/** How many values one load can bring, as every step's first value is a multiple of it. */
function valuesPerLoad(
  { traits }: KernelBuilder,
  { structure, values }: Factors,
  { stripRows, stepWidth }: Tiling,
): number {
  const [height, width] = structure.block;
  const [rowStep, columnStep] = stepsOf(structure);
  const { dtype } = values.storage;
  const counts = dtype === "f32" ? [4, 2] : dtype === "f64" && !traits.emulatesF64 ? [2] : [];
  if (values.strides[0] !== 1 || height % stripRows !== 0) return 1;
  const distances = [
    values.offset,
    height * width,
    stripRows < height ? stripRows * rowStep : 0,
    stepWidth < width ? stepWidth * columnStep : 0,
  ];
  return counts.find((count) => distances.every((distance) => distance % count === 0)) ?? 1;
}

/** The statements that load a step's part of a block, and the name of each of its values. */
interface LoadedValues {
  readonly statements: string;
  at(i: number, j: number): string;
}

/** Gives a function that loads the values from the u32 `slot` on, under names that start with `name`. */
function valueLoader(
  builder: KernelBuilder,
  factors: Factors,
  tiling: Tiling,
  { top }: Strip,
): (name: string, slot: string) => LoadedValues {
  const { structure, values } = factors;
  const { stripRows, stepWidth } = tiling;
  const [height] = structure.block;
  const [rowStep, columnStep] = stepsOf(structure);
  const perLoad = valuesPerLoad(builder, factors, tiling);
  if (perLoad === 1) {
    const read = vectorReader(builder, "values", values);
    // The last strip may reach past its block, and then repeats the block's last row.
    const down = (i: number): string =>
      height % stripRows === 0
        ? `${i * rowStep}u`
        : `min(${i}u, ${height - 1}u - ${top}) * ${rowStep}u`;
    return (name, slot) => {
      const at = (i: number, j: number): string => `${name}_${i}_${j}`;
      const load = (i: number, j: number): string =>
        `let ${at(i, j)} = ${read(`${slot} + ${down(i)} + ${j * columnStep}u`)};`;
      return { at, statements: each(stripRows, (i) => each(stepWidth, (j) => load(i, j))) };
    };
  }
  const vectors = builder.runs("values", values.storage, perLoad);
  const offset = builder.parameter("offset", values.offset / perLoad);
  const distance = (i: number, j: number): number => i * rowStep + j * columnStep;
  const loadOf = (i: number, j: number): number => Math.floor(distance(i, j) / perLoad);
  const loads = new Set(range(stripRows).flatMap((i) => range(stepWidth).map((j) => loadOf(i, j))));
  return (name, slot) => ({
    at: (i, j) => `${name}_${loadOf(i, j)}[${distance(i, j) % perLoad}]`,
    statements: Array.from(
      loads,
      (load) =>
        `let ${name}_${load} = ${vectors.load(`${offset} + ${slot} / ${perLoad}u + ${load}u`)};`,
    ).join("\n"),
  });
}

/** Statements that add the products of some blocks to the strip's sums. */
export function accumulateStrip(
  builder: KernelBuilder,
  factors: Factors,
  tiling: Tiling,
  strip: Strip & Blocks,
): string {
  const { blockRow, start, end, top, lane, column, sums } = strip;
  const { structure, B } = factors;
  const { stripRows, stepWidth, stepsAtOnce, rowLanes } = tiling;
  const [height, width] = structure.block;
  const [rowStep, columnStep] = stepsOf(structure);
  const stepsPerBlock = width / stepWidth;
  const arithmetic = sumArithmetic(builder, factors, tiling);
  const colInd = builder.input("colInd", factors.colInd.storage, "u32");
  const columnOf = (block: string): string =>
    factors.isNarrow ? widened(colInd, blockRow, block) : `${colInd}[${block}]`;
  const loadValues = valueLoader(builder, factors, tiling, strip);
  const readRow = rowReader(builder, "dense", B, tiling);
  const lastRow =
    structure.shape[1] % width === 0 ? undefined : builder.parameter("lastRow", B.shape[0] - 1);

  // A step past the end loads the first one again, and is dropped. No branch holds a load back.
  const locate = (s: number): string => `let live${s} = step + ${s * rowLanes}u < stop;
let step${s} = ${s === 0 ? "step" : `select(step, step + ${s * rowLanes}u, live${s})`};
let block${s} = step${s} / ${stepsPerBlock}u;
let left${s} = step${s} % ${stepsPerBlock}u * ${stepWidth}u;
let inner${s} = ${columnOf(`block${s}`)} * ${width}u + left${s};
let slot${s} = block${s} * ${height * width}u + ${top} * ${rowStep}u + left${s} * ${columnStep}u;`;
  const values = range(stepsAtOnce).map((s) => loadValues(`a${s}`, `slot${s}`));

  // Padding may hold NaN, and B has no row for it, so both factors become zero there.
  const unlessPadding = (s: number, j: number, factor: string, none: string): string =>
    lastRow ? `select(${none}, ${factor}, inner${s} + ${j}u <= ${lastRow})` : factor;
  const loadRow = (s: number, j: number): string => {
    const row = lastRow ? `min(inner${s} + ${j}u, ${lastRow})` : `inner${s} + ${j}u`;
    return `let b${s}_${j} = ${unlessPadding(s, j, readRow(row, column), arithmetic.zero)};`;
  };
  const addTerm = (s: number, i: number, j: number): string => {
    const a = unlessPadding(
      s,
      j,
      values[s].at(i, j),
      arithmeticOf(builder.dialect, B.storage.dtype).zero,
    );
    return `{ let a = ${a}; next = ${arithmetic.multiplyAdd("a", `b${s}_${j}`, "next")}; }`;
  };
  const addStep = (s: number, i: number): string => `{
var next = ${sums[i]};
${each(stepWidth, (j) => addTerm(s, i, j))}
${sums[i]} = ${s === 0 ? "next" : `select(${sums[i]}, next, live${s})`};
}`;

  return `let stop = ${end} * ${stepsPerBlock}u;
for (var step = ${start} * ${stepsPerBlock}u + ${lane}; step < stop; step += ${stepsAtOnce * rowLanes}u) {
${each(stepsAtOnce, locate)}
${each(stepsAtOnce, (s) => values[s].statements)}
${each(stepsAtOnce, (s) => each(stepWidth, (j) => loadRow(s, j)))}
${each(stepsAtOnce, (s) => each(stripRows, (i) => addStep(s, i)))}
}`;
}
