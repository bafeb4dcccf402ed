import type { TaskContext } from "./task.js";

declare const takes: unique symbol;

/**
 * A task like a capture, whose operations are made anew each time that it runs. It has
 * `queuedWork` too, which its type hides so that it cannot pass for a capture of any input.
 */
export interface PerRun<Input = unknown> {
  readonly [takes]: (context: TaskContext<Input>) => void;
}
