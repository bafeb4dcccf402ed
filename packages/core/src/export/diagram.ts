// What every picture of a flow shows: boxes within boxes, and edges between them.

import type { AnyFlow } from "../graph/graph.js";
import { type FlowDescription, inspect, type TaskKind } from "../graph/inspect.js";
import type { Task } from "../graph/task.js";
import type { QueuedWork, WorkOutline } from "../queue.js";

export type BoxKind = TaskKind | "flow" | "operation" | "fused" | "repeat" | "when";

export interface Box {
  readonly kind: BoxKind;
  readonly name: string;
  /** A second line, in our words. */
  note: string;
  /** Always an earlier box, but for the root, which is its own parent. */
  readonly parent: number;
  readonly children: number[];
}

/** An edge between tasks joins siblings. One between operations may cross their boxes. */
export interface Edge {
  readonly from: number;
  readonly to: number;
  readonly kind: "strong" | "weak" | "data";
  readonly label: string;
}

export const ROOT = 0;

/** The flows that a subflow task has built. Only a recording knows any. */
type BuiltBy = (task: Task) => readonly AnyFlow[];

/**
 * The inside of a flow or a capture is drawn once, at its first use, so a diagram is never larger
 * than the program. Flows that look the same and stand in the same place share their boxes.
 */
export class Diagram {
  readonly boxes: Box[] = [];
  readonly edges: Edge[] = [];
  readonly boxOf = new Map<Task, number>();
  readonly #builtBy: BuiltBy;
  readonly #homes = new Map<AnyFlow | QueuedWork, number>();
  readonly #outlines = new Map<QueuedWork, WorkOutline>();
  readonly #unfilled: { box: number; twins: FlowDescription[] }[] = [];

  /** `where` names the caller, in case a flow is something else. */
  constructor(where: string, flows: readonly AnyFlow[], builtBy: BuiltBy = () => []) {
    this.#builtBy = builtBy;
    const names = new Set(flows.map((flow) => flow?.name));
    this.#add("flow", names.size === 1 ? flows[0]?.name : "", ROOT);
    this.#place(flows, ROOT, where);
    for (const { box, twins } of this.#unfilled) this.#fill(box, twins);
  }

  /** Visits each box below the root before and after its children, without recursion. */
  walk(enter: (box: number, depth: number) => void, leave: typeof enter): void {
    const path = [{ box: ROOT, next: 0 }];
    while (path.length > 0) {
      const top = path[path.length - 1];
      const child = this.boxes[top.box].children.at(top.next++);
      if (child !== undefined) {
        enter(child, path.length);
        path.push({ box: child, next: 0 });
      } else {
        path.pop();
        if (top.box !== ROOT) leave(top.box, path.length);
      }
    }
  }

  #add(kind: BoxKind, name: string, parent: number): number {
    const box = this.boxes.push({ kind, name, note: "", parent, children: [] }) - 1;
    if (box !== ROOT) this.boxes[parent].children.push(box);
    return box;
  }

  #place(flows: readonly AnyFlow[], parent: number, where?: string): void {
    const looks = new Map<string, FlowDescription[]>();
    for (const flow of flows) {
      if (this.#homes.has(flow)) continue;
      const description = inspect(flow, where);
      const look = flows.length > 1 ? this.#lookOf(description) : "";
      if (looks.has(look)) looks.get(look)!.push(description);
      else looks.set(look, [description]);
      this.#homes.set(flow, parent);
    }
    for (const twins of looks.values()) {
      const box = looks.size > 1 ? this.#add("flow", twins[0].name, parent) : parent;
      this.#unfilled.push({ box, twins });
    }
  }

  #lookOf({ name, tasks, edges }: FlowDescription): string {
    const looks = tasks.map(({ name, kind, work }) => [name, kind, work && this.#outlineOf(work)]);
    return JSON.stringify([name, looks, edges]);
  }

  #outlineOf(work: QueuedWork): WorkOutline {
    if (!this.#outlines.has(work)) this.#outlines.set(work, work.outline());
    return this.#outlines.get(work)!;
  }

  #fill(parent: number, twins: readonly FlowDescription[]): void {
    const boxes = twins[0].tasks.map(({ kind, name, flow, work }, index) => {
      const box = this.#add(kind, name, parent);
      const tasks = twins.map((twin) => twin.tasks[index]);
      for (const { task } of tasks) this.boxOf.set(task, box);
      this.boxes[box].note = this.#noteOn(kind, flow, work);
      if (work !== undefined) this.#fillCapture(box, work);
      else if (kind === "module" || kind === "subflow") {
        const inner = tasks.flatMap((twin) => twin.flow ?? this.#builtBy(twin.task));
        this.#place(inner, box);
      }
      return box;
    });
    for (const { from, to, choice } of twins[0].edges) {
      const kind = choice === undefined ? "strong" : "weak";
      this.edges.push({ from: boxes[from], to: boxes[to], kind, label: `${choice ?? ""}` });
    }
  }

  #noteOn(kind: TaskKind, flow: AnyFlow | undefined, work: QueuedWork | undefined): string {
    if (flow !== undefined) return `module ${flow.name}`;
    if (work === undefined) return kind === "subflow" ? kind : "";
    const home = this.#homes.get(work);
    return home === undefined ? "" : `same capture as ${this.boxes[home].name}`;
  }

  #fillCapture(capture: number, work: QueuedWork): void {
    if (this.#homes.has(work)) return;
    this.#homes.set(work, capture);
    const { operations, edges, scopes } = this.#outlineOf(work);
    const fusions = fusionsOf(operations);
    const scopeBoxes = new Map<number | undefined, number>([[undefined, capture]]);
    const fusedBoxes = new Map<string, number>();

    const boxes = operations.map(({ name: routine, writes, scope, step }) => {
      const name = writes.length > 0 ? `${routine} → ${writes.join(", ")}` : routine;
      // A scope's box is made with its first operation, which keeps children in list order.
      const missing: number[] = [];
      for (let at = scope; !scopeBoxes.has(at); at = scopes[at!].parent) missing.push(at!);
      for (const at of missing.reverse()) {
        const { kind, label, parent } = scopes[at];
        scopeBoxes.set(at, this.#add(kind, label, scopeBoxes.get(parent)!));
      }
      const around = scopeBoxes.get(scope)!;
      const fusion = fusions.get(step);
      if (fusion === undefined) return this.#add("operation", name, around);
      const key = `${scope} ${step}`;
      if (!fusedBoxes.has(key)) fusedBoxes.set(key, this.#add("fused", fusion, around));
      return this.#add("operation", name, fusedBoxes.get(key)!);
    });
    for (const { from, to, label } of edges) {
      this.edges.push({ from: boxes[from], to: boxes[to], kind: "data", label });
    }
  }
}

/** Names each step of several operations. One that spans scopes has a box in each, so a number. */
function fusionsOf(operations: WorkOutline["operations"]): Map<number, string> {
  const firstScopes = new Map<number, number | undefined>();
  const names = new Map<number, string>();
  for (const { scope, step } of operations) {
    if (!firstScopes.has(step)) firstScopes.set(step, scope);
    else if (firstScopes.get(step) !== scope) names.set(step, `fused, kernel ${step + 1}`);
    else if (!names.has(step)) names.set(step, "fused");
  }
  return names;
}

export function captionOf({ name, note }: Box): string {
  return note === "" ? name : `${name}\n${note}`;
}
