// The graphs of the scheduler's benchmarks, each built for Flow and for p-graph from one description.

import { Flow, type Task } from "@flow/core";
import { type DependencyList, PGraph, type PGraphNodeMap } from "p-graph";

export interface Shape {
  readonly name: string;
  readonly size: number;
  /** The earlier tasks that task `index` comes after. */
  after(index: number): number[];
}

export function chain(size: number): Shape {
  return { name: `chain of ${size}`, size, after: (i) => (i === 0 ? [] : [i - 1]) };
}

export function wavefront(side: number): Shape {
  const after = (i: number): number[] => {
    if (i < side) return i === 0 ? [] : [i - 1];
    return i % side === 0 ? [i - side] : [i - side, i - 1];
  };
  return { name: `${side} × ${side} wavefront`, size: side * side, after };
}

export function tree(levels: number): Shape {
  const size = 2 ** levels - 1;
  return { name: `binary tree of ${size}`, size, after: (i) => (i === 0 ? [] : [(i - 1) >> 1]) };
}

/** Made before any timing, and for both libraries alike. */
export function namesFor({ size }: Shape): string[] {
  return Array.from({ length: size }, (_, i) => `task ${i}`);
}

export function buildFlow(shape: Shape, names: readonly string[], work: () => void): Flow {
  const flow = new Flow(shape.name);
  const tasks = new Array<Task>(shape.size);
  for (let i = 0; i < shape.size; i++) {
    tasks[i] = flow.task(names[i], work);
    for (const before of shape.after(i)) tasks[before].precede(tasks[i]);
  }
  flow.validate();
  return flow;
}

export function buildPGraph(shape: Shape, names: readonly string[], work: () => void): PGraph {
  const nodes: PGraphNodeMap = new Map();
  const dependencies: DependencyList = [];
  for (let i = 0; i < shape.size; i++) {
    nodes.set(names[i], { run: work });
    for (const before of shape.after(i)) dependencies.push([names[before], names[i]]);
  }
  return new PGraph(nodes, dependencies);
}

/** A body and a condition, which make `passes` passes in each run. */
export function buildLoop(passes: number, work: () => void): Flow {
  const flow = new Flow("loop");
  let left = 0;
  const start = flow.task("start", () => void (left = passes));
  const body = flow.task("body", work, { after: [start] });
  flow.condition("again?", () => (--left > 0 ? 0 : 1), { after: [body] }).precede(body);
  return flow;
}
