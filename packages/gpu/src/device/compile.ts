import type { Backend, Program } from "../backends/backend.js";
import { Lowering } from "../compiler/lowering.js";
import { type Plan, planOf } from "../compiler/plan.js";
import { lowerAll, type Operation } from "../operation/operation.js";

/** A plan, and its program on one device. */
export interface Compiled {
  readonly plan: Plan;
  readonly program: Program;
  /** Call it after the last run has ended. */
  dispose(): void;
}

export function planFor(backend: Backend, operations: readonly Operation[], fuse: boolean): Plan {
  const lowering = new Lowering(backend.limits, backend.takeOver);
  lowerAll(operations, lowering);
  return planOf(lowering, fuse);
}

export function compile(backend: Backend, plan: Plan): Compiled {
  const program = backend.compile(plan);
  // Each run reports a failure to compile, so nobody has to look here.
  program.ready.catch(() => {});
  return {
    plan,
    program,
    dispose() {
      program.dispose();
      for (const word of plan.verdict?.words ?? []) word.dispose();
    },
  };
}
