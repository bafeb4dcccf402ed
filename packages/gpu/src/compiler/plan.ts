// Runs the passes: statements → steps, and what the whole does to each storage.
import type { OutlineScope } from "@flow/core/internal";
import { sizeOf } from "../tensor/layout.js";
import type { Slot } from "../tensor/slot.js";
import type { Storage } from "../tensor/storage.js";
import { withRefills } from "./derived.js";
import { groupStatements } from "./group-statements.js";
import type { Lowering } from "./lowering.js";
import type { Origin } from "./program-builder.js";
import { sinkScalars } from "./sink-scalars.js";
import { type Block, isLoop, itemsOf, mapStretches, Scratch, type Statement } from "./statement.js";
import { statementsOf, type Step, stepOf } from "./step.js";
import { type Verdict, VerdictWord } from "./verdict.js";

export interface Use {
  readonly storage: Storage;
  readonly writes: boolean;
  /** False when all of it is certainly overwritten before anything is read. */
  readonly needsOldValue: boolean;
  /** What the statements name in its place, if the plan runs on other storages each time. */
  readonly slot?: Slot;
}

export interface Plan {
  readonly statements: Block<Statement>;
  readonly steps: Block<Step>;
  readonly uses: readonly Use[];
  /** The storages whose old values it needs. */
  readonly inputs: readonly Storage[];
  readonly origins: readonly Origin[];
  readonly scopes: readonly OutlineScope[];
  /** Only if it can fail on its data. */
  readonly verdict: Verdict | undefined;
}

function usesOf(statements: readonly Statement[]): Use[] {
  const uses = new Map<Storage, Use>();
  for (const { touches, guard } of statements) {
    for (const { view, writes } of touches) {
      const { storage, shape, strides } = view;
      if (storage instanceof Scratch || storage instanceof VerdictWord) continue;
      const use = uses.get(storage);
      if (!use) {
        const distinct = sizeOf(shape.filter((_, axis) => strides[axis] !== 0));
        const overwrites = writes && !guard && distinct === storage.length;
        uses.set(storage, { storage, writes, needsOldValue: !overwrites });
      } else if (writes && !use.writes) {
        uses.set(storage, { ...use, writes });
      }
    }
  }
  return [...uses.values()];
}

export function planOf(lowering: Lowering, fuse: boolean): Plan {
  const { origins, scopes, limits } = lowering;
  const statements = withRefills(lowering);
  const { verdict } = lowering.failures;
  const steps = mapStretches(statements, (stretch: Statement[]) =>
    fuse ? sinkScalars(groupStatements(stretch, limits), limits) : stretch.map(stepOf),
  );
  const uses = usesOf(itemsOf(statements));
  const inputs = uses.filter((use) => use.needsOldValue).map(({ storage }) => storage);
  // These need a place on the device, but hold nothing for other work.
  for (const storage of verdict?.words ?? [])
    uses.push({ storage, writes: false, needsOldValue: false });
  return { statements, steps, uses, inputs, origins, scopes, verdict };
}

/** The names of a step's operations, for errors and profiles. */
export function nameOf(step: Step, { origins }: Plan): string {
  const names = statementsOf(step).flatMap((s) =>
    s.origin === undefined ? [] : origins[s.origin].name,
  );
  return [...new Set(names)].join(" + ") || "flag";
}

/**
 * Where an abort stopped a plan: after the step with this index, or between its passes if it is a
 * loop, or else in the midst of it.
 */
export type Stop = number | { readonly within: number };

/** What is left half-written there. */
export function unfinishedAt(plan: Plan, stop: Stop): Set<Storage> {
  const index = typeof stop === "number" ? stop : stop.within;
  const stopped = plan.steps[index];
  const isMidway = stop !== index || (isLoop(stopped) && stopped.body.some(isLoop));
  const rest = itemsOf(plan.steps.slice(isMidway ? index : index + 1));
  const touches = rest.flatMap(statementsOf).flatMap((statement) => statement.touches);
  return new Set(touches.filter(({ writes }) => writes).map(({ view }) => view.storage.actual));
}
