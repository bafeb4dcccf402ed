export * from "./queue.js";
export { requireSignal } from "./arguments.js";
export { afterTurn, turnIsDue } from "./turns.js";
