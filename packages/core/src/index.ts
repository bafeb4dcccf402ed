export { FlowError } from "./errors.js";
export { Flow } from "./graph/flow.js";
export { Semaphore } from "./graph/semaphore.js";
export type { Context, RunResult, Task } from "./graph/task.js";
export type { FlowEvent } from "./scheduler/events.js";
export { parallel, type Pipe, serial } from "./pipeline/pipe.js";
export { pipeline } from "./pipeline/pipeline.js";
export { Executor } from "./scheduler/executor.js";
export { TaskError } from "./scheduler/task-error.js";
