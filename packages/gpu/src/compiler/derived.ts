// Data that is made from a tensor once for each change of it, and shared by all the work that reads it.
// Changes inside a capture are followed here, and those between runs by the device's queue.
import type { DType } from "../tensor/dtype.js";
import { Storage, type View } from "../tensor/storage.js";
import { mayOverlap } from "./dependencies.js";
import type { Lowering } from "./lowering.js";
import { type Block, isLoop, itemsOf, type Loop, type Statement } from "./statement.js";

/** Whoever reads it must list `source` among its reads too, for the race check and for its turn. */
export class Derived extends Storage {
  /** The version of the source's storage that it holds, if any. */
  madeFrom: number | undefined;
  /** Each device's work that fills it. Weakly held, so that no closed device is kept alive. */
  readonly refills: WeakRef<{ release(): void }>[] = [];

  /** @param fill overwrites all of it, from `source` and from data that never changes */
  constructor(
    dtype: DType,
    length: number,
    name: string,
    readonly source: View,
    readonly fill: (into: Lowering, target: Derived) => void,
  ) {
    super(dtype, length, name);
  }

  override dispose(): void {
    super.dispose();
    for (const refill of this.refills.splice(0)) refill.deref()?.release();
  }
}

function uses({ touches }: Statement, storage: Storage): boolean {
  return touches.some(({ view }) => view.storage === storage);
}

function writes({ touches }: Statement, target: View): boolean {
  return touches.some((touch) => touch.writes && mayOverlap(touch.view, target));
}

/** Puts a refill between each change of the source and the next use. Neighbouring changes share one. */
function followChanges(
  block: Block<Statement>,
  derived: Derived,
  into: Lowering,
): Block<Statement> {
  /** The guards of the changes since the last refill. Undefined stands for a change that is certain. */
  const changes = new Set<View | undefined>();
  let origin: number | undefined;

  function note(statement: Statement, guard: View | undefined): void {
    // A guard that has been set anew no longer tells whether its change took place.
    if ([...changes].some((each) => each && writes(statement, each))) changes.add(undefined);
    if (!writes(statement, derived.source)) return;
    changes.add(guard);
    origin = statement.origin;
  }
  function refills(): Block<Statement> {
    const guards = changes.has(undefined) ? [undefined] : [...changes];
    changes.clear();
    return guards.flatMap((guard) =>
      into.aside({ guard, origin }, () => derived.fill(into, derived)),
    );
  }
  function follow(item: Statement | Loop<Statement>): Block<Statement> {
    if (!isLoop(item)) {
      const before = uses(item, derived) ? refills() : [];
      note(item, item.guard);
      return [...before, item];
    }
    const inside = itemsOf(item.body);
    if (inside.some((statement) => uses(statement, derived))) {
      return [...refills(), { ...item, body: [...item.body.flatMap(follow), ...refills()] }];
    }
    for (const statement of inside) note(statement, undefined);
    return [item];
  }
  return block.flatMap(follow);
}

/** The statements of `lowering`, with those that keep derived data up to date. */
export function withRefills(lowering: Lowering): Block<Statement> {
  let { block } = lowering;
  const storages = itemsOf(block).flatMap(({ touches }) => touches.map(({ view }) => view.storage));
  for (const storage of new Set(storages)) {
    if (storage instanceof Derived) block = followChanges(block, storage, lowering);
  }
  return block;
}

/** For statements that refill `derived`: whether its source stays as it is after the last refill. */
export function endsUpToDate(block: Block<Statement>, derived: Derived): boolean {
  const last = itemsOf(block).findLast(
    (statement) => uses(statement, derived) || writes(statement, derived.source),
  )!;
  return !writes(last, derived.source);
}
