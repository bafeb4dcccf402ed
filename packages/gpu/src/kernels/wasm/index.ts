export type { Assembler, Variable } from "./assembler.js";
export * from "./instructions.js";
export * from "./job.js";
export { Doubles } from "./doubles.js";
