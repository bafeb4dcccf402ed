// A loop should end because one of its conditions says so. One that just stops, at a join whose
// other edge never comes again, would skip the rest of its work in silence.

import { FlowError } from "../errors.js";
import { rowOf } from "../graph/adjacency.js";
import { isCondition } from "../graph/graph.js";
import type { Loops, Topology } from "../graph/topology.js";
import { nameTasks } from "../graph/task.js";

export interface Stall {
  readonly joins: readonly number[];
  readonly error: FlowError;
}

export class LoopWatch {
  readonly #topology: Topology;
  readonly #loops: Loops;
  /** By loop, the edges into it that have not been taken. */
  readonly #entriesLeft: Float64Array;
  /** By loop, 1 once a condition has left it. */
  readonly #exited: Uint8Array;

  constructor(topology: Topology, loops: Loops) {
    this.#topology = topology;
    this.#loops = loops;
    this.#entriesLeft = new Float64Array(loops.entries.length);
    this.#exited = new Uint8Array(loops.entries.length);
  }

  beginPass(): void {
    this.#entriesLeft.set(this.#loops.entries);
    this.#exited.fill(0);
  }

  took(edge: number): void {
    const { kinds, incoming, successors } = this.#topology;
    const { loopOf } = this.#loops;
    const from = incoming.origin[edge];
    const to = successors.items[edge];
    if (loopOf[from] === loopOf[to]) return;
    this.#entriesLeft[loopOf[to]]--;
    if (isCondition(kinds[from])) this.leftAt(from);
  }

  leftAt(condition: number): void {
    this.#exited[this.#loops.loopOf[condition]] = 1;
  }

  /** A multi-condition ends each path of its loop that it does not pick. */
  pickedOnly(condition: number, indices: ReadonlySet<unknown>): void {
    const { loopOf } = this.#loops;
    const isDropped = (target: number, index: number): boolean =>
      loopOf[target] === loopOf[condition] && !indices.has(index);
    if (rowOf(this.#topology.successors, condition).some(isDropped)) this.leftAt(condition);
  }

  #shouldRun(loop: number): boolean {
    return this.#entriesLeft[loop] === 0 && this.#exited[loop] === 0;
  }

  /** At the end of a pass. `unused` counts, by edge, the finishes that its join has not used. */
  findStall(unused: Float64Array): Stall | undefined {
    const { strong, origin } = this.#topology.incoming;
    const joins = this.#loops.joins.filter(
      (join) =>
        this.#shouldRun(this.#loops.loopOf[join]) &&
        rowOf(strong, join).some((edge) => unused[edge] > 0),
    );
    if (joins.length === 0) return undefined;
    const missing = joins
      .flatMap((join) => [...rowOf(strong, join)])
      .filter((edge) => unused[edge] === 0)
      .map((edge) => this.#topology.graph.tasks[origin[edge]]);
    const message =
      `Its loop came to a halt, although no condition ended it: it waits for ` +
      `${nameTasks([...new Set(missing)])}, which will not finish in this pass of the loop. A task ` +
      `needs all its strong edges anew each time. Lead an edge from outside the loop to a task ` +
      `before the loop, and end each arm of a condition with a condition that picks the next task.`;
    return { joins, error: new FlowError("DEADLOCK", message) };
  }
}
