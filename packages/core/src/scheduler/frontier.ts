// Which tasks of a run are ready, and how far the others are from it.

import { describe } from "../arguments.js";
import { FlowError } from "../errors.js";
import { CAPTURE, CONDITION } from "../graph/graph.js";
import type { Plan } from "../graph/plan.js";
import type { Queue, QueuedWork } from "../queue.js";
import { ReadyQueue } from "./ready-queue.js";

export class Frontier {
  readonly ready = new ReadyQueue();
  readonly #plan: Plan;
  readonly #start: Int32Array;
  readonly #targets: Int32Array;
  readonly #strongCount: Int32Array;
  readonly #priorities: Float64Array | undefined;
  /** For each join, how many of its strong edges have a finish that it has not used yet. */
  readonly #arrived: Int32Array;
  /**
   * With loops, how many unused finishes each edge has. One counter for the whole join would let a
   * predecessor that finishes twice stand in for one that has not finished at all.
   */
  readonly #unused: Float64Array | undefined;
  #begun = false;

  constructor(plan: Plan) {
    this.#plan = plan;
    this.#start = plan.successors.start;
    this.#targets = plan.successors.items;
    this.#strongCount = plan.strongCount;
    this.#priorities = plan.priorities;
    this.#arrived = new Int32Array(plan.size);
    this.#unused = plan.hasConditions ? new Float64Array(this.#targets.length) : undefined;
  }

  beginPass(): void {
    if (this.#begun) {
      this.#arrived.fill(0);
      this.#unused?.fill(0);
    }
    this.#begun = true;
    const { sources } = this.#plan;
    for (let i = 0; i < sources.length; i++) this.#makeReady(sources[i]);
  }

  /** A task that is no condition has finished. */
  follow(task: number): void {
    for (let edge = this.#start[task], end = this.#start[task + 1]; edge < end; edge++) {
      this.#arrive(edge);
    }
  }

  /** Follows a capture's edges either to the captures on its own queue, or to all other tasks. */
  followCapture(task: number, queue: Queue, toOwnQueue: boolean): void {
    const { kinds, graph } = this.#plan;
    for (let edge = this.#start[task], end = this.#start[task + 1]; edge < end; edge++) {
      const target = this.#targets[edge];
      const own = kinds[target] === CAPTURE && (graph.works[target] as QueuedWork).queue === queue;
      if (own === toOwnQueue) this.#arrive(edge);
    }
  }

  /** A condition has returned `choice`. Throws if that is no choice at all. */
  followChoice(task: number, kind: number, choice: unknown): void {
    if (kind === CONDITION) {
      if (!Number.isInteger(choice)) throw badChoice("a successor's index", choice);
      this.#pick(task, choice as number);
      return;
    }
    if (!Array.isArray(choice)) throw badChoice("an array of successors' indices", choice);
    for (const index of new Set<unknown>(choice)) {
      if (!Number.isInteger(index)) throw badChoice("only successors' indices in its array", index);
      this.#pick(task, index as number);
    }
  }

  #pick(task: number, index: number): void {
    const edge = this.#start[task] + index;
    if (index >= 0 && edge < this.#start[task + 1]) this.#makeReady(this.#targets[edge]);
  }

  #arrive(edge: number): void {
    const target = this.#targets[edge];
    const needed = this.#strongCount[target];
    if (needed > 1) {
      const unused = this.#unused;
      if (unused !== undefined && unused[edge]++ > 0) return;
      if (++this.#arrived[target] < needed) return;
      if (unused !== undefined) this.#rearm(target, unused);
    }
    this.#makeReady(target);
  }

  #rearm(join: number, unused: Float64Array): void {
    const { start, items } = this.#plan.incoming.strong;
    for (let i = start[join]; i < start[join + 1]; i++) {
      if (--unused[items[i]] === 0) this.#arrived[join]--;
    }
  }

  #makeReady(task: number): void {
    if (this.#priorities === undefined) this.ready.push(task);
    else this.ready.pushRanked(task, this.#priorities[task]);
  }
}

function badChoice(expected: string, value: unknown): FlowError {
  return new FlowError(
    "INVALID_CHOICE",
    `A condition must return ${expected}, but it gave ${describe(value)}. ` +
      `Indices are whole numbers, from 0 in edge order; -1 picks nothing.`,
  );
}
