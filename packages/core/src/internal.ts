export * from "./queue.js";
export { onAbort } from "./abort.js";
export { invalid, isRecord, requireOptions, requireSignal, warnOfExtras } from "./arguments.js";
export { describe } from "./describe.js";
export { afterTurn, turnIsDue } from "./turns.js";
export { warnOnce } from "./warn.js";
export { type AsyncScope, currentScope } from "./async-scope.js";
export { noteAccesses } from "./sharing.js";
export { markAsWork, noteUse } from "./unrun.js";
