// `math: "fast"`: find each line's range, cut both factors into f16 slices, multiply those on the
// matrix units, and put the sums together. A result that this cannot vouch for, such as one with NaN or
// infinity in its lines, is computed again in the operands' own precision.
import {
  arithmeticOf,
  elementsOf,
  type KernelBuilder,
  type ProductContext,
  sizeOf,
  WORKGROUP_SIZE,
} from "@flow/gpu/internal";
import {
  type Factor,
  type Multiplication,
  resultCountOf,
  type Side,
  SIDES,
} from "../../multiplication.js";
import { dotsKernel, type Fold, type Lines } from "../dots.js";
import { type Blocking, fragmentsKernel } from "../fragments.js";
import {
  batchStridesOf,
  type Distinct,
  distinctOf,
  pack,
  runOfHalves,
  sliceLengthOf,
} from "../packing.js";
import { Addresses, readerOf } from "../reader.js";
import { allocateParts, type Launch, positionOf } from "../sink.js";
import { teamsFor } from "../teams.js";
import { type Splitting, SPLITTINGS } from "./splitting.js";

/** A line's largest exponent field, and the complement of its smallest besides 0. */
const RANGE: Fold = {
  type: "vec2u",
  zero: "vec2u()",
  add: (a, b) => `max(${a}, ${b})`,
  multiplyAdd: (a, _, range) => `max(${range}, vec2u(fieldOf(${a}), 0u - fieldOf(${a})))`,
};

/** Gives a u32 for each line: its largest field in the low half, and its smallest in the high one. */
function findRanges(context: ProductContext, source: Distinct, { code }: Splitting): Factor {
  const { factor, batch, depth } = source;
  const storage = context.scratch("u32", sizeOf(batch) * factor.lines);
  const lines: Lines = { dtype: factor.storage.dtype, batch, depth, left: factor };
  context.kernel((builder) => {
    builder.declare(code);
    const ranges = builder.output("ranges", storage, "u32");
    const count = builder.parameter("lines", factor.lines);
    return dotsKernel(
      builder,
      {
        emit: ({ matrix, row }, range) =>
          `${ranges}[${matrix} * ${count} + ${row}] = ${range}.x | ((0u - ${range}.y) << 16u);`,
        maxGroups: Infinity,
      },
      lines,
      { ...teamsFor(lines, context.traits), parts: 1, fold: RANGE },
    );
  });
  const batchStrides = batchStridesOf(source, factor.lines);
  return { ...factor, storage, offset: 0, batchStrides, lineStride: 1, depthStride: 0 };
}

function cut(
  context: ProductContext,
  source: Distinct,
  ranges: Factor,
  { slices, code }: Splitting,
): Factor {
  return pack(context, source, {
    dtype: "f16",
    slices,
    encode(builder, elements, lines) {
      builder.declare(code);
      const words = builder.input("ranges", ranges.storage, "u32");
      const count = builder.parameter("lines", ranges.lines);
      const tops = lines.map(
        (line, i) =>
          `let top${i} = ${words}[matrix * ${count} + min(${line}, ${count} - 1u)] & 0xffffu;`,
      );
      const halves = elements.map((element, i) => `sliceOf(${element}, top${i}, slice)`);
      return { start: tops.join("\n"), run: runOfHalves(halves) };
    },
  });
}

/** Leaves the plain dot product of the result's lines in `value`. */
function recompute(builder: KernelBuilder, multiplication: Multiplication): string {
  const elementOf = (side: Side, line: string): string => {
    const addresses = new Addresses(builder, multiplication[side], multiplication.batch);
    const index = `${addresses.origin("matrix")} + ${line} * ${addresses.lineStride} + k * ${addresses.depthStride}`;
    return readerOf(builder, multiplication[side], 1).load(index);
  };
  return /* wgsl */ `for (var k = 0u; k < depth; k++) {
    let a = ${elementOf("left", "row")};
    let b = ${elementOf("right", "column")};
    value = ${arithmeticOf(multiplication.dtype).multiplyAdd("a", "b", "value")};
  }`;
}

interface Pieces {
  readonly ranges: Record<Side, Factor>;
  readonly sums: Factor;
  readonly parts: number;
}

function assemble(
  output: Launch,
  multiplication: Multiplication,
  splitting: Splitting,
  pieces: Pieces,
): void {
  output((builder, sink) => {
    builder.declare(splitting.code);
    const rangeOf = (side: Side, line: string): string => {
      const ranges = pieces.ranges[side];
      const origin = new Addresses(builder, ranges, multiplication.batch).origin("matrix");
      return `${builder.input("ranges", ranges.storage, "u32")}[${origin} + ${line}]`;
    };
    const results = resultCountOf(multiplication);
    const position = positionOf(builder, multiplication, "index");
    const sum = elementsOf(builder, "sums", pieces.sums.storage).load(
      `(plane * parts + part) * ${builder.parameter("partLength", pieces.sums.depthStride)} + index`,
    );
    const body = /* wgsl */ `
    let index = group * ${WORKGROUP_SIZE}u + local;
    if (index >= ${builder.parameter("results", results)}) { return; }
    let matrix = ${position.matrix};
    let row = ${position.row};
    let column = ${position.column};
    let depth = ${builder.parameter("depth", multiplication.depth)};
    let parts = ${builder.parameter("parts", pieces.parts)};
    let ranges = vec2u(${rangeOf("left", "row")}, ${rangeOf("right", "column")});
    var total = Total();
    for (var done = 0u; done < ${splitting.terms.planes}u; done++) {
      let plane = ${splitting.terms.planes - 1}u - done;
      for (var part = 0u; part < parts; part++) { total = gather(total, plane, ${sum}); }
    }
    let tops = ranges & vec2u(0xffffu);
    let isFinite = all(tops < vec2u(${splitting.infiniteField}u));
    var value = ${arithmeticOf(multiplication.dtype).zero};
    if (isFinite && (any(tops == vec2u()) || isAccurate(total, tops, ranges >> vec2u(16u), f32(depth)))) {
      value = unscaled(total, tops);
    } else {
      ${recompute(builder, multiplication)}
    }
    ${sink.emit({ part: "0u", matrix: "matrix", row: "row", column: "column" }, "value")}`;
    return { workgroupSize: WORKGROUP_SIZE, groups: Math.ceil(results / WORKGROUP_SIZE), body };
  });
}

export function multiplyInSlices(
  context: ProductContext,
  output: Launch,
  multiplication: Multiplication,
  plan: { readonly blocking: Blocking; readonly parts: number },
): void {
  const splitting = SPLITTINGS[multiplication.dtype]!;
  const { terms } = splitting;
  const [left, right] = SIDES.map((side) => {
    const source = distinctOf(multiplication, side);
    const ranges = findRanges(context, source, splitting);
    return {
      ranges,
      slices: cut(context, source, ranges, splitting),
      length: sliceLengthOf(source, "f16"),
    };
  });
  const halves: Multiplication = {
    ...multiplication,
    dtype: "f16",
    left: left.slices,
    right: right.slices,
  };
  const sliceLengths = { left: left.length, right: right.length };
  const sums = allocateParts(context, multiplication, "f32", terms.planes * plan.parts);
  sums.launch((builder, sink) =>
    fragmentsKernel(builder, sink, halves, plan, { terms, sliceLengths }),
  );
  const ranges = { left: left.ranges, right: right.ranges };
  assemble(output, multiplication, splitting, { ranges, sums: sums.factor, parts: plan.parts });
}
