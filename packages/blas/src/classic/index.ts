// For porting: cuBLAS's argument order without the handle, and column-major matrices.
export {
  amax,
  amin,
  asum,
  axpy,
  copy,
  dot,
  dotc,
  dsdot,
  nrm2,
  scal,
  sdsdot,
  swap,
} from "./level1.js";
export { rot, rotg } from "./rotations.js";
export { rotm, rotmg } from "./modified-rotations.js";
export { gbmv, gemv } from "./level2.js";
export { hbmv, hemv, hpmv, sbmv, spmv, symv } from "./symmetric.js";
export { ger, gerc, geru, her, her2, hpr, hpr2, spr, spr2, syr, syr2 } from "./updates.js";
export { tbmv, tbsv, tpmv, tpsv, trmm, trmv, trsm, trsv } from "./triangular.js";
export { gebsrmm, gemm } from "./level3.js";
export { hemm, her2k, herk, symm, syr2k, syrk } from "./symmetric-level3.js";
