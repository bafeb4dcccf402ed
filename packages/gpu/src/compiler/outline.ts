// Describes a plan to the scheduler: what it touches, for the race check, and its inner graph.
import type { Access, WorkOutline } from "@flow/core/internal";
import { sizeOf } from "../tensor/layout.js";
import type { Storage, View } from "../tensor/storage.js";
import { ViewAccess } from "../tensor/view-access.js";
import { mayOverlap } from "./dependencies.js";
import { Derived } from "./derived.js";
import type { Plan } from "./plan.js";
import { itemsOf, Scratch, type Touch } from "./statement.js";
import { statementsOf } from "./step.js";
import { VerdictWord } from "./verdict.js";

function isVisible({ view }: Touch): boolean {
  const { storage } = view;
  const isOwn =
    storage instanceof Scratch || storage instanceof VerdictWord || storage instanceof Derived;
  return !isOwn && sizeOf(view.shape) > 0;
}

export function accessesOf(plan: Plan, which: "certain" | "possible"): Access[] {
  const written = new Map<View, boolean>();
  for (const { guard, touches } of itemsOf(plan.statements)) {
    if (guard && which === "certain") continue;
    for (const { view, writes } of touches.filter(isVisible)) {
      written.set(view, writes || (written.get(view) ?? false));
    }
  }
  return Array.from(written, ([view, writes]) => new ViewAccess(view, writes));
}

/** How far back in a storage's history an operation looks for what it waits on. */
const HISTORY = 64;

function edgesOf(plan: Plan): WorkOutline["edges"] {
  const histories = new Map<Storage, (Touch & { origin: number })[]>();
  const edges = new Map<string, { from: number; to: number; labels: Set<string> }>();
  for (const { origin: to, touches } of itemsOf(plan.statements)) {
    if (to === undefined) continue;
    for (const touch of touches.filter(isVisible)) {
      const { storage } = touch.view;
      const history = histories.get(storage) ?? [];
      for (const { origin: from, view, writes } of history.toReversed()) {
        if (from === to || !(writes || touch.writes) || !mayOverlap(view, touch.view)) continue;
        const key = `${from} ${to}`;
        if (!edges.has(key)) edges.set(key, { from, to, labels: new Set() });
        edges.get(key)!.labels.add(storage.label);
        // A write over all that we touch has itself waited for whatever came before.
        if (writes && sizeOf(view.shape) >= Math.min(storage.length, sizeOf(touch.view.shape)))
          break;
      }
      histories.set(storage, [...history.slice(1 - HISTORY), { ...touch, origin: to }]);
    }
  }
  return Array.from(edges.values(), ({ from, to, labels }) => ({
    from,
    to,
    label: [...labels].join(", "),
  }));
}

function namesWritten(plan: Plan): Set<string>[] {
  const names = plan.origins.map(() => new Set<string>());
  for (const { origin, touches } of itemsOf(plan.statements)) {
    if (origin === undefined) continue;
    for (const { view, writes } of touches.filter(isVisible)) {
      if (writes && view.storage.name !== undefined) names[origin].add(view.storage.name);
    }
  }
  return names;
}

export function outlineOf(plan: Plan): WorkOutline {
  const written = namesWritten(plan);
  // An operation may span steps. It is shown in that of its first statement on many elements.
  const steps = itemsOf(plan.steps);
  const homes = new Map<number | undefined, number>();
  for (const pick of [(step: (typeof steps)[number]) => step.statements, statementsOf]) {
    for (const [index, step] of steps.entries()) {
      for (const { origin } of pick(step)) if (!homes.has(origin)) homes.set(origin, index);
    }
  }
  return {
    operations: plan.origins.map(({ name, scope }, origin) => ({
      name,
      scope,
      step: homes.get(origin) ?? steps.length + origin,
      writes: [...written[origin]],
    })),
    edges: edgesOf(plan),
    scopes: plan.scopes,
  };
}
