// What @flow/blas needs to define operations. It is offered to nobody else, and may change.

export * from "./arguments.js";
export { type KernelBody, KernelBuilder } from "./backends/webgpu/kernels/builder.js";
export type { Epilogue, ProductContext } from "./backends/webgpu/kernels/context.js";
export * from "./backends/webgpu/kernels/elements.js";
export {
  largestStorage,
  mostThreads,
  type Traits,
  WORKGROUP_SIZE,
} from "./backends/webgpu/traits.js";
export type { Product } from "./compiler/statement.js";
export { disposeSymbol } from "./disposal.js";
export { assignTogether } from "./operation/assign.js";
export { typeMismatch } from "./operation/expression.js";
export { named } from "./operation/operation.js";
export { scaledProduct } from "./operation/product.js";
export { reduction } from "./operation/reduce.js";
export { checkedScalar, isZeroNumber, weightedSum } from "./operation/scaling.js";
export { adopt } from "./tensor/create.js";
export { defaultTypeOf, parseData } from "./tensor/data.js";
export * from "./tensor/dtype.js";
export * from "./tensor/layout.js";
export { overlapOf } from "./tensor/overlap.js";
export type { Storage, View } from "./tensor/storage.js";
export { isTensor, requireOutput, requireTensor, viewOf } from "./tensor/tensor.js";
export { type Arithmetic, arithmeticOf } from "./backends/webgpu/kernels/arithmetic.js";
