// What the WebGPU generators of products and routines work with.
import type { DType } from "../../../tensor/dtype.js";
import type { Storage } from "../../../tensor/storage.js";
import type { Traits } from "../traits.js";
import type { KernelBody, KernelBuilder } from "./builder.js";

interface Context {
  readonly traits: Traits;
  /** Memory for passing data between this operation's kernels. It starts with anything in it. */
  scratch(dtype: DType, length: number): Storage;
  /** Adds a kernel. Inside a loop or a `when`, it is skipped when it should be. */
  kernel(write: (builder: KernelBuilder) => KernelBody): void;
}

/** Takes a product's values: it scales and stores them, and does whatever was fused after. */
export interface Epilogue {
  /**
   * A statement that hands over one value. Some thread must do this exactly once for each position.
   * @param coordinates a u32 for each axis of the output, in range
   * @param value of `elementTypeOf` the output's type
   */
  emit(coordinates: readonly string[], value: string): string;
  /**
   * Infinite, unless the product is `reducible` and a reduction was fused. Then the kernel may have
   * no more workgroups than this, its body must not return, and 8 KiB of workgroup memory are taken.
   */
  readonly maxGroups: number;
}

export interface ProductContext extends Context {
  /** Adds the last kernel, which emits the values. */
  lastKernel(write: (builder: KernelBuilder, epilogue: Epilogue) => KernelBody): void;
}

export interface RoutineContext extends Context {
  copy(from: Storage | GPUBuffer, to: Storage | GPUBuffer, bytes: number): void;
}
