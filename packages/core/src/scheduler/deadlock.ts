// Waits that could never end, turned into errors.

import { FlowError } from "../errors.js";
import type { Graph } from "../graph/graph.js";
import { poolOf } from "./pool.js";
import type { Run } from "./run.js";

/**
 * Called when `stalled` can do nothing but wait. It waits for its children and for the holders of
 * the permits it wants, and they for others. If none of them all is at work, one must fail.
 */
export function breakDeadlock(stalled: Run): void {
  const stuck = findStuckRuns(stalled);
  if (stuck === undefined) return;
  const names = [...new Set([...stuck].map((run) => `"${run.plan.graph.name}"`))].join(", ");
  for (const run of stuck) {
    const tasks = run.permits.waitingTasks();
    if (tasks.length === 0) continue;
    const holder =
      stuck.size === 1
        ? "only its own run holds, and no task that could still run releases it"
        : `will never be released, because runs of ${names} all wait for each other`;
    const message =
      `It waits for a permit that ${holder}. Release each permit before it is needed again, ` +
      `and let one task acquire all the semaphores that are needed together.`;
    return run.fail(tasks, new FlowError("DEADLOCK", message));
  }
  // No semaphore is involved, so the circle is closed by a module that waits for its flow.
  const module = [...stuck].find(
    (run) => run.parent !== undefined && run.permits.awaited.size > 0,
  )!;
  const message =
    `It waits for its turn at flow "${module.plan.graph.name}", but runs of ${names} all wait ` +
    `for each other. Raise that flow's concurrency, or do not nest these flows both ways.`;
  module.parent!.fail([module.parentTask], new FlowError("DEADLOCK", message));
}

/** Depth first, which soon meets a run at work even where thousands wait side by side. */
function findStuckRuns(stalled: Run): Set<Run> | undefined {
  const stuck = new Set([stalled]);
  const path = [awaitedBy(stalled)];
  while (path.length > 0) {
    const { done, value: run } = path[path.length - 1].next();
    if (done) path.pop();
    else if (run.atWork) return undefined;
    else if (!stuck.has(run)) {
      stuck.add(run);
      path.push(awaitedBy(run));
    }
  }
  return stuck;
}

function* awaitedBy(run: Run): Generator<Run, void> {
  yield* run.children;
  for (const demand of run.permits.awaited.keys()) yield* demand.waitsAt.holders;
}

/** A module that leads back to a flow above it would wait for itself, or recurse for ever. */
export function refuseReentry(innermost: Run, graph: Graph): void {
  if (poolOf(graph).holders.size === 0) return;
  for (let run: Run | undefined = innermost; run !== undefined; run = run.parent) {
    if (run.plan.graph !== graph) continue;
    throw new FlowError(
      "REENTERED",
      `It would run flow "${graph.name}" inside a run of that same flow. ` +
        `For recursion use flow.subflow, which builds a new flow each time.`,
    );
  }
}
