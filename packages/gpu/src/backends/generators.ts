// How an operation that is no plain expression, such as a matrix product, runs on each back end.
import type { HostArray } from "../tensor/dtype.js";
import type { View } from "../tensor/storage.js";
import type { ProductContext, RoutineContext } from "./webgpu/kernels/context.js";

/** `inputs` are the product's own, or copies of them with other strides. */
export interface ProductGenerators {
  /**
   * Called once for a capture; the function that it returns is called for each run, and may read
   * `storage.host` only then. That function sets all of `result`, packed and row-major.
   */
  host(inputs: readonly View[]): (result: HostArray) => void;
  webgpu(inputs: readonly View[], context: ProductContext): void;
}

/** `operands` are in the routine's own order. Either generator may throw, to refuse the capture. */
export interface RoutineGenerators {
  host(operands: readonly View[]): () => void;
  webgpu(operands: readonly View[], context: RoutineContext): void;
}
