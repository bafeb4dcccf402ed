// Waits that could never end, turned into errors.

import { FlowError } from "../errors.js";
import type { Graph } from "../graph/graph.js";
import { poolOf } from "./pool.js";
import type { RunState } from "./run-state.js";
import { releaseStranded } from "./stranded.js";

/**
 * Called when `stalled` can do nothing but wait. It waits for the runs that its tasks wait for, and
 * for the holders of the permits it wants, and they for others. If none is at work, one must fail.
 */
export function breakDeadlock(stalled: RunState): void {
  const stuck = findStuckRuns(stalled);
  if (stuck === undefined) return;
  const hasFailedTasks = (run: RunState): boolean => !run.stopped && run.firstFailure !== undefined;
  if ([...stuck].filter(hasFailedTasks).some(releaseStranded)) return stalled.wake();
  const names = [...new Set([...stuck].map((run) => `"${run.topology.graph.name}"`))].join(", ");
  const waiting = [...stuck].filter((run) => !run.stopped && run.permits.awaited.size > 0);
  for (const run of waiting) {
    const tasks = run.permits.waitingTasks();
    if (tasks.length === 0) continue;
    const holder =
      stuck.size === 1
        ? "only its own run holds, and no task that could still run releases it"
        : `will never be released, because runs of ${names} all wait for each other`;
    const message =
      `It waits for a permit that ${holder}. Release each permit before it is needed again, ` +
      `and let one task acquire all the semaphores that are needed together.`;
    return run.halt(tasks, new FlowError("DEADLOCK", message));
  }
  // No semaphore is involved, so a run that waits for its turn at its flow closes the circle.
  const queued = waiting.at(0);
  // Tasks that return their own runs' promises wait on those alone, which nothing here can settle.
  if (queued === undefined) return;
  const error = new FlowError(
    "DEADLOCK",
    `It waits for a run of flow "${queued.topology.graph.name}" that can never start, ` +
      `because runs of ${names} all wait for each other. Raise that flow's concurrency, or do ` +
      `not run it from within itself.`,
  );
  if (queued.parent !== undefined) queued.parent.halt([queued.parentTask], error);
  else queued.stop(error);
}

/** Depth first, which soon meets a run at work even where thousands wait side by side. */
function findStuckRuns(stalled: RunState): Set<RunState> | undefined {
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

function* awaitedBy(run: RunState): Generator<RunState, void> {
  yield* run.children;
  for (const wait of run.returnedRuns) yield wait.run;
  if (run.stopped) return;
  for (const demand of run.permits.awaited.keys()) yield* demand.waitsAt.holders as Set<RunState>;
}

/** A module that leads back to a flow above it would wait for itself, or recurse for ever. */
export function refuseReentry(innermost: RunState, graph: Graph): void {
  if (poolOf(graph).holders.size === 0) return;
  for (let run: RunState | undefined = innermost; run !== undefined; run = run.parent) {
    if (run.topology.graph !== graph) continue;
    throw new FlowError(
      "REENTERED",
      `It would run flow "${graph.name}" inside a run of that same flow. ` +
        `For recursion use flow.subflow, which builds a new flow each time.`,
    );
  }
}
