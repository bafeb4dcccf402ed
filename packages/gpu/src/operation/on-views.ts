// Routines that reach their operands where they lie, whatever their strides.
import { mayOverlap } from "../compiler/dependencies.js";
import type { RoutineDefinition } from "../kernels/definitions.js";
import { type Operation, operation } from "./operation.js";

/**
 * An operand that it only reads is copied first if it overlaps one that it writes. The two may still
 * share a storage, and then a kernel must ask for both as writable.
 */
export function routineOnViews(name: string, definition: RoutineDefinition): Operation {
  const written = definition.operands.filter(({ access }) => access !== "read");
  return operation(name, (into) => {
    const operands = definition.operands.map(({ view, access }) => {
      const clashes = access === "read" && written.some((other) => mayOverlap(view, other.view));
      return { view: clashes ? into.snapshot(view) : view, access };
    });
    into.add([], { kind: "routine", routine: { ...definition, operands } });
  });
}
