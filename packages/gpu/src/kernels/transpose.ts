// Element-wise work whose input runs along another axis than its output, as in a transpose.
//
// A workgroup takes a square of those two axes. Each run of 32 threads covers 8 positions along the
// output by 4 along the input, so its stores fill whole memory sectors, and the cache hands what
// its loads leave over to the threads beside it.
import type { Kernel } from "../compiler/forward.js";
import type { Iteration } from "../compiler/iteration.js";
import { sizeOf } from "../tensor/layout.js";
import type { KernelBody, KernelBuilder } from "./builder.js";
import { computeScalars, guardOf, hasTotals } from "./frame.js";
import { unraveller } from "./printer.js";
import { WORKGROUP_SIZE } from "./traits.js";
import { rootScope, unrollingFor, visitElements } from "./visit.js";

const TILE_COLUMNS = 32;
const ROWS_AT_ONCE = WORKGROUP_SIZE / TILE_COLUMNS;
const MIN_LENGTH = 16;

/** The axis along which an input is packed, if it is not the innermost and tiles would pay. */
export function crossAxisOf(kernel: Kernel, { inner }: Iteration): number | undefined {
  if (kernel.tallies.length > 0 || hasTotals(kernel)) return undefined;
  if (inner.shape.at(-1)! < MIN_LENGTH) return undefined;
  for (const strides of inner.strides) {
    const axis = strides.findIndex((stride) => Math.abs(stride) === 1);
    if (Math.abs(strides.at(-1)!) > 4 && inner.shape[axis] >= MIN_LENGTH) return axis;
  }
  return undefined;
}

export function transposingSweep(
  builder: KernelBuilder,
  kernel: Kernel,
  iteration: Iteration,
  rowAxis: number,
): KernelBody {
  const uniforms = rootScope(builder, iteration);
  const scalars = computeScalars(kernel, uniforms);
  const { shape } = iteration.inner;
  const passes = unrollingFor(kernel, builder.traits);
  const tileRows = passes * ROWS_AT_ONCE;
  const columnAxis = shape.length - 1;
  const tiles = shape
    .with(rowAxis, Math.ceil(shape[rowAxis] / tileRows))
    .with(columnAxis, Math.ceil(shape[columnAxis] / TILE_COLUMNS));
  const tile = unraveller(builder, tiles)("group");
  const visit = (rows: readonly string[]): string =>
    visitElements(
      kernel,
      [],
      rows.map((row) => ({
        scope: uniforms.child([
          "0u",
          ...tile.coordinates.with(rowAxis, row).with(columnAxis, "column"),
        ]),
        position: "0u",
      })),
    );
  const rows = builder.parameter("rows", shape[rowAxis]);
  const allRows = Array.from({ length: passes }, (_, i) => `(firstRow + ${i * ROWS_AT_ONCE}u)`);
  const body = `${scalars}
${tile.code}
let column = ${tile.coordinates[columnAxis]} * ${TILE_COLUMNS}u + local % 8u + local / 32u % 4u * 8u;
let firstRow = ${tile.coordinates[rowAxis]} * ${tileRows}u + local / 8u % 4u + local / 128u * 4u;
if (${guardOf(kernel, uniforms)} && column < ${builder.parameter("columns", shape[columnAxis])}) {
  if (${allRows.at(-1)} < ${rows}) {
    ${visit(allRows)}
  } else {
    for (var row = firstRow; row < ${rows}; row += ${ROWS_AT_ONCE}u) {
      ${visit(["row"])}
    }
  }
}`;
  return { workgroupSize: WORKGROUP_SIZE, groups: sizeOf(tiles), body };
}
