// A graph frozen into the arrays that checks and runs walk.

import { type Adjacency, groupBy } from "./adjacency.js";
import {
  CAPTURE,
  type Edges,
  FUNCTION,
  type Graph,
  isCondition,
  MODULE,
  type ModuleWork,
} from "./graph.js";
import { inferEdges } from "./infer.js";
import { IntList } from "./int-list.js";

/** The edges into each task. An edge is named by its place in `Topology.successors.items`. */
export interface Incoming {
  readonly strong: Adjacency;
  readonly weak: Adjacency;
  /** The task that each edge comes from. */
  readonly origin: Int32Array;
}

/** A loop is a component here, so loops within loops count as one. */
export interface Loops {
  readonly loopOf: Int32Array;
  /** By loop, how many edges lead into it; infinite if one of them may be taken twice. */
  readonly entries: Float64Array;
  /** The tasks with several strong edges, of which at least one comes from their own loop. */
  readonly joins: readonly number[];
}

/** The first `count` items of each array, which may hold later edges too. */
interface EdgeList {
  readonly from: Int32Array;
  readonly to: Int32Array;
  readonly count: number;
}

type Links = Pick<Topology, "successors" | "strongCount" | "sources">;

const AsyncFunction = (async () => {}).constructor;

export class Topology {
  readonly graph: Graph;
  readonly size: number;
  readonly kinds: Int32Array;
  /** Undefined when all are 0. */
  readonly priorities: Float64Array | undefined;
  /** 1 for each task that acquires or releases; undefined when none does. */
  readonly usesPermits: Uint8Array | undefined;
  /** The graphs of the module tasks, each once. */
  readonly modules: readonly Graph[];
  /** Without conditions, each task runs exactly once in a pass. */
  readonly hasConditions: boolean;
  readonly hasCaptures: boolean;
  /** Whether some task lists its reads or writes. */
  readonly hasLists: boolean = false;
  /** Those of `successors` that `infer` has added. */
  readonly inferred: Edges | undefined;
  /** Whether each strong edge leads to a task made later, as `after` has it. Then none is on a cycle. */
  readonly leadsForward: boolean;
  /** Whether calling the tasks in the order of their creation is likely to be the whole of a pass. */
  readonly isSequence: boolean;
  /** Set by the checks, if a join lies on a loop. */
  loops: Loops | undefined = undefined;
  readonly #edges: EdgeList;
  #links: Links | undefined = undefined;
  #incoming: Incoming | undefined = undefined;

  constructor(graph: Graph) {
    const size = graph.tasks.length;
    const kinds = graph.kinds.items;
    const inferred = (this.inferred = graph.infers ? inferEdges(graph) : undefined);
    const from = inferred ? graph.edgeFrom.concat(inferred.from) : graph.edgeFrom.items;
    const to = inferred ? graph.edgeTo.concat(inferred.to) : graph.edgeTo.items;
    const count = inferred ? to.length : graph.edgeTo.length;
    this.graph = graph;
    this.size = size;
    this.kinds = kinds;
    this.#edges = { from, to, count };
    this.leadsForward = leadsForward(this.#edges, kinds);

    const modules = new Set<Graph>();
    let hasConditions = false;
    let hasCaptures = false;
    let isSequence = this.leadsForward && graph.rules.size === 0;
    for (let task = 0; task < size; task++) {
      const kind = kinds[task];
      const work = graph.works[task];
      isSequence &&= kind === FUNCTION && !(work instanceof AsyncFunction);
      if (kind === FUNCTION) continue;
      if (isCondition(kind)) hasConditions = true;
      else if (kind === CAPTURE) hasCaptures = true;
      else if (kind === MODULE) modules.add((work as ModuleWork).graph);
    }
    this.modules = [...modules];
    this.hasConditions = hasConditions;
    this.hasCaptures = hasCaptures;
    this.isSequence = isSequence;

    for (const [task, { priority, acquire, release, accesses }] of graph.rules) {
      if (accesses !== undefined) this.hasLists = true;
      if (priority !== 0) (this.priorities ??= new Float64Array(size))[task] = priority;
      if (acquire.length + release.length > 0)
        (this.usesPermits ??= new Uint8Array(size))[task] = 1;
    }
  }

  /** In the order in which the edges were added. A pass in sequence never asks for these three. */
  get successors(): Adjacency {
    return this.#linked().successors;
  }

  /** How many strong edges lead to each task. */
  get strongCount(): Int32Array {
    return this.#linked().strongCount;
  }

  /** The tasks that no edge leads to, where each pass begins. */
  get sources(): Int32Array {
    return this.#linked().sources;
  }

  #linked(): Links {
    return (this.#links ??= findLinks(this.#edges, this));
  }

  /** Made on first use: a flow of plain functions never needs it. */
  get incoming(): Incoming {
    return (this.#incoming ??= findIncoming(this));
  }
}

/** `graph` must have passed the checks since its last change. */
export function topologyOf(graph: Graph): Topology {
  return graph.topology as Topology;
}

function leadsForward({ from, to, count }: EdgeList, kinds: Int32Array): boolean {
  for (let edge = 0; edge < count; edge++) {
    if (to[edge] <= from[edge] && !isCondition(kinds[from[edge]])) return false;
  }
  return true;
}

function findLinks({ from, to, count }: EdgeList, { size, kinds }: Topology): Links {
  const strongCount = new Int32Array(size);
  const picked = new Uint8Array(size);
  for (let edge = 0; edge < count; edge++) {
    if (isCondition(kinds[from[edge]])) picked[to[edge]] = 1;
    else strongCount[to[edge]]++;
  }
  const sources = new IntList();
  for (let task = 0; task < size; task++) {
    if (strongCount[task] === 0 && picked[task] === 0) sources.push(task);
  }
  const successors = groupBy(size, count, from, to);
  return { successors, strongCount, sources: sources.items.slice(0, sources.length) };
}

function findIncoming({ size, kinds, successors: { start, items } }: Topology): Incoming {
  const origin = new Int32Array(items.length);
  const strong = { targets: new IntList(), edges: new IntList() };
  const weak = { targets: new IntList(), edges: new IntList() };
  for (let task = 0; task < size; task++) {
    const { targets, edges } = isCondition(kinds[task]) ? weak : strong;
    for (let edge = start[task]; edge < start[task + 1]; edge++) {
      origin[edge] = task;
      targets.push(items[edge]);
      edges.push(edge);
    }
  }
  const byTarget = ({ targets, edges }: typeof strong): Adjacency =>
    groupBy(size, edges.length, targets.items, edges.items);
  return { strong: byTarget(strong), weak: byTarget(weak), origin };
}
