import { markAsWork, type PerRun, type QueuedWork, queuedWork } from "@flow/core/internal";
import type { TaskContext } from "@flow/core";
import { NO_OUTLINE } from "./capture.js";
import type { DeviceQueue } from "./queue.js";

export function perRunOn<Input>(
  queue: DeviceQueue,
  prepare: (context: TaskContext<Input>) => QueuedWork,
): PerRun<Input> {
  const outline = () => NO_OUTLINE;
  const work: QueuedWork = { queue, accesses: [], possibleAccesses: [], outline, prepare };
  const made = { [queuedWork]: work, [Symbol.toStringTag]: "PerRun" };
  return markAsWork(made, "a perRun") as unknown as PerRun<Input>;
}
