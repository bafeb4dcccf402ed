// Refuses a task that waits for two arms of one decision. A decision is a condition that runs at
// most once in a pass, or a whole loop that is left at most once. Anything that may run twice may
// take both arms in turn, and proves nothing.

import { FlowError } from "../../errors.js";
import { rowLength, rowOf } from "../adjacency.js";
import { isCondition, MULTI_CONDITION } from "../graph.js";
import type { Incoming, Topology } from "../topology.js";
import { nameTasks } from "../task.js";
import { Budget } from "./budget.js";
import { ChoiceLogic, type Choices, chosen } from "./choices.js";
import { type Components, findComponents } from "./components.js";
import type { Repetition } from "./loops.js";

/** One way for control to come into a component, from outside it. */
interface Entry {
  readonly choices: Choices;
  readonly once: boolean;
}

const MOST_ENTRIES_COMPARED = 16;

/** The topology must have no strong cycle and no unreachable task. Returns what it proved on the way. */
export function refuseJoinedArms(topology: Topology): Repetition {
  return new ArmCheck(topology).run();
}

class ArmCheck {
  readonly #topology: Topology;
  readonly #incoming: Incoming;
  readonly #components: Components;
  readonly #logic: ChoiceLogic;
  // By component: what holds whenever it runs; whether its tasks run at most once; whether each of
  // its weak edges out is taken at most once; and whether at most one of those is taken at all.
  readonly #choices: Choices[] = [];
  readonly #runsOnce: Uint8Array;
  readonly #picksOnce: Uint8Array;
  readonly #decides: Uint8Array;
  #lastJoinOfArms: [join: number, decision: number] | undefined = undefined;

  constructor(topology: Topology) {
    const budget = new Budget();
    budget.allow(topology.size + topology.successors.items.length);
    this.#topology = topology;
    this.#incoming = topology.incoming;
    this.#components = findComponents(topology.size, topology.successors);
    this.#logic = new ChoiceLogic(budget);
    this.#runsOnce = new Uint8Array(this.#components.count);
    this.#picksOnce = new Uint8Array(this.#components.count);
    this.#decides = new Uint8Array(this.#components.count);
  }

  run(): Repetition {
    const { kinds } = this.#topology;
    const { start, items } = this.#components.members;
    for (let component = 0; component < this.#components.count; component++) {
      const entries: Entry[] = [];
      let isLoop = false;
      for (let i = start[component]; i < start[component + 1]; i++) {
        if (this.#addEntries(items[i], component, entries)) isLoop = true;
      }
      // Each way into a loop may be a join of two arms, on a task that the loop also picks.
      if (entries.length === 0) this.#refuse(...this.#lastJoinOfArms!);

      let { choices } = entries[0];
      for (const entry of entries) choices = this.#logic.either(choices, entry.choices);
      this.#choices.push(choices);

      if (!this.#enteredOnce(entries) || (isLoop && !this.#keepsOneThread(component))) continue;
      this.#picksOnce[component] = 1;
      if (!isLoop) this.#runsOnce[component] = 1;
      if (kinds[items[start[component]]] !== MULTI_CONDITION) this.#decides[component] = 1;
    }
    return { components: this.#components, runsOnce: this.#runsOnce, picksOnce: this.#picksOnce };
  }

  /** Returns whether an edge from within the component leads to the task too. */
  #addEntries(task: number, component: number, entries: Entry[]): boolean {
    const { strong, weak, origin } = this.#incoming;
    const { componentOf } = this.#components;
    let fromWithin = false;
    let choices: Choices;
    let once = rowLength(strong, task) === 0;
    let possible = !once || rowLength(weak, task) === 0;

    for (let i = strong.start[task]; i < strong.start[task + 1]; i++) {
      const from = componentOf[origin[strong.items[i]]];
      if (from === component) {
        fromWithin = true;
        possible = false;
        continue;
      }
      choices = this.#logic.both(choices, this.#choices[from]);
      if (this.#runsOnce[from] === 1) once = true;
      if (this.#logic.contradiction < 0) continue;
      this.#lastJoinOfArms = [task, this.#logic.contradiction];
      if (rowLength(weak, task) === 0) this.#refuse(...this.#lastJoinOfArms);
      possible = false;
    }
    if (possible) entries.push({ choices, once });

    for (let i = weak.start[task]; i < weak.start[task + 1]; i++) {
      const edge = weak.items[i];
      const from = componentOf[origin[edge]];
      if (from === component) {
        fromWithin = true;
        continue;
      }
      const arm = this.#decides[from] === 1 ? chosen(from, edge) : undefined;
      const choices = this.#logic.both(this.#choices[from], arm);
      entries.push({ choices, once: this.#picksOnce[from] === 1 });
    }
    return fromWithin;
  }

  #enteredOnce(entries: readonly Entry[]): boolean {
    if (entries.length > MOST_ENTRIES_COMPARED) return false;
    return entries.every(
      ({ once, choices }, i) =>
        once &&
        entries.every((other, j) => j <= i || this.#logic.exclusive(choices, other.choices)),
    );
  }

  /**
   * Whether one entry to the loop leads to at most one exit. That is so when each of its tasks leads
   * by strong edges to only one of its conditions, and each of those picks only one task.
   */
  #keepsOneThread(component: number): boolean {
    const { kinds } = this.#topology;
    const { strong, origin } = this.#incoming;
    const { componentOf, members } = this.#components;
    const leadsTo = new Map<number, number>();
    for (const task of rowOf(members, component)) {
      if (kinds[task] === MULTI_CONDITION) return false;
      if (isCondition(kinds[task])) leadsTo.set(task, task);
    }
    for (const [task, condition] of leadsTo) {
      for (const edge of rowOf(strong, task)) {
        const before = origin[edge];
        if (componentOf[before] !== component) continue;
        if ((leadsTo.get(before) ?? condition) !== condition) return false;
        leadsTo.set(before, condition);
      }
    }
    return true;
  }

  #refuse(join: number, decision: number): never {
    const { graph, kinds } = this.#topology;
    const name = (tasks: Iterable<number>): string =>
      nameTasks(Array.from(tasks, (task) => graph.tasks[task]));
    const members = rowOf(this.#components.members, decision);
    const { strong, origin } = this.#incoming;
    const awaited = rowOf(strong, join).map((edge) => origin[edge]);
    throw new FlowError(
      "NEVER_READY",
      `In flow "${graph.name}", ${name([join])} can never become ready: it waits for all of ` +
        `${name(awaited)}, which lie on different arms of ` +
        `${name(members.filter((task) => isCondition(kinds[task])))}, and only one arm is taken. ` +
        `To go on after either arm, end each with a condition that picks the next task.`,
    );
  }
}
