// All that a task may touch, whatever conditions pick.

import type { Access, QueuedWork } from "../queue.js";
import { CAPTURE, type Graph, MODULE, type ModuleWork, SUBFLOW } from "./graph.js";

export interface Footprint {
  readonly accesses: readonly Access[];
  /** It holds work that is made only as it runs, and that may touch anything. */
  readonly isOpen: boolean;
}

const NOTHING: Footprint = { accesses: [], isOpen: false };

export class Footprints {
  readonly #modules = new Map<Graph, Footprint>();

  of(graph: Graph, task: number): Footprint {
    const own = ownFootprint(graph, task);
    if (graph.kinds.items[task] !== MODULE) return own;
    const inner = (graph.works[task] as ModuleWork).graph;
    const inside = this.#modules.get(inner) ?? footprintInside(inner);
    this.#modules.set(inner, inside);
    if (own === NOTHING) return inside;
    return { accesses: [...own.accesses, ...inside.accesses], isOpen: false };
  }
}

/** A task's lists of reads and writes stand for whatever cannot be seen in it. */
function ownFootprint(graph: Graph, task: number): Footprint {
  const listed = graph.rulesOf(task).accesses;
  const kind = graph.kinds.items[task];
  const work = kind === CAPTURE ? (graph.works[task] as QueuedWork) : undefined;
  const known = work?.possibleAccesses ?? NOTHING.accesses;
  if (listed !== undefined) return { accesses: [...listed, ...known], isOpen: false };
  const isOpen = kind === SUBFLOW || work?.prepare !== undefined;
  return isOpen || known.length > 0 ? { accesses: known, isOpen } : NOTHING;
}

function footprintInside(outermost: Graph): Footprint {
  const accesses = new Set<Access>();
  let isOpen = false;
  // Those reached only through a module with lists come last, and open nothing.
  const [unlisted, listed] = [new Set([outermost]), new Set<Graph>()];
  for (const graphs of [unlisted, listed]) {
    for (const graph of graphs) {
      for (let task = 0; task < graph.tasks.length; task++) {
        const own = ownFootprint(graph, task);
        for (const access of own.accesses) accesses.add(access);
        isOpen ||= own.isOpen && graphs === unlisted;
        if (graph.kinds.items[task] !== MODULE) continue;
        (own === NOTHING ? graphs : listed).add((graph.works[task] as ModuleWork).graph);
      }
    }
  }
  return { accesses: [...accesses], isOpen };
}
