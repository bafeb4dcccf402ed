// The kernel for a triangle times a vector. A workgroup loads one tile, and uses each element for a
// sum along its row, or one down its column, or both. Each tile's sums are one part of the results.
//
//              lanes
//            0 1 2 3 0 1 2 3       A thread has a few rows and a few columns. Its loads stand behind no
//   team 0   ▪ · · · ▪ · · ·       branch, so that they all wait together: one outside the triangle
//            ▪ · · · ▪ · · ·       reads the diagonal instead, and is dropped. Tiles that are wholly
//   team 1   · · · · · · · ·       outside load nothing, and give zeros.
import {
  arithmeticOf,
  BYTES,
  each,
  isComplex,
  type KernelBody,
  type KernelBuilder,
  type ProductContext,
  range,
  realTypeOf,
  sizeOf,
  type Traits,
} from "@flow/gpu/internal";
import { launchInParts } from "../../level3/gpu/multiply.js";
import { type Sink, toOutput } from "../../level3/gpu/sink.js";
import { isDouble } from "../../level3/multiplication.js";
import type { TriangleByVector } from "../system.js";
import { conjugationOf, flagOf, placesOf } from "./matrix.js";

interface Tiling {
  readonly lanes: number;
  readonly teams: number;
  readonly threadRows: number;
  readonly threadColumns: number;
}

/** Of a thread's loads in one row. */
const BYTES_ABREAST = 32;
const MOST_THREAD_ROWS = 8;

const heightOf = ({ teams, threadRows }: Tiling): number => teams * threadRows;
const widthOf = ({ lanes, threadColumns }: Tiling): number => lanes * threadColumns;

/** The sums of rows have a spare element each, which spreads them over the memory's banks. */
function exchangeLengthOf(tiling: Tiling): number {
  return Math.max(heightOf(tiling) * (tiling.lanes + 1), tiling.teams * widthOf(tiling));
}

function tilingFor({ dtype }: TriangleByVector, traits: Traits): Tiling {
  const threads = traits.software ? { lanes: 4, teams: 4 } : { lanes: 32, teams: 8 };
  // Much code is slow to compile there.
  const isEmulated = traits.emulatesF64 && isDouble(dtype);
  if (traits.software || isEmulated) {
    const edge = traits.software && isEmulated ? 1 : 2;
    return { ...threads, threadRows: edge, threadColumns: edge };
  }
  const tiling = {
    ...threads,
    threadRows: MOST_THREAD_ROWS,
    threadColumns: BYTES_ABREAST / BYTES[dtype],
  };
  // The flag of a loop takes a little more.
  const fits = exchangeLengthOf(tiling) * BYTES[dtype] + 16 <= traits.workgroupBytes;
  return fits ? tiling : { ...tiling, threadRows: MOST_THREAD_ROWS / 2 };
}

/** Part 0 is the diagonal's. Then come the rows' sums, and then the columns'. */
function partsFor({ depth, direct, mirrored }: TriangleByVector, tiling: Tiling) {
  const [down, across] = [heightOf, widthOf].map((edgeOf) => Math.ceil(depth / edgeOf(tiling)));
  const firstOfColumns = 1 + (direct ? across : 0);
  return { down, across, firstOfColumns, count: firstOfColumns + (mirrored ? down : 0) };
}

/** Expressions for the triangle's elements and the vector's. `start` must come first. */
function readersOf(builder: KernelBuilder, { batch, left, right, growth }: TriangleByVector) {
  const [inA, inX] = [left, right].map((factor) => placesOf(builder, factor, batch, "matrix"));
  const [a, x] = [builder.elements("a", left.storage), builder.elements("x", right.storage)];
  const grows = builder.parameter("growth", growth);
  return {
    start: `${inA.start}\n${inX.start}`,
    a: (i: string, j: string): string =>
      a.load(`${inA.at(i, j)} + ${i} * (${i} + 1u) / 2u * ${grows}`),
    x: (i: string): string => x.load(inX.at("0u", i)),
  };
}

type Readers = ReturnType<typeof readersOf>;

function addProducts(
  builder: KernelBuilder,
  product: TriangleByVector,
  tiling: Tiling,
  read: Readers,
): string {
  const { multiplyAdd } = arithmeticOf(builder.dialect, product.dtype);
  const { lanes, threadRows, threadColumns } = tiling;
  const [direct, mirrored] = [product.direct, product.mirrored].map((use) => {
    const conjugated = use && conjugationOf(builder, product.left, use.conjugate);
    return (c: number, x: string, sum: string): string =>
      conjugated
        ? `{ let a = ${conjugated(`a${c}`)}; ${sum} = select(${sum}, ${multiplyAdd("a", x, sum)}, counts${c}); }`
        : "";
  });
  const column = (c: number): string => `let j${c} = left + lane + ${c * lanes}u;
    let x${c} = ${read.x(`min(j${c}, order - 1u)`)};`;
  const load = (c: number): string => `let counts${c} = j${c} - start < length;
    let a${c} = ${read.a("i", `select(i, j${c}, counts${c})`)};`;
  const row = (r: number): string => `{
    let row = top + team * ${threadRows}u + ${r}u;
    let i = min(row, order - 1u);
    let start = select(0u, i + 1u, upper);
    let length = select(0u, select(i, order, upper) - start, row < order);
    let own = ${read.x("i")};
    ${each(threadColumns, load)}
    ${each(threadColumns, (c) => direct(c, `x${c}`, `rowSum${r}`) + mirrored(c, "own", `columnSum${c}`))}
  }`;
  return `${each(threadColumns, column)}\n${each(threadRows, row)}`;
}

/** The product of row `row`'s diagonal element, as `sum`. */
function diagonalTerm(
  builder: KernelBuilder,
  { dtype, left, diagonal }: TriangleByVector,
  read: Readers,
): string {
  const { dialect } = builder;
  const { type, zero, multiplyAdd } = arithmeticOf(dialect, dtype);
  const conjugated = conjugationOf(builder, left, diagonal === "conjugate");
  const real = `${type}(${dialect.partOf(dtype, "stored", 0)}, ${dialect.typeOf(realTypeOf(dtype))}())`;
  const dropsImaginary = (): string => flagOf(builder, "real", diagonal === "real");
  return `let stored = ${read.a("row", "row")};
    let a = ${isComplex(dtype) ? `select(${conjugated("stored")}, ${real}, ${dropsImaginary()})` : "stored"};
    let x = ${read.x("row")};
    let zero = ${zero};
    let sum = select(${multiplyAdd("a", "x", "zero")}, x, ${flagOf(builder, "unit", diagonal === "unit")});`;
}

function tileKernel(
  builder: KernelBuilder,
  sink: Sink,
  product: TriangleByVector,
  tiling: Tiling,
): KernelBody {
  const { type, zero, add } = arithmeticOf(builder.dialect, product.dtype);
  const { lanes, teams, threadRows, threadColumns } = tiling;
  const [height, width] = [heightOf(tiling), widthOf(tiling)];
  const { down, across, firstOfColumns } = partsFor(product, tiling);
  const read = readersOf(builder, product);
  builder.workgroupVariable("exchange", `array<${type}, ${exchangeLengthOf(tiling)}>`);

  /** The first `count` threads each have the result `first + local`, if there is one. */
  const emit = (count: number, first: string, part: string, sum: string): string => `
    if (local < ${count}u && ${first} + local < order) {
      let row = ${first} + local;
      ${sum}
      ${sink.emit({ part, matrix: "matrix", row: "row", column: "0u" }, "sum")}
    }`;
  const total = (count: number, index: string): string => `var sum = ${zero};
    for (var k = 0u; k < ${count}u; k++) { let other = exchange[${index}]; sum = ${add("sum", "other")}; }`;
  const addRows = (): string => `
    ${each(threadRows, (r) => `exchange[(team * ${threadRows}u + ${r}u) * ${lanes + 1}u + lane] = rowSum${r};`)}
    workgroupBarrier();
    ${emit(height, "top", "(1u + tileColumn)", total(lanes, `local * ${lanes + 1}u + k`))}
    workgroupBarrier();`;
  const addColumns = (): string => `
    ${each(threadColumns, (c) => `exchange[team * ${width}u + lane + ${c * lanes}u] = columnSum${c};`)}
    workgroupBarrier();
    ${emit(width, "left", `(${builder.parameter("part", firstOfColumns)} + tileRow)`, total(teams, `k * ${width}u + local`))}`;

  const sums = [
    ...range(threadRows).map((r) => `rowSum${r}`),
    ...range(threadColumns).map((c) => `columnSum${c}`),
  ];
  const body = `
  let order = ${builder.parameter("order", product.depth)};
  let upper = ${flagOf(builder, "upper", product.upper)};
  let down = ${builder.parameter("down", down)};
  let across = ${builder.parameter("across", across)};
  let matrix = group / across / down;
  let tileRow = group / across % down;
  let tileColumn = group % across;
  let top = tileRow * ${height}u;
  let left = tileColumn * ${width}u;
  let lane = local % ${lanes}u;
  let team = local / ${lanes}u;
  ${read.start}
  ${sums.map((sum) => `var ${sum} = ${zero};`).join("\n")}
  if (select((left < top + ${height}u), (top < left + ${width}u), upper)) {
    ${addProducts(builder, product, tiling, read)}
  }
  if (tileColumn == 0u) { ${emit(height, "top", "0u", diagonalTerm(builder, product, read))} }
  ${product.direct ? addRows() : ""}
  ${product.mirrored ? addColumns() : ""}`;
  return { workgroupSize: lanes * teams, groups: sizeOf(product.batch) * down * across, body };
}

export function multiplyTriangleOnGpu(context: ProductContext, product: TriangleByVector): void {
  const tiling = tilingFor(product, context.traits);
  const output = toOutput(context, product, false);
  launchInParts(context, output, product, partsFor(product, tiling).count, (launch) =>
    launch((builder, sink) => tileKernel(builder, sink, product, tiling)),
  );
}
