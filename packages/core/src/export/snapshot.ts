// What pictures need of a flow, as plain data that keeps none of its functions, captures or tensors
// alive.

import { graphOf } from "../graph/flow.js";
import type { AnyFlow } from "../graph/flow.js";
import {
  type EdgeDescription,
  inspect,
  type TaskDescription,
  type TaskKind,
} from "../graph/inspect.js";
import type { Queue, QueuedWork, WorkOutline } from "../queue.js";

/** A flow only grows, and its snapshot grows with it, so an index into `tasks` stays good. */
export interface FlowSnapshot {
  readonly name: string;
  tasks: readonly TaskSnapshot[];
  edges: readonly EdgeDescription[];
  /** How many of `edges` are not inferred. */
  givenEdges: number;
}

export interface TaskSnapshot {
  readonly name: string;
  readonly kind: TaskKind;
  /** What sets it apart from a plain task of its kind, such as "for each". */
  readonly traits: string;
  /** A module's inner flow. */
  readonly flow: FlowSnapshot | undefined;
  readonly capture: CaptureSnapshot | undefined;
}

export interface CaptureSnapshot {
  readonly queue: QueueSnapshot;
  readonly outline: WorkOutline;
}

export interface QueueSnapshot {
  readonly name: string;
}

/** Each flow, capture and queue has one snapshot, so snapshots can be compared as they would be. */
export class Snapshots {
  readonly #flows = new WeakMap<AnyFlow, FlowSnapshot>();
  readonly #captures = new WeakMap<QueuedWork, CaptureSnapshot>();
  readonly #queues = new WeakMap<Queue, QueueSnapshot>();

  /** `where` names the caller, in case `flow` is no flow. */
  of(flow: AnyFlow, where: string): FlowSnapshot {
    const graph = graphOf(flow, where);
    const pending: AnyFlow[] = [];
    const snapshotOf = (each: AnyFlow): FlowSnapshot => {
      if (!this.#flows.has(each)) {
        this.#flows.set(each, { name: each.name, tasks: [], edges: [], givenEdges: 0 });
        pending.push(each);
      }
      return this.#flows.get(each)!;
    };
    const snapshot = snapshotOf(flow);
    const hasGrown =
      snapshot.tasks.length < graph.tasks.length || snapshot.givenEdges < graph.edgeFrom.length;
    if (hasGrown) pending[0] = flow;
    // Modules may nest too deep for recursion.
    for (const each of pending) {
      const { tasks, edges } = inspect(each);
      const own = snapshotOf(each);
      own.edges = edges;
      own.givenEdges = graphOf(each, where).edgeFrom.length;
      own.tasks = tasks.map((task) => ({
        name: task.name,
        kind: task.kind,
        traits: traitsOf(task),
        flow: task.flow && snapshotOf(task.flow),
        capture: task.work && this.#captureOf(task.work),
      }));
    }
    return snapshot;
  }

  #captureOf(work: QueuedWork): CaptureSnapshot {
    if (!this.#captures.has(work)) {
      const queue = this.#queues.get(work.queue) ?? { name: work.queue.name };
      this.#queues.set(work.queue, queue);
      this.#captures.set(work, { queue, outline: work.outline() });
    }
    return this.#captures.get(work)!;
  }
}

function traitsOf({ itemsAtOnce, retry, timeoutMs, work }: TaskDescription): string {
  const traits = [
    work?.prepare && "per run",
    itemsAtOnce && "for each",
    itemsAtOnce && itemsAtOnce !== Infinity && `${itemsAtOnce} at once`,
    retry?.times && (retry.times === Infinity ? "retry without end" : `retry ${retry.times}`),
    timeoutMs && `timeout ${timeoutMs} ms`,
  ];
  return traits.filter(Boolean).join(", ");
}
