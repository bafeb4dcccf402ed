export { amax, amin, asum, dot, dotc, nrm2 } from "./level1/reductions.js";
export { axpy, copy, scal, swap } from "./level1/updates.js";
export { opTensor, scaleTensor, setTensor, transformTensor } from "./tensor-ops/tensor-ops.js";
export { csr, fromTriplets, gebsr } from "./sparse/create.js";
export { diagonal } from "./sparse/diagonal.js";
export type { SparseMatrix } from "./sparse/matrix.js";
export { gebsrmm, gebsrmv } from "./sparse/products.js";
