// The product kernel for a GPU's matrix units, through WGSL's subgroup matrices. It multiplies f16
// and sums in f32. Pages come into workgroup memory as in tiles.ts, but here each subgroup keeps a
// block of the tile, as square fragments that the hardware multiplies whole.
import type { KernelBody, KernelBuilder, Traits } from "@flow/gpu/internal";
import { each } from "../../text.webgpu.js";
import { grainOf, type Multiplication, type Side, SIDES } from "../multiplication.js";
import { type Copier, copierOf, locateTile, pagedLoop, type TileShape } from "./copier.js";
import type { Sink } from "./sink.js";

/** Halves in the 16 bytes that one load fetches. Factors must be aligned to it. */
export const RUN = 8;

/** All are powers of two, and a fragment's edge divides the sizes. */
export interface Blocking extends TileShape {
  readonly blockRows: number;
  readonly blockColumns: number;
}

export interface MatrixUnits {
  /** Of a fragment. */
  readonly edge: number;
  /** The largest that a subgroup may be. */
  readonly subgroupSize: number;
  /** Whether subgroups may be smaller, which leaves a workgroup more of them than it has blocks. */
  readonly mayHaveSpares: boolean;
}

export function matrixUnitsOf(traits: Traits): MatrixUnits | undefined {
  if (!traits.features.has("shader-f16") || !traits.features.has("subgroups")) return undefined;
  const config = traits.subgroupMatrixConfigs.find(
    ({ componentType, resultComponentType, M, N, K }) =>
      componentType === "f16" &&
      resultComponentType === "f32" &&
      M === N &&
      N === K &&
      (M === 8 || M === 16),
  );
  const { subgroupMinSize, subgroupMaxSize: subgroupSize } = traits;
  return config && { edge: config.M, subgroupSize, mayHaveSpares: subgroupMinSize < subgroupSize };
}

/**
 * For factors that come in slices: each result has `planes` sums, and each of those adds up `count`
 * products of a left slice and a right one. The strings are WGSL, and may use `plane` and `term`.
 */
export interface Terms {
  readonly planes: number;
  readonly count: string;
  readonly left: string;
  readonly right: string;
  /** An f32 that multiplies the sum so far, before a term is added. */
  readonly rescale?: string;
}

export interface Sliced {
  readonly terms: Terms;
  readonly sliceLengths: Record<Side, number>;
}

function blocksOf({ rows, columns, blockRows, blockColumns }: Blocking): number {
  return (rows / blockRows) * (columns / blockColumns);
}

export function threadsOfBlocking(blocking: Blocking, { subgroupSize }: MatrixUnits): number {
  return blocksOf(blocking) * subgroupSize;
}

/** A left block's page also carries the sums out: a fragment for each subgroup that shares it. */
function outboxRunsOf({ columns, blockColumns }: Blocking, { edge }: MatrixUnits): number {
  return ((columns / blockColumns) * edge ** 2) / 4;
}

/** For the grains that take the most. */
export function workgroupBytesOfBlocking(blocking: Blocking, units: MatrixUnits): number {
  const { rows, columns, depth, blockRows, blockColumns, pages } = blocking;
  const runsOf = (block: number): number => (block * depth) / RUN + Math.max(block, depth);
  const left = (rows / blockRows) * Math.max(runsOf(blockRows), outboxRunsOf(blocking, units));
  const right = (columns / blockColumns) * runsOf(blockColumns);
  return 16 * pages * (left + right);
}

interface Feed extends Copier {
  /** Defines the block's fragments at depth `k` of the page. */
  loadFragments(k: number): string;
}

/**
 * Each block's lines are an array of their own, so that fragments lie at constant offsets and need no
 * bounds check. An odd pitch spreads them over the memory's banks.
 */
function feedOf(
  builder: KernelBuilder,
  multiplication: Multiplication,
  side: Side,
  blocking: Blocking,
  units: MatrixUnits,
): Feed {
  const { depth, pages } = blocking;
  const { edge } = units;
  const [lines, block] =
    side === "left"
      ? [blocking.rows, blocking.blockRows]
      : [blocking.columns, blocking.blockColumns];
  const alongDepth = grainOf(multiplication[side]) === "depth";
  const pitch = (alongDepth ? depth : block) / RUN + 1;
  const length = Math.max(
    (alongDepth ? block : depth) * pitch,
    side === "left" ? outboxRunsOf(blocking, units) : 0,
  );
  builder.declare(
    `var<workgroup> ${side}Pages: array<array<array<vec4u, ${length}>, ${lines / block}>, ${pages}>;`,
  );
  const offsetOf = (line: string, k: string): string =>
    `${alongDepth ? line : k} * ${pitch}u + ${alongDepth ? k : line} / ${RUN}u`;
  const runs = builder.input("runs", multiplication[side].storage, "vec4u");
  const copier = copierOf(builder, multiplication, side, {
    lines,
    depth,
    threads: threadsOfBlocking(blocking, units),
    reader: {
      width: RUN,
      zero: "vec4u()",
      load: (index) => `${runs}[(${side}Slice + ${index}) / ${RUN}u]`,
    },
    store: (run, line, k) =>
      `${side}Pages[page][${line} / ${block}u][${offsetOf(`(${line} % ${block}u)`, k)}] = ${run};`,
  });
  const form = `subgroup_matrix_${side}<f16, ${edge}, ${edge}>, ${alongDepth === (side === "left") ? "row" : "col"}_major`;
  const loadFragments = (k: number): string =>
    each(block / edge, (i) => {
      const [page, offset] = [
        `&${side}Pages[page][${side}Block]`,
        offsetOf(`${i * edge}u`, `${k}u`),
      ];
      return `let ${side}${i} = subgroupMatrixLoad<${form}>(${page}, ${offset}, ${pitch}u);`;
    });
  return { ...copier, loadFragments };
}

/** In each round every subgroup hands over one fragment, through its left block's page. */
function emitBlocks(sink: Sink, blocking: Blocking, units: MatrixUnits): string {
  const { edge, subgroupSize } = units;
  const { columns, blockRows, blockColumns } = blocking;
  const across = blockColumns / edge;
  const rounds = (blockRows / edge) * across;
  const runs = edge ** 2 / 4;
  const blocksAcross = columns / blockColumns;
  const post = (round: number): string => {
    const fragment = `sum${Math.floor(round / across)}_${round % across}`;
    const place = `&leftPages[0][leftBlock], rightBlock * ${runs}u`;
    const store = `subgroupMatrixStore<row_major>(${place}, ${fragment}, ${edge / 4}u);`;
    // Two stores to one place are a data race, even when their values are equal.
    return units.mayHaveSpares ? `if (subgroup_id < ${blocksOf(blocking)}u) { ${store} }` : store;
  };
  const sum = `bitcast<f32>(leftPages[0][owner / ${blocksAcross}u][owner % ${blocksAcross}u * ${runs}u + at / 4u][at % 4u])`;
  const position = { part: "part", matrix: "matrix", row: "row", column: "column" };
  const emitFragment = (
    isInside: string,
  ): string => `for (var turn = 0u; turn < ${Math.ceil(edge ** 2 / subgroupSize)}u; turn++) {
      let at = local % ${subgroupSize}u + turn * ${subgroupSize}u;
      let row = top + at / ${edge}u;
      let column = corner + at % ${edge}u;
      if (${edge ** 2 < subgroupSize ? `at < ${edge ** 2}u && ` : ""}${isInside}) { ${sink.emit(position, sum)} }
    }`;
  return /* wgsl */ `let owner = local / ${subgroupSize}u;
  for (var round = 0u; round < ${rounds}u; round++) {
    switch round {
      ${each(rounds, (round) => `case ${round === 0 ? "default" : `${round}u`} { ${post(round)} }`)}
    }
    workgroupBarrier();
    let top = leftFirst + owner / ${blocksAcross}u * ${blockRows}u + round / ${across}u * ${edge}u;
    let corner = rightFirst + owner % ${blocksAcross}u * ${blockColumns}u + round % ${across}u * ${edge}u;
    // With no test for each value, their work overlaps.
    if (top + ${edge}u <= rows && corner + ${edge}u <= columns) { ${emitFragment("true")} }
    else { ${emitFragment("row < rows && column < columns")} }
    workgroupBarrier();
  }`;
}

const WHOLE: Sliced = {
  terms: { planes: 1, count: "1u", left: "0u", right: "0u" },
  sliceLengths: { left: 0, right: 0 },
};

/** Each result comes in `parts` sums for each plane: number `plane * parts + stretch`. */
export function fragmentsKernel(
  builder: KernelBuilder,
  sink: Sink,
  multiplication: Multiplication,
  { blocking, parts }: { readonly blocking: Blocking; readonly parts: number },
  { terms, sliceLengths }: Sliced = WHOLE,
): KernelBody {
  const units = matrixUnitsOf(builder.traits)!;
  const { edge } = units;
  builder.directive("enable f16, subgroups, chromium_experimental_subgroup_matrix;");
  // The offsets differ between subgroups, but not within one, which the compiler cannot tell.
  builder.directive("diagnostic(off, chromium.subgroup_matrix_uniformity);");
  const tile = locateTile(builder, multiplication, blocking, parts);
  const feeds = SIDES.map((side) => feedOf(builder, multiplication, side, blocking, units));
  const eachSum = (write: (sum: string, i: number, j: number) => string): string =>
    each(blocking.blockRows / edge, (i) =>
      each(blocking.blockColumns / edge, (j) => write(`sum${i}_${j}`, i, j)),
    );
  const multiplyPage = each(
    blocking.depth / edge,
    (step) => `{
      ${feeds.map((feed) => feed.loadFragments(step * edge)).join("\n")}
      ${eachSum((sum, i, j) => `${sum} = subgroupMatrixMultiplyAccumulate(left${i}, right${j}, ${sum});`)}
    }`,
  );
  const blocksAcross = blocking.columns / blocking.blockColumns;
  const body = /* wgsl */ `
  ${tile.code}
  // Where subgroups turn out smaller than they may be, the spare ones repeat the others' work.
  let block = ${builder.builtin("subgroup_id")} % ${blocksOf(blocking)}u;
  let leftBlock = block / ${blocksAcross}u;
  let rightBlock = block % ${blocksAcross}u;
  let plane = part / ${builder.parameter("parts", parts)};
  ${feeds.map((feed) => feed.start).join("\n")}
  ${eachSum((sum) => `var ${sum} = subgroup_matrix_result<f32, ${edge}, ${edge}>();`)}
  for (var term = 0u; term < ${terms.count}; term++) {
    let leftSlice = ${terms.left} * ${builder.parameter("sliceLength", sliceLengths.left)};
    let rightSlice = ${terms.right} * ${builder.parameter("sliceLength", sliceLengths.right)};
    ${terms.rescale ? eachSum((sum) => `${sum} = subgroupMatrixScalarMultiply(${sum}, ${terms.rescale});`) : ""}
    ${pagedLoop(feeds, blocking, multiplyPage, { shortcut: true })}
    workgroupBarrier();
  }
  ${emitBlocks(sink, blocking, units)}`;
  return {
    workgroupSize: threadsOfBlocking(blocking, units),
    groups: tile.groups * terms.planes,
    body,
  };
}
