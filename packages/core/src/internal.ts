export * from "./queue.js";
export { describe, invalid, isRecord, requireOptions, requireSignal } from "./arguments.js";
export { afterTurn, turnIsDue } from "./turns.js";
