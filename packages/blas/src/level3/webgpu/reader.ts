// Reads a factor, several neighbouring elements in one load where its layout allows.
import type { DType } from "@flow/gpu";
import {
  arithmeticOf,
  elementsOf,
  isComplex,
  type KernelBuilder,
  type Shape,
} from "@flow/gpu/internal";
import { coordinatesOf, range } from "../../text.webgpu.js";
import { type Factor, grainOf } from "../multiplication.js";

/** How many elements fill four registers, which is the widest load. */
export function widthOf(dtype: DType): number {
  if (dtype === "c128") return 1;
  return dtype === "f64" || dtype === "c64" ? 2 : 4;
}

/**
 * Whether the factor consists of aligned runs of `width` elements along its grain. A last run may
 * pass the last line, since storage is padded and those sums are dropped, but never the depth.
 */
export function isAligned(factor: Factor, depth: number, width: number): boolean {
  const { offset, batchStrides, lineStride, depthStride } = factor;
  const [step, others] =
    grainOf(factor) === "depth"
      ? [depthStride, [lineStride, factor.padded ? 0 : depth]]
      : [lineStride, [depthStride]];
  return step === 1 && [offset, ...batchStrides, ...others].every((each) => each % width === 0);
}

/** The longest run that one load can take from the factor. */
export function runWidthOf(factor: Factor, depth: number): number {
  const width = widthOf(factor.storage.dtype);
  return isAligned(factor, depth, width) ? width : 1;
}

/** Where a factor's elements lie. All are u32 expressions. */
export class Addresses {
  readonly lines: string;
  readonly lineStride: string;
  readonly depthStride: string;

  constructor(
    readonly builder: KernelBuilder,
    readonly factor: Factor,
    readonly batch: Shape,
  ) {
    const stride = (hint: string, value: number): string =>
      value === 1 ? "1u" : builder.parameter(hint, value);
    this.lines = builder.parameter("lines", factor.lines);
    this.lineStride = stride("lineStride", factor.lineStride);
    this.depthStride = stride("depthStride", factor.depthStride);
  }

  /** The index of the first element of matrix number `matrix`. */
  origin(matrix: string): string {
    const { builder, factor } = this;
    const steps = coordinatesOf(builder, this.batch, matrix).map(
      (at, axis) => `${at} * ${builder.parameter("batchStride", factor.batchStrides[axis])}`,
    );
    return [builder.parameter("offset", factor.offset), ...steps].join(" + ");
  }
}

/** Loads runs of `width` elements, which is 1 or the factor's `runWidthOf`. */
export interface Reader {
  readonly width: number;
  /** A run of zeros. */
  readonly zero: string;
  /** The run that starts at an element's index. */
  load(index: string): string;
  /** The elements of a named run, conjugated if the factor is. */
  elements(run: string): string[];
}

function wideReader(builder: KernelBuilder, { storage }: Factor, width: number): Reader {
  const reader = (type: string, elements: Reader["elements"]): Reader => {
    const array = builder.input("runs", storage, type);
    return {
      width,
      zero: `${type}()`,
      load: (index) => `${array}[(${index}) / ${width}u]`,
      elements,
    };
  };
  if (width === 2) {
    const type = storage.dtype === "f64" ? "vec4u" : "vec4f";
    return reader(type, (run) => [`${run}.xy`, `${run}.zw`]);
  }
  if (storage.dtype !== "f16") return reader("vec4f", (run) => range(4).map((i) => `${run}[${i}]`));
  if (builder.traits.features.has("shader-f16")) {
    builder.directive("enable f16;");
    return reader("vec4<f16>", (run) => range(4).map((i) => `f32(${run}[${i}])`));
  }
  return reader("vec2u", (run) =>
    range(4).map((i) => `flow_from_half_bits(${run}[${i >> 1}] >> ${16 * (i & 1)}u)`),
  );
}

export function readerOf(builder: KernelBuilder, factor: Factor, width: number): Reader {
  const { dtype } = factor.storage;
  const arithmetic = arithmeticOf(dtype);
  const reader: Reader =
    width > 1
      ? wideReader(builder, factor, width)
      : {
          ...elementsOf(builder, "elements", factor.storage),
          width,
          zero: arithmetic.zero,
          elements: (run) => [run],
        };
  if (!factor.conjugate || !isComplex(dtype)) return reader;
  return { ...reader, elements: (run) => reader.elements(run).map((a) => arithmetic.conjugate(a)) };
}
