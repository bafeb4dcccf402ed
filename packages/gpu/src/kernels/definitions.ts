// Products and routines are data to the compiler. Each also brings two implementations.
import type { Product, Routine } from "../compiler/statement.js";
import type { Paced } from "../pacing.js";
import type { DType, HostArray } from "../tensor/dtype.js";
import type { Storage, View } from "../tensor/storage.js";
import type { KernelBody, KernelBuilder } from "./builder.js";
import type { Traits } from "./traits.js";
import type { Job, Place } from "./wasm/job.js";

export interface RoutineContext {
  readonly traits: Traits;
  /** Memory for passing data between this operation's kernels. It starts with anything in it. */
  scratch(dtype: DType, length: number): Storage;
  /** The same, but zeros at the first run, and as the last run left it from then on. */
  kept(dtype: DType, length: number): Storage;
  /** Adds a kernel. Inside a loop or a `when`, it is skipped when it should be. */
  kernel(write: (builder: KernelBuilder) => KernelBody): void;
}

/** Takes a product's values: it scales and stores them, and does whatever was fused after. */
export interface Epilogue {
  /**
   * A statement that hands over one value. Some thread must do this exactly once for each position.
   * @param coordinates a u32 for each axis of the output, in range
   * @param value an element of the output's type
   */
  emit(coordinates: readonly string[], value: string): string;
  /**
   * Infinite, unless the product is `reducible` and a reduction was fused. Then the kernel may have
   * no more workgroups than this, its body must not return, and 8 KiB of workgroup memory are taken.
   */
  readonly maxGroups: number;
}

export interface ProductContext extends RoutineContext {
  /** Adds the last kernel, which emits the values. */
  lastKernel(write: (builder: KernelBuilder, epilogue: Epilogue) => KernelBody): void;
}

/** `inputs` are the product's own, or copies of them with other strides. */
export interface ProductDefinition extends Product {
  /**
   * Called once for a capture; the function that it returns is called for each run, and may read
   * `storage.host` only then. That function sets all of `result`, packed and row-major.
   */
  host(inputs: readonly View[]): (result: HostArray) => Paced;
  /** The same in WebAssembly, which the host prefers wherever it can run. It need not take every case. */
  wasm?(inputs: readonly View[], result: Place): Job | undefined;
  gpu(inputs: readonly View[], context: ProductContext): void;
}

/** `operands` are in the routine's own order. Either function may throw, to refuse the capture. */
export interface RoutineDefinition extends Routine {
  host(operands: readonly View[]): () => Paced;
  /** Without it, a GPU can only run a kind that its back end recognises. */
  gpu?(operands: readonly View[], context: RoutineContext): void;
}

/** The compiler passes a definition on whole, though it knows only the data. */
export function definitionOf(work: Product): ProductDefinition;
export function definitionOf(work: Routine): RoutineDefinition;
export function definitionOf(work: Product | Routine): Product | Routine {
  return work;
}
