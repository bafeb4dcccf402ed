export { bicgstab, cg, gmres, minres } from "./methods.js";
export type { Operator } from "./operator.js";
export type { MatrixPreconditioner, Preconditioner } from "./preconditioner.js";
export { amg } from "./preconditioners/amg.js";
export { ilu } from "./preconditioners/ilu.js";
export { jacobi } from "./preconditioners/jacobi.js";
export { lu } from "./preconditioners/lu.js";
