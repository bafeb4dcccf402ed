// Finds the edges that make tasks behave as if they ran in the order in which they were added.
// Each region remembers only those of its readers and writers that no later one has followed, so
// most edges that others imply are never made.

import { groupBy, rowOf } from "./adjacency.js";
import { Footprints } from "./footprint.js";
import type { Edges, Graph } from "./graph.js";
import { IntList } from "./int-list.js";
import { type Region, Regions } from "./regions.js";

/** The edges that `graph` lacks, in the order of their targets. */
export function inferEdges(graph: Graph): Edges {
  const [footprints, regions] = [new Footprints(), new Regions()];
  const uses = graph.tasks.map((_, task) => {
    const { accesses, isOpen } = footprints.of(graph, task);
    return { accesses, isOpen, touched: accesses.map((access) => regions.of(access)) };
  });
  regions.findNeighbours();

  const order = new Order(graph);
  const history = new History(order);
  uses.forEach(({ accesses, isOpen, touched }, task) => {
    if (isOpen) return order.addBarrier(task);
    if (accesses.length === 0) return;
    order.begin(task);
    for (let i = 0; i < touched.length; i++)
      if (!accesses[i].writes) history.read(touched[i], task);
    for (let i = 0; i < touched.length; i++)
      if (accesses[i].writes) history.write(touched[i], task);
    order.end();
  });
  return order.edges;
}

/** Reads and writes of a region come in alternating spells, each of which follows the one before. */
class Spells {
  isReading = false;
  /** Those of the region itself, in the latest spell of reads. */
  readers: number[] = [];
  /** Those of the latest spell of writes: the last through the region itself, and each neighbour. */
  readonly writers = new Map<Region, number>();
  /** The last task to write the region itself. It follows all earlier readers of its neighbours. */
  lastWriter = -1;
}

class History {
  readonly #order: Order;
  readonly #spells = new Map<Region, Spells>();

  constructor(order: Order) {
    this.#order = order;
  }

  read(region: Region, task: number): void {
    const own = this.#of(region);
    for (const writer of own.writers.values()) this.#order.follow(writer);
    if (own.isReading) own.readers.push(task);
    else own.readers = [task];
    own.isReading = true;
  }

  write(region: Region, task: number): void {
    const own = this.#of(region);
    for (const earlier of own.isReading ? own.readers : own.writers.values()) {
      this.#order.follow(earlier);
    }
    for (const neighbour of region.neighbours) {
      const theirs = this.#of(neighbour);
      const { readers, writers } = theirs;
      for (let i = readers.length - 1; i >= 0 && readers[i] > own.lastWriter; i--) {
        this.#order.follow(readers[i]);
      }
      if (theirs.isReading) writers.clear();
      else writers.delete(neighbour);
      writers.set(region, task);
      theirs.isReading = false;
    }
    if (region.neighbours.length > 0) own.writers.clear();
    own.writers.set(region, task);
    own.readers = [];
    own.isReading = false;
    own.lastWriter = task;
  }

  #of(region: Region): Spells {
    let spells = this.#spells.get(region);
    if (spells === undefined) this.#spells.set(region, (spells = new Spells()));
    return spells;
  }
}

/** Collects the edges into one task after another, each once. A barrier may touch anything. */
class Order {
  readonly edges = { from: new IntList(), to: new IntList() };
  readonly #given;
  /** By task, the latest task that is known to follow it. */
  readonly #follower: Int32Array;
  #task = -1;
  #followsAny = false;
  #barrier = -1;
  /** The tasks since the barrier that touch something, and whether another of them follows each. */
  #sinceBarrier: number[] = [];
  readonly #isFollowed: Uint8Array;

  constructor({ tasks, edgeFrom, edgeTo }: Graph) {
    this.#given = groupBy(tasks.length, edgeTo.length, edgeTo.items, edgeFrom.items);
    this.#follower = new Int32Array(tasks.length).fill(-1);
    this.#isFollowed = new Uint8Array(tasks.length);
  }

  begin(task: number): void {
    this.#task = task;
    this.#followsAny = false;
    for (const given of rowOf(this.#given, task)) this.#follower[given] = task;
  }

  follow(earlier: number): void {
    if (earlier <= this.#barrier || earlier === this.#task) return;
    this.#followsAny = true;
    this.#isFollowed[earlier] = 1;
    this.#addEdge(earlier);
  }

  end(): void {
    if (!this.#followsAny && this.#barrier >= 0) this.#addEdge(this.#barrier);
    this.#sinceBarrier.push(this.#task);
  }

  addBarrier(task: number): void {
    this.begin(task);
    for (const earlier of this.#sinceBarrier) if (!this.#isFollowed[earlier]) this.follow(earlier);
    this.end();
    this.#sinceBarrier = [];
    this.#barrier = task;
  }

  #addEdge(from: number): void {
    if (this.#follower[from] === this.#task) return;
    this.#follower[from] = this.#task;
    this.edges.from.push(from);
    this.edges.to.push(this.#task);
  }
}
