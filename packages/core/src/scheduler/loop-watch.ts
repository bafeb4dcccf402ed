// A loop should end because one of its conditions says so. One that just stops, at a join whose
// other edge never comes again, would skip the rest of its work in silence.

import { FlowError } from "../errors.js";
import { rowOf } from "../graph/adjacency.js";
import type { Loops } from "../graph/checks/loops.js";
import { isCondition } from "../graph/graph.js";
import type { Plan } from "../graph/plan.js";
import { nameTasks } from "../graph/task.js";

export interface Stall {
  readonly joins: readonly number[];
  readonly error: FlowError;
}

export class LoopWatch {
  readonly #plan: Plan;
  readonly #loops: Loops;
  /**
   * By loop, its reasons to be at rest: one for each way in that was not taken, and infinitely many
   * once a condition has left it, or if it only follows another loop that feeds it.
   */
  readonly #excuses: Float64Array;

  constructor(plan: Plan, loops: Loops) {
    this.#plan = plan;
    this.#loops = loops;
    this.#excuses = new Float64Array(loops.entries.length);
  }

  beginPass(): void {
    this.#excuses.set(this.#loops.entries);
  }

  took(edge: number): void {
    const { kinds, incoming, successors } = this.#plan;
    const { loopOf } = this.#loops;
    const from = incoming.origin[edge];
    const to = successors.items[edge];
    if (loopOf[from] === loopOf[to]) return;
    this.#excuses[loopOf[to]]--;
    if (isCondition(kinds[from])) this.leftAt(from);
  }

  leftAt(condition: number): void {
    this.#excuses[this.#loops.loopOf[condition]] = Infinity;
  }

  /** A multi-condition ends each path of its loop that it does not pick. */
  pickedOnly(condition: number, indices: ReadonlySet<unknown>): void {
    const { loopOf } = this.#loops;
    const isDropped = (target: number, index: number): boolean =>
      loopOf[target] === loopOf[condition] && !indices.has(index);
    if (rowOf(this.#plan.successors, condition).some(isDropped)) this.leftAt(condition);
  }

  /** At the end of a pass. `unused` counts, by edge, the finishes that its join has not used. */
  findStall(unused: Float64Array): Stall | undefined {
    const { strong, origin } = this.#plan.incoming;
    const joins = this.#loops.joins.filter(
      (join) =>
        this.#excuses[this.#loops.loopOf[join]] === 0 &&
        rowOf(strong, join).some((edge) => unused[edge] > 0),
    );
    if (joins.length === 0) return undefined;
    const missing = joins
      .flatMap((join) => [...rowOf(strong, join)])
      .filter((edge) => unused[edge] === 0)
      .map((edge) => this.#plan.graph.tasks[origin[edge]]);
    const message =
      `Its loop came to a halt, although no condition ended it: it waits for ` +
      `${nameTasks([...new Set(missing)])}, which will not finish in this pass of the loop. A task ` +
      `needs all its strong edges anew each time. Lead an edge from outside the loop to a task ` +
      `before the loop, and end each arm of a condition with a condition that picks the next task.`;
    return { joins, error: new FlowError("DEADLOCK", message) };
  }
}
