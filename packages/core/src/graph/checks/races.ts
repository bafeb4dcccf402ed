// Refuses two tasks that certainly both run, in no fixed order, where one writes what the other
// touches. A module counts as one task that does what the certain tasks inside it do.

import { FlowError } from "../../errors.js";
import type { Access, QueuedWork } from "../../queue.js";
import { CAPTURE, type Graph, MODULE, type ModuleWork } from "../graph.js";
import { type Topology, topologyOf } from "../topology.js";
import { isLock } from "../semaphore.js";
import { Budget } from "./budget.js";
import { ConflictSearch, type Race, type Touch } from "./conflicts.js";
import { type Locks, locksHeld, NO_LOCKS, withLocks } from "./locks.js";
import { certainOrder } from "./order.js";
import { Paths } from "./paths.js";

/** A capture, or a task's lists of reads and writes. */
interface Toucher {
  readonly name: string;
  readonly work: { readonly accesses: readonly Access[] };
}

/** What one task certainly touches. */
interface Contents {
  readonly touchers: readonly Toucher[];
  readonly locks: Locks;
}

/** A capture may be in many tasks, whose accesses in all could be far more than were ever made. */
const MOST_REPEATED_ACCESSES = 2_000_000;

/** The graphs of the topology's modules must have their topologies. */
export function refuseRaces(topology: Topology): void {
  if (touchesNothing(topology)) return;
  const { graph, kinds } = topology;
  const order = certainOrder(topology);
  const positions: number[] = [];
  order.forEach((task, position) => {
    const isListed = topology.hasLists && graph.rulesOf(task).accesses !== undefined;
    if (isListed || kinds[task] === CAPTURE || kinds[task] === MODULE) positions.push(position);
  });
  if (positions.length < 2) return;

  const budget = new Budget();
  const paths = new Paths(topology, order, budget);
  // Accesses are costly to list, and tasks in one chain need none.
  if (positions.every((position, i) => i === 0 || paths.lead(positions[i - 1], position))) return;
  const contents = contentsByPosition(topology, order);
  if (contents.size < 2) return;

  const search = new ConflictSearch(paths, budget);
  for (const touches of touchesByResource(topology, order, contents)) {
    const race = search.findRace(touches);
    if (race !== undefined) throw raceError(topology, order, race);
  }
}

function touchesNothing({ hasCaptures, hasLists, modules }: Topology): boolean {
  return !hasCaptures && !hasLists && modules.length === 0;
}

function touchersOf(graph: Graph, task: number): Toucher[] {
  const { name } = graph.tasks[task];
  const { accesses } = graph.rulesOf(task);
  const touchers = accesses === undefined ? [] : [{ name, work: { accesses } }];
  if (graph.kinds.items[task] === CAPTURE) {
    touchers.push({ name, work: graph.works[task] as QueuedWork });
  }
  return touchers;
}

function contentsByPosition({ graph, kinds }: Topology, order: Int32Array): Map<number, Contents> {
  const byPosition = new Map<number, Contents>();
  const byModule = new Map<Graph, Contents>();
  order.forEach((task, position) => {
    const own = touchersOf(graph, task);
    let contents: Contents = { touchers: own, locks: NO_LOCKS };
    if (kinds[task] === MODULE) {
      const inner = (graph.works[task] as ModuleWork).graph;
      contents = byModule.get(inner) ?? moduleContents(inner);
      byModule.set(inner, contents);
      if (own.length > 0) contents = { ...contents, touchers: [...own, ...contents.touchers] };
    }
    if (contents.touchers.length > 0) byPosition.set(position, contents);
  });
  return byPosition;
}

/** Its flows count as locks: two runs of one flow take turns, or else overlap unchecked. */
function moduleContents(outermost: Graph): Contents {
  const graphs = new Set([outermost]);
  const touchers: Toucher[] = [];
  const locks = new Set<object>();
  for (const graph of graphs) {
    const topology = topologyOf(graph);
    if (touchesNothing(topology)) continue;
    locks.add(graph);
    for (const task of certainOrder(topology)) {
      for (const semaphore of graph.rulesOf(task).acquire.filter(isLock)) locks.add(semaphore);
      if (topology.kinds[task] === MODULE) graphs.add((graph.works[task] as ModuleWork).graph);
      touchers.push(...touchersOf(graph, task));
    }
  }
  return { touchers, locks };
}

function touchesByResource(
  topology: Topology,
  order: Int32Array,
  contents: Map<number, Contents>,
): Iterable<Touch[]> {
  const locksOf = locksHeld(topology, order);
  const byResource = new Map<object, Touch[]>();
  const seen = new Set<Toucher["work"]>();
  let repeated = 0;
  for (const [position, { touchers, locks: inside }] of contents) {
    const held = locksOf(order[position]);
    const locks = held === NO_LOCKS ? inside : withLocks(held, inside);
    for (const { name, work } of touchers) {
      if (seen.has(work) && repeated > MOST_REPEATED_ACCESSES) break;
      const { accesses } = work;
      if (seen.has(work)) repeated += 1 + accesses.length;
      seen.add(work);
      for (const access of accesses) {
        const touch = { access, position, locks, name };
        const touches = byResource.get(access.resource);
        if (touches === undefined) byResource.set(access.resource, [touch]);
        else touches.push(touch);
      }
    }
  }
  return byResource.values();
}

function raceError({ graph, kinds }: Topology, order: Int32Array, [a, b]: Race): FlowError {
  const [writer, other] = a.access.writes ? [a, b] : [b, a];
  const taskOf = ({ position }: Touch): string => graph.tasks[order[position]].name;
  const nameOf = (touch: Touch): string =>
    `"${touch.name}"${kinds[order[touch.position]] === MODULE ? ` (in "${taskOf(touch)}")` : ""}`;
  return new FlowError(
    "RACE",
    `In flow "${graph.name}", ${nameOf(writer)} writes elements of ${writer.access.label} that ` +
      `${nameOf(other)} ${other.access.writes ? "also writes" : "reads"}, and nothing orders the ` +
      `two. Add an edge between "${taskOf(writer)}" and "${taskOf(other)}", or let both acquire and ` +
      `release the same Semaphore(1).`,
  );
}
