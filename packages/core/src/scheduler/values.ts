import { invalid, warnOfExtras } from "../arguments.js";
import { FlowError } from "../errors.js";
import type { Graph } from "../graph/graph.js";
import type { Topology } from "../graph/topology.js";
import { type RunResult, type Task, TaskHandle } from "../graph/task.js";
import type { ReturnedWork } from "../unrun.js";

const FINISHED = 1;
/** Finished, and `get` has given its value to somebody. */
const TAKEN = 2;

/** The latest value of each task in a run. The runs above it can be read through it too. */
export class Values {
  readonly result: RunResult = {
    get: <T>(...args: [Task<T>]) => this.#get(onlyTask("get", args)) as T,
    has: (...args) => this.#has(onlyTask("has", args)),
  };
  readonly #graph: Graph;
  readonly #above: Values | undefined;
  readonly #states: Uint8Array;
  /** Made when the first task returns something. */
  #latest: unknown[] | undefined = undefined;

  constructor(topology: Topology, above: Values | undefined) {
    this.#graph = topology.graph;
    this.#above = above;
    this.#states = new Uint8Array(topology.size);
  }

  set(task: number, value: unknown): void {
    this.#states[task] = FINISHED;
    if (this.#latest !== undefined) this.#latest[task] = value;
    else if (value !== undefined) (this.#latest = new Array(this.#states.length))[task] = value;
  }

  /** Adds the values that are work which nobody has run or taken. */
  listUnusedWork(into: ReturnedWork): void {
    const latest = this.#latest;
    if (latest === undefined) return;
    for (let task = 0; task < latest.length; task++) {
      if (typeof latest[task] !== "object" || this.#states[task] === TAKEN) continue;
      if (into.isUnused(latest[task])) this.#suspect(task, into);
    }
  }

  #suspect(task: number, into: ReturnedWork): void {
    const who = `Task "${this.#graph.tasks[task].name}" of flow "${this.#graph.name}"`;
    into.add(who, this.#latest![task], () => this.#states[task] === TAKEN);
  }

  #has(task: Task): boolean {
    const owner = Values.#ownerOf(this, task, "has");
    return owner !== undefined && owner.#states[TaskHandle.indexIn(owner.#graph, task)] >= FINISHED;
  }

  #get(task: Task): unknown {
    const owner = Values.#ownerOf(this, task, "get");
    if (owner === undefined) {
      throw new FlowError(
        "FOREIGN_TASK",
        `get: "${task.name}" is no task of flow "${this.#graph.name}". For a task inside a ` +
          `subflow or a module, go through that task's own result: get(module).get(task).`,
      );
    }
    const index = TaskHandle.indexIn(owner.#graph, task);
    if (owner.#states[index] >= FINISHED) {
      owner.#states[index] = TAKEN;
      return owner.#latest?.[index];
    }
    const edge = owner === this ? "from it" : "from it to the subflow or module";
    throw new FlowError(
      "NOT_RUN",
      `get: "${task.name}" has not finished in this run of flow "${owner.#graph.name}". ` +
        `Add an edge ${edge}, or test has(task) first if a condition may skip it.`,
    );
  }

  static #ownerOf(innermost: Values, task: Task, where: string): Values | undefined {
    if (!(task instanceof TaskHandle)) throw invalid(where, "its argument", "a task", task);
    let values: Values | undefined = innermost;
    while (values !== undefined && TaskHandle.indexIn(values.#graph, task) < 0) {
      values = values.#above;
    }
    return values;
  }
}

function onlyTask(where: string, args: [Task]): Task {
  if (args.length > 1) warnOfExtras(where, args, 1, "Call it once for each task.");
  return args[0];
}
