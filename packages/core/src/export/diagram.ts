// What every picture of a flow shows: boxes within boxes, and edges between them.

import type { AnyFlow } from "../graph/flow.js";
import type { TaskKind } from "../graph/inspect.js";
import type { WorkOutline } from "../queue.js";
import {
  type CaptureSnapshot,
  type FlowSnapshot,
  Snapshots,
  type TaskSnapshot,
} from "./snapshot.js";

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
  readonly kind: "strong" | "inferred" | "weak" | "data";
  readonly label: string;
}

export const ROOT = 0;

/** A flow in one place. A recording makes one of each run. */
export interface Instance {
  readonly flow: FlowSnapshot;
  /** The runs of its subflows and modules, each with the index of its task. */
  readonly nested: readonly { readonly task: number; readonly instance: Instance }[];
}

/** `where` names the caller, in case `flow` is something else. */
export function diagramOf(flow: AnyFlow, where: string): Diagram {
  return new Diagram([{ flow: new Snapshots().of(flow, where), nested: [] }]);
}

/**
 * A flow's inside is drawn wherever it ran. Otherwise it is drawn once, at its first use, as a
 * capture's is, so a diagram is never larger than the program and its runs. Instances that look the
 * same and stand in the same place share their boxes.
 */
export class Diagram {
  readonly boxes: Box[] = [];
  readonly edges: Edge[] = [];
  /** The box of each of an instance's tasks. */
  readonly boxesOf = new Map<Instance, readonly number[]>();
  readonly #drawn = new Set<FlowSnapshot>();
  readonly #homes = new Map<CaptureSnapshot, number>();
  readonly #unfilled: { box: number; twins: Instance[] }[] = [];

  constructor(outermost: readonly Instance[]) {
    const names = new Set(outermost.map(({ flow }) => flow.name));
    this.#add("flow", names.size === 1 ? outermost[0].flow.name : "", ROOT);
    this.#place(outermost, ROOT);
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

  #place(instances: readonly Instance[], parent: number): void {
    const flows = new Set(instances.map(({ flow }) => flow));
    const looks = new Map<string, Instance[]>();
    const twinsOf = new Map<FlowSnapshot, Instance[]>();
    for (const flow of flows) {
      const look = flows.size > 1 ? lookOf(flow) : "";
      if (!looks.has(look)) looks.set(look, []);
      twinsOf.set(flow, looks.get(look)!);
      this.#drawn.add(flow);
    }
    for (const instance of instances) twinsOf.get(instance.flow)!.push(instance);
    for (const twins of looks.values()) {
      const box = looks.size > 1 ? this.#add("flow", twins[0].flow.name, parent) : parent;
      this.#unfilled.push({ box, twins });
    }
  }

  #fill(parent: number, twins: readonly Instance[]): void {
    const ran: Instance[][] = [];
    for (const { task, instance } of twins.flatMap(({ nested }) => nested)) {
      (ran[task] ??= []).push(instance);
    }
    const { tasks, edges } = twins[0].flow;
    const boxes = tasks.map((task, index) => {
      const { kind, name, flow, capture } = task;
      const box = this.#add(kind, name, parent);
      this.boxes[box].note = this.#noteOn(task);
      if (capture !== undefined) this.#fillCapture(box, capture);
      else if (index in ran) this.#place(ran[index], box);
      else if (flow !== undefined && !this.#drawn.has(flow))
        this.#place([{ flow, nested: [] }], box);
      return box;
    });
    for (const twin of twins) this.boxesOf.set(twin, boxes);
    for (const { from, to, choice, inferred } of edges) {
      const kind = inferred ? "inferred" : choice === undefined ? "strong" : "weak";
      this.edges.push({ from: boxes[from], to: boxes[to], kind, label: `${choice ?? ""}` });
    }
  }

  #noteOn({ kind, traits, flow, capture }: TaskSnapshot): string {
    if (traits !== "") return traits;
    if (flow !== undefined) return `module ${flow.name}`;
    if (capture === undefined) return kind === "subflow" ? kind : "";
    const home = this.#homes.get(capture);
    return home === undefined ? "" : `same capture as ${this.boxes[home].name}`;
  }

  #fillCapture(home: number, capture: CaptureSnapshot): void {
    if (this.#homes.has(capture)) return;
    this.#homes.set(capture, home);
    const { operations, edges, scopes } = capture.outline;
    const fusions = fusionsOf(operations);
    const scopeBoxes = new Map<number | undefined, number>([[undefined, home]]);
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

function lookOf({ name, tasks, edges }: FlowSnapshot): string {
  const looks = tasks.map((task) => [
    task.name,
    task.kind,
    task.traits,
    task.flow?.name,
    task.capture?.outline,
  ]);
  return JSON.stringify([name, looks, edges]);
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
