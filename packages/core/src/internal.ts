export * from "./queue.js";
export { invalid, isRecord, requireOptions, requireSignal } from "./arguments.js";
export { describe } from "./describe.js";
export { afterTurn, turnIsDue } from "./turns.js";
export { warnOnce } from "./warn.js";
