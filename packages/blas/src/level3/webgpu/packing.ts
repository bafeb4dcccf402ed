// Copies a factor to scratch memory in aligned runs of 16 bytes, perhaps in another form. The copy
// keeps the factor's grain, so both the loads and the stores merge.
import type { DType } from "@flow/gpu";
import {
  BYTES,
  type KernelBuilder,
  packed,
  type ProductContext,
  roundUp,
  type Shape,
  sizeOf,
  type Traits,
  WORKGROUP_SIZE,
} from "@flow/gpu/internal";
import { each, range } from "../../text.webgpu.js";
import { type Factor, grainOf, type Multiplication, type Side } from "../multiplication.js";
import { Addresses, readerOf, runWidthOf } from "./reader.js";
import { scratchFits } from "./sink.js";

/** A factor by itself, without the repeats of its batch. */
export interface Distinct {
  readonly batch: Shape;
  readonly depth: number;
  readonly factor: Factor;
}

export function distinctOf(multiplication: Multiplication, side: Side): Distinct {
  const factor = multiplication[side];
  const batch = multiplication.batch.map((length, axis) =>
    factor.batchStrides[axis] === 0 ? 1 : length,
  );
  return { batch, depth: multiplication.depth, factor };
}

/** The strides of a packed batch of `length` elements each, which repeats where the factor does. */
export function batchStridesOf({ batch }: Distinct, length: number): number[] {
  return packed(batch).strides.map((stride, axis) => (batch[axis] === 1 ? 0 : stride * length));
}

/** What a packed factor holds: `slices` matrices of `dtype` in place of each one. */
export interface Encoding {
  readonly dtype: DType;
  readonly slices: number;
  /**
   * @param elements the names of one run's elements, from matrix number `matrix`
   * @param lines the line of each, which may pass the last
   * @returns statements that come first, and the run as a vec4u in slice number `slice`
   */
  readonly encode: (
    builder: KernelBuilder,
    elements: string[],
    lines: string[],
  ) => { start: string; run: string };
}

/** Eight u32s, each with an f16 in its low bits, as a vec4u. */
export function runOfHalves(bits: readonly string[]): string {
  return `vec4u(${range(4)
    .map((i) => `${bits[2 * i]} | (${bits[2 * i + 1]} << 16u)`)
    .join(", ")})`;
}

export function plainEncoding(dtype: DType): Encoding {
  const bits = BYTES[dtype] === 4 ? "u32" : `vec${BYTES[dtype] / 4}u`;
  const runOf = (elements: string[]): string =>
    dtype === "f16"
      ? runOfHalves(elements.map((element) => `flow_half_bits(${element})`))
      : `vec4u(${elements.map((element) => `bitcast<${bits}>(${element})`).join(", ")})`;
  return { dtype, slices: 1, encode: (_, elements) => ({ start: "", run: runOf(elements) }) };
}

/** The copy has `majors` stretches of `minors` elements, `pitch` apart, in each matrix. */
function layoutOf(
  { factor, depth }: Distinct,
  dtype: DType,
): Record<"majors" | "minors" | "pitch", number> {
  const [majors, minors] =
    grainOf(factor) === "lines" ? [depth, factor.lines] : [factor.lines, depth];
  return { majors, minors, pitch: roundUp(minors, 16 / BYTES[dtype]) };
}

export function sliceLengthOf(source: Distinct, dtype: DType): number {
  const { majors, pitch } = layoutOf(source, dtype);
  return sizeOf(source.batch) * majors * pitch;
}

export function packingFits(
  traits: Traits,
  source: Distinct,
  dtype: DType,
  slices: number,
): boolean {
  return scratchFits(traits, dtype, slices * sliceLengthOf(source, dtype));
}

/** Adds the kernel that packs `source`, and gives the copy's first slice. */
export function pack(
  context: ProductContext,
  source: Distinct,
  { dtype, slices, encode }: Encoding,
): Factor {
  const { factor, batch, depth } = source;
  const { majors, minors, pitch } = layoutOf(source, dtype);
  const alongLines = grainOf(factor) === "lines";
  const runLength = 16 / BYTES[dtype];
  const runs = sliceLengthOf(source, dtype) / runLength;
  const storage = context.scratch(dtype, slices * runs * runLength);
  context.kernel((builder) => {
    const addresses = new Addresses(builder, factor, batch);
    const { lineStride, depthStride } = addresses;
    const [majorStride, minorStride] = alongLines
      ? [depthStride, lineStride]
      : [lineStride, depthStride];
    const reader = readerOf(builder, factor, runWidthOf(factor, depth));
    const minorCount = builder.parameter("minors", minors);
    const loadAt = (i: number): string => `var loaded${i} = ${reader.zero};
      if (minor + ${i}u < ${minorCount}) { loaded${i} = ${reader.load(`first + (minor + ${i}u) * ${minorStride}`)}; }
      ${reader
        .elements(`loaded${i}`)
        .map((element, j) => `let element${i + j} = ${element};`)
        .join("\n")}`;
    const { start, run } = encode(
      builder,
      range(runLength).map((i) => `element${i}`),
      range(runLength).map((i) => (alongLines ? `(minor + ${i}u)` : "major")),
    );
    const body = /* wgsl */ `
    let runs = ${builder.parameter("runs", runs)};
    let runsAbreast = ${builder.parameter("runsAbreast", pitch / runLength)};
    let majors = ${builder.parameter("majors", majors)};
    let index = group * ${WORKGROUP_SIZE}u + local;
    if (index >= runs) { return; }
    let minor = index % runsAbreast * ${runLength}u;
    let major = index / runsAbreast % majors;
    let matrix = index / runsAbreast / majors;
    let first = ${addresses.origin("matrix")} + major * ${majorStride};
    ${each(runLength / reader.width, (i) => loadAt(i * reader.width))}
    ${start}
    for (var slice = 0u; slice < ${slices}u; slice++) {
      ${builder.output("packed", storage, "vec4u")}[slice * runs + index] = ${run};
    }`;
    return { workgroupSize: WORKGROUP_SIZE, groups: Math.ceil(runs / WORKGROUP_SIZE), body };
  });
  const [lineStride, depthStride] = alongLines ? [1, pitch] : [pitch, 1];
  const batchStrides = batchStridesOf(source, majors * pitch);
  const layout = { offset: 0, batchStrides, lines: factor.lines, lineStride, depthStride };
  return { storage, ...layout, conjugate: false, padded: true };
}
