// A block's column picks a row of B at random, so that row should lie together in memory.
import {
  BYTES,
  type DType,
  type ProductContext,
  type View,
  WORKGROUP_SIZE,
} from "@flow/gpu/internal";
import type { Size } from "../structure.js";

/** How many neighbouring columns a thread takes at once, where B's layout allows. */
export function vectorWidthOf({ traits }: ProductContext, dtype: DType, [height]: Size): number {
  if (dtype === "f32") return 4;
  if (traits.emulatesF64 || dtype === "c64") return 1;
  return dtype === "c128" && height <= 4 ? 2 : 4;
}

/** Whether `width` elements of a row can be loaded as one, up to its end. */
export function isInRuns(
  { storage, shape, offset, strides: [down, across] }: View,
  width: number,
): boolean {
  const last = offset + Math.max(0, (shape[0] - 1) * down) + Math.ceil(shape[1] / width) * width;
  // A storage is padded to 16 bytes.
  const fits = last * BYTES[storage.dtype] < storage.bytes + 16;
  return across === 1 && down % width === 0 && offset % width === 0 && fits;
}

/** Whether the device could bind a `scratchMatrix` of so many rows. */
export function fitsScratch({ traits }: ProductContext, like: View, rows: number): boolean {
  return rows * (like.shape[1] + 3) * BYTES[like.storage.dtype] <= traits.largestStorage;
}

/** Scratch memory for rows like those of the view, each starting at a multiple of `alignment`. */
export function scratchMatrix(
  context: ProductContext,
  { storage, shape: [, columns] }: View,
  rows: number,
  alignment: number,
): View {
  const pitch = Math.ceil(columns / alignment) * alignment;
  return {
    storage: context.scratch(storage.dtype, rows * pitch),
    shape: [rows, columns],
    strides: [pitch, 1],
    offset: 0,
  };
}

/** Copies tiles through workgroup memory, to read along `from`'s shorter stride and write along rows. */
function copyByTiles(context: ProductContext, from: View, to: View): void {
  const { dtype } = from.storage;
  const [rows, columns] = from.shape;
  const elements = 8192 / BYTES[dtype];
  const width = columns <= 8 ? 8 : 32;
  const height = elements / width;
  const tilesAcross = Math.ceil(columns / width);
  const readsDown = Math.abs(from.strides[0]) < Math.abs(from.strides[1]);
  context.kernel((builder) => {
    const source = builder.elements("dense", from.storage);
    const target = builder.elements("packed", to.storage, { writable: true });
    const given = (hint: string, value: number): string => builder.parameter(hint, value);
    const [lastRow, lastColumn] = [given("lastRow", rows - 1), given("lastColumn", columns - 1)];
    const [down, across] = from.strides.map((stride) => given("stride", stride));
    const [offset, pitch] = [given("offset", from.offset), given("pitch", to.strides[0])];
    const tiles = given("tilesAcross", tilesAcross);
    const type = builder.dialect.typeOf(dtype);
    builder.workgroupVariable("stage", `array<${type}, ${height * (width + 1)}>`);
    const eachElement = (goesDown: boolean, statement: string): string =>
      `for (var round = 0u; round < ${elements / WORKGROUP_SIZE}u; round++) {
  let element = round * ${WORKGROUP_SIZE}u + local;
  let i = ${goesDown ? `element % ${height}u` : `element / ${width}u`};
  let j = ${goesDown ? `element / ${height}u` : `element % ${width}u`};
  ${statement}
}`;
    const staged = `stage[i * ${width + 1}u + j]`;
    const position = `${offset} + min(top + i, ${lastRow}) * ${down} + min(left + j, ${lastColumn}) * ${across}`;
    const store = target.store(`(top + i) * ${pitch} + left + j`, staged);
    const body = `let top = group / ${tiles} * ${height}u;
let left = group % ${tiles} * ${width}u;
${eachElement(readsDown, `${staged} = ${source.load(position)};`)}
workgroupBarrier();
${eachElement(false, `if (top + i <= ${lastRow} && left + j <= ${lastColumn}) { ${store} }`)}`;
    return { workgroupSize: WORKGROUP_SIZE, groups: Math.ceil(rows / height) * tilesAcross, body };
  });
}

/** B, or a copy with packed rows where that pays. `rowsRead` is how many the product will read. */
export function withPackedRows(
  context: ProductContext,
  B: View,
  rowsRead: number,
  alignment: number,
): View {
  const [rows, columns] = B.shape;
  const isPacked = isInRuns(B, alignment);
  if (columns === 1 || isPacked || rowsRead < rows || !fitsScratch(context, B, rows)) return B;
  const copy = scratchMatrix(context, B, rows, alignment);
  copyByTiles(context, B, copy);
  return copy;
}
