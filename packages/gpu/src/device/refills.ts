// Brings derived data up to date between runs, when its source has changed since it was made.
import type { Backend, Program } from "../backends/backend.js";
import { Derived, endsUpToDate } from "../compiler/derived.js";
import { Lowering } from "../compiler/lowering.js";
import { type Plan, planOf } from "../compiler/plan.js";
import { damageOf } from "../tensor/storage.js";

/** Work that goes before a job which needs `derived`. It lives as long as `derived` does. */
export class Refill {
  readonly plan: Plan;
  readonly program: Program;
  /** `derived`, and each job that has not ended. */
  #holders = 1;

  constructor(
    readonly derived: Derived,
    readonly backend: Backend,
  ) {
    const lowering = new Lowering(backend.limits, backend.takeOver);
    lowering.operation(derived.label, () => derived.fill(lowering, derived));
    this.plan = planOf(lowering, true);
    this.program = backend.compile(this.plan);
    // The job that waits for it reports a failure to compile.
    this.program.ready.catch(() => {});
    derived.refills.push(new WeakRef(this));
  }

  /** Making it again costs less than fetching it from another device. */
  get isDue(): boolean {
    const { derived } = this;
    return (
      derived.madeFrom !== derived.source.storage.version ||
      !!damageOf(derived, derived.outcome) ||
      !this.backend.reaches(derived)
    );
  }

  retain(): void {
    this.#holders++;
  }

  release(): void {
    if (--this.#holders === 0) this.program.dispose();
  }
}

/** Call it once a run of `plan` has recorded its writes. */
export function noteRefills(plan: Plan, hasFinished: boolean): void {
  for (const { storage, writes } of plan.uses) {
    if (!writes || !(storage instanceof Derived)) continue;
    const isUpToDate = hasFinished && endsUpToDate(plan.statements, storage);
    storage.madeFrom = isUpToDate ? storage.source.storage.version : undefined;
  }
}
