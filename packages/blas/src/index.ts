export { amax, amin, asum, dot, dotc, nrm2 } from "./level1/reductions.js";
export { axpy, copy, scal, swap } from "./level1/updates.js";
export { opTensor, scaleTensor, setTensor, transformTensor } from "./tensor-ops/tensor-ops.js";
