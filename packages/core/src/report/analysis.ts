// Brings a recording's times together with the graphs that ran.

import { Diagram, ROOT } from "../export/diagram.js";
import type { AnyFlow } from "../graph/graph.js";
import type { Task } from "../graph/task.js";
import { criticalPath, type Step } from "./critical-path.js";
import type { CallEntry, Log } from "./log.js";
import { type Bar, type Timeline, timelineOf } from "./timeline.js";

/** All the executions of one box's task. */
export interface Totals {
  calls: number;
  time: number;
  longest: number;
  /** Its time is that of the tasks inside it. */
  nested: boolean;
  queue: string | undefined;
  error: string | undefined;
  caveat: Bar["caveat"];
}

export class Analysis {
  readonly log: Log;
  readonly timeline: Timeline;
  readonly diagram: Diagram;
  readonly path: readonly Step[];
  /** By box, for the tasks that ran. */
  readonly totals = new Map<number, Totals>();

  constructor(log: Log) {
    this.log = log;
    this.timeline = timelineOf(log);
    this.diagram = diagramOf(log);
    this.path = criticalPath(log, this.timeline);
    for (const call of log.calls) this.#count(call);
  }

  /** The root, for what belongs to no task. */
  boxOf(call: CallEntry | undefined): number {
    return (call && this.diagram.boxOf.get(call.task)) ?? ROOT;
  }

  /** A task's name after that of the box around it, which tells most namesakes apart. */
  titleOf(box: number): string {
    const { boxes } = this.diagram;
    const { name, parent } = boxes[box];
    return parent === ROOT ? name : `${boxes[parent].name} › ${name}`;
  }

  #count(call: CallEntry): void {
    const { duration, error, caveat, queue } = this.timeline.barOf.get(call)!;
    const box = this.boxOf(call);
    const old = this.totals.get(box);
    this.totals.set(box, {
      calls: (old?.calls ?? 0) + 1,
      time: (old?.time ?? 0) + duration,
      longest: Math.max(old?.longest ?? 0, duration),
      nested: old?.nested === true || call.child !== undefined,
      queue: queue ?? old?.queue,
      error: old?.error ?? error,
      caveat: old?.caveat ?? caveat,
    });
  }
}

function diagramOf({ runs }: Log): Diagram {
  const outermost = new Set<AnyFlow>();
  const built = new Map<Task, AnyFlow[]>();
  for (const { flow, parent } of runs) {
    if (parent === undefined) outermost.add(flow);
    else if (built.has(parent.task)) built.get(parent.task)!.push(flow);
    else built.set(parent.task, [flow]);
  }
  return new Diagram("toHtml", [...outermost], (task) => built.get(task) ?? []);
}
