// For porting: cuBLAS's argument order without the handle, and column-major matrices.
export { amax, amin, asum, axpy, copy, dot, dotc, nrm2, scal, swap } from "./level1.js";
export { gbmv, gemv } from "./level2.js";
export { gebsrmm, gemm } from "./level3.js";
