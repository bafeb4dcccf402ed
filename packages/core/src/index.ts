export { FlowError } from "./errors.js";
export { Flow } from "./graph/flow.js";
export { Semaphore } from "./graph/semaphore.js";
export type { TaskOptions } from "./graph/task-options.js";
export type { Context, RunResult, Task } from "./graph/task.js";
export type { FlowEvent } from "./scheduler/events.js";
