// Small aids for writing kernels.
import type { Shape } from "../tensor/layout.js";
import type { KernelBuilder } from "./builder.js";

export function range(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

/** The statements for each index below `count`: a loop, unrolled. */
export function each(count: number, write: (index: number) => string): string {
  return range(count).map(write).join("\n");
}

/** The row-major coordinates in `shape` of the u32 `index`. */
export function coordinatesOf(builder: KernelBuilder, shape: Shape, index: string): string[] {
  const coordinates: string[] = [];
  let rest = `(${index})`;
  for (let axis = shape.length - 1; axis > 0; axis--) {
    const length = builder.parameter("length", shape[axis]);
    coordinates.unshift(`(${rest} % ${length})`);
    rest = `(${rest} / ${length})`;
  }
  return shape.length > 0 ? [rest, ...coordinates] : [];
}

/** Eight u32s, each with an f16 in its low bits, as a vec4u. */
export function runOfHalves(bits: readonly string[]): string {
  const words = range(4).map((i) => `${bits[2 * i]} | (${bits[2 * i + 1]} << 16u)`);
  return `vec4u(${words.join(", ")})`;
}
