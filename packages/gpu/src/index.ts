/// <reference lib="esnext.disposable" preserve="true" />

export type { Capture } from "./device/capture.js";
export type { Device } from "./device/device.js";
export { listAdapters, openDevice } from "./device/open.js";
export type {} from "./globals.js";
export { assign } from "./operation/assign.js";
export { check } from "./operation/check.js";
export { repeat, when } from "./operation/control.js";
export { fromBuffer, toBuffer } from "./operation/custom/buffers.js";
export { kernel } from "./operation/custom/kernel.js";
export type { Expression, Operand, Scalar } from "./operation/expression.js";
export { math } from "./operation/math.js";
export type { Operation, Operations } from "./operation/operation.js";
export { random, randomState } from "./operation/random/random.js";
export { reduce } from "./operation/reduce.js";
export { scan } from "./operation/scan/scan.js";
export { sort, topk } from "./operation/sort/sort.js";
export { scatter } from "./operation/scatter/scatter.js";
export { eye, scalar, tensor, zeros, zerosLike } from "./tensor/create.js";
export type { Complex, DType } from "./tensor/dtype.js";
export type { Tensor } from "./tensor/tensor.js";
export type { PerRun } from "@flow/core/internal";
