// The second fusion pass. A step of scalars, such as a reduction's last stage and the arithmetic on
// its result, moves into the step after it, where every workgroup computes what it needs again.
//
// Workgroups cannot wait for each other, so none may load a scalar that the step also stores. For
// those, the step before saves the old value in a word of its own.
import { packed } from "../tensor/layout.js";
import type { View } from "../tensor/storage.js";
import { Footprint, mayOverlap } from "./dependencies.js";
import { bodyRootsOf, forward } from "./forward.js";
import { isWord, Scratch, type Statement, type Touch } from "./statement.js";
import { Budget, type Limits, type Step } from "./step.js";
import { analyse, rootsOf } from "./touches.js";
import { load, loadsOf } from "./value.js";
import { partsOf } from "../tensor/dtype.js";

function footprintOf(statements: readonly Statement[]): Footprint {
  const footprint = new Footprint();
  for (const { touches } of statements) footprint.add(touches);
  return footprint;
}

function canLead(scalars: readonly Statement[], step: Step, limits: Limits): boolean {
  const [first] = step.statements;
  if (!first || first.kind === "routine") return false;
  // Only a sweep has few enough workgroups for each to finish a reduction.
  const isSweep = step.statements.every(({ kind }) => kind === "assign" || kind === "tally");
  if (!isSweep && scalars.flatMap(rootsOf).some(({ kind }) => kind === "total")) return false;

  const budget = new Budget(limits);
  for (const statement of step.statements) budget.add(statement);
  if (!budget.allows(scalars)) return false;
  const touches = step.statements.flatMap((statement) => statement.touches);
  if (first.kind === "product") {
    const inputs = first.product.inputs.map(({ storage }) => storage);
    const isInput = ({ view, writes }: Touch): boolean => writes && inputs.includes(view.storage);
    if (scalars.some((scalar) => scalar.touches.some(isInput))) return false;
  }
  return footprintOf(scalars).dependenceOf(touches) !== "ordered";
}

/** The scalars that workgroups would load while one of them stores there. */
function contestedScalars(step: Step): View[] {
  const kernel = forward(step);
  const loaded = new Set(loadsOf(bodyRootsOf(kernel)).map(({ view }) => view));
  return [...loaded].filter((view) => kernel.scalarStores.some(({ target }) => target === view));
}

function canSave(view: View, step: Step | undefined): boolean {
  if (!step || !isWord(view.storage) || step.statements[0]?.kind === "routine") return false;
  const writes = step.statements.flatMap(({ touches }) => touches.filter((t) => t.writes));
  return !writes.some((touch) => mayOverlap(touch.view, view));
}

function saving(from: View, target: View): Statement {
  const parts = Array.from({ length: partsOf(from.storage.dtype) }, (_, part) => load(from, part));
  const work = { kind: "assign", stores: [{ target, parts }] } as const;
  return { ...work, ...analyse(work, undefined), shape: [], guard: undefined, origin: undefined };
}

export function sinkScalars(steps: readonly Step[], limits: Limits): Step[] {
  const result: Step[] = [];
  for (const step of steps) {
    const leader = result.at(-1);
    if (!leader || leader.statements.length > 0 || !canLead(leader.scalars, step, limits)) {
      result.push(step);
      continue;
    }
    const merged = { scalars: leader.scalars, statements: step.statements };
    const contested = contestedScalars(merged);
    const before = result.at(-2);
    if (!contested.every((view) => canSave(view, before))) {
      result.push(step);
      continue;
    }
    const snapshots = new Map<View, View>();
    for (const view of contested) {
      snapshots.set(view, { storage: new Scratch(view.storage.dtype, 1, "word"), ...packed([]) });
    }
    if (before && snapshots.size > 0) {
      const saves = Array.from(snapshots, ([view, word]) => saving(view, word));
      result[result.length - 2] = { ...before, scalars: [...before.scalars, ...saves] };
    }
    result[result.length - 1] = { ...merged, snapshots };
  }
  return result;
}
