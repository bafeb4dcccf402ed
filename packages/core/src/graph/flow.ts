import {
  invalid,
  requireConcurrency,
  requireFunction,
  requireOptions,
  warnOfExtras,
} from "../arguments.js";
import { type Queueable, queuedWork } from "../queue.js";
import { markAsWork, noteUse } from "../unrun.js";
import {
  CAPTURE,
  CONDITION,
  FUNCTION,
  type FunctionWork,
  Graph,
  MODULE,
  MULTI_CONDITION,
  NO_RULES,
  SUBFLOW,
  type Work,
} from "./graph.js";
import { readRules, TASK_OPTIONS, type TaskOptions } from "./task-options.js";
import { type Context, type RunResult, type Task, TaskHandle } from "./task.js";
import { validTopology } from "./validate.js";

const MODULE_OPTIONS = [...TASK_OPTIONS, "input"];
const ONE_OBJECT = "Put all the options in one object.";

type ModuleArguments<Outer, Inner> = undefined extends Inner
  ? [options?: TaskOptions & { readonly input?: (context: Context<Outer>) => Inner }]
  : [options: TaskOptions & { readonly input: (context: Context<Outer>) => Inner }];

export type AnyFlow = Flow<any>;

let readGraph: (flow: AnyFlow) => Graph;

/** A graph of tasks. It holds no state of a run, so it can run many times, and at once. */
export class Flow<Input = void> {
  readonly #graph: Graph;

  static {
    readGraph = (flow) => flow.#graph;
  }

  /** `concurrency` is how many runs may be in flight, 1 by default. The rest wait in order. */
  constructor(name: string, options: { readonly concurrency?: number } = {}) {
    if (typeof name !== "string") throw invalid("new Flow", "name", "a string", name);
    warnOfExtras("new Flow", arguments, 2);
    requireOptions("new Flow", options, ["concurrency"]);
    const { concurrency = 1 } = options;
    requireConcurrency("new Flow", concurrency);
    this.#graph = new Graph(this, name, concurrency);
    markAsWork(this, "a flow");
  }

  get name(): string {
    return this.#graph.name;
  }

  /** Adds a function, whose value later tasks can `get`. A promise is awaited. */
  task<T>(
    name: string,
    work: (context: Context<Input>) => T,
    options?: TaskOptions,
  ): Task<Awaited<T>>;
  /** Adds a capture, which is batched onto its device's queue. */
  task(name: string, capture: Queueable, options?: TaskOptions): Task<void>;
  task(name: string, work: unknown, options?: TaskOptions): Task {
    // Tested here, as building the list of arguments would slow the making of each task.
    if (arguments.length > 3) warnOfExtras("flow.task", arguments, 3, ONE_OBJECT);
    if (typeof work === "function") return this.#add("flow.task", name, FUNCTION, work, options);
    const capture = (work as Partial<Queueable> | null | undefined)?.[queuedWork];
    if (capture === undefined) {
      throw invalid("flow.task", "work", "a function, or a capture from device.capture", work);
    }
    noteUse(work as Queueable);
    return this.#add("flow.task", name, CAPTURE, capture, options);
  }

  /** Adds a task that picks one successor, by index in edge order. Any other index ends the path. */
  condition(
    name: string,
    choose: (context: Context<Input>) => number | PromiseLike<number>,
    options?: TaskOptions,
  ): Task<number> {
    warnOfExtras("flow.condition", arguments, 3, ONE_OBJECT);
    requireFunction("flow.condition", "choose", choose);
    return this.#add("flow.condition", name, CONDITION, choose, options);
  }

  /** Adds a task that picks any of its successors, by their indices in edge order. */
  multiCondition(
    name: string,
    choose: (context: Context<Input>) => readonly number[] | PromiseLike<readonly number[]>,
    options?: TaskOptions,
  ): Task<readonly number[]> {
    warnOfExtras("flow.multiCondition", arguments, 3, ONE_OBJECT);
    requireFunction("flow.multiCondition", "choose", choose);
    return this.#add("flow.multiCondition", name, MULTI_CONDITION, choose, options);
  }

  /** Adds a task that builds a new flow each time it runs, runs it, and waits for it. */
  subflow(
    name: string,
    build: (child: Flow<Input>, context: Context<Input>) => unknown,
    options?: TaskOptions,
  ): Task<RunResult> {
    warnOfExtras("flow.subflow", arguments, 3, ONE_OBJECT);
    requireFunction("flow.subflow", "build", build);
    return this.#add("flow.subflow", name, SUBFLOW, build, options);
  }

  /** Adds a task that runs another flow, on what `input` returns, and waits for it. */
  module<Inner>(
    name: string,
    flow: Flow<Inner>,
    ...options: ModuleArguments<Input, NoInfer<Inner>>
  ): Task<RunResult>;
  module(name: string, flow: AnyFlow, options?: TaskOptions & { input?: unknown }): Task {
    warnOfExtras("flow.module", arguments, 3, ONE_OBJECT);
    const graph = graphOf(flow, "flow.module");
    const input = options?.input as FunctionWork | undefined;
    if (input !== undefined) requireFunction("flow.module", "input", input);
    return this.#add("flow.module", name, MODULE, { graph, input }, options);
  }

  /** Throws if the flow or one of its modules has a proven mistake. A run does this first. */
  validate(): void {
    warnOfExtras("flow.validate", arguments, 0);
    validTopology(this.#graph);
  }

  /** Checks everything first, so that a refused call leaves the flow as it was. */
  #add<T>(where: string, name: string, kind: number, work: object, options?: TaskOptions): Task<T> {
    const graph = this.#graph;
    if (typeof name !== "string") throw invalid(where, "name", "a string", name);
    if (options === undefined) return graph.addTask(name, kind, work as Work, NO_RULES) as Task<T>;

    requireOptions(where, options, kind === MODULE ? MODULE_OPTIONS : TASK_OPTIONS);
    const rules = readRules(where, name, options);
    const { after } = options;
    if (after !== undefined) {
      if (!Array.isArray(after)) throw invalid(where, "after", "an array of tasks", after);
      TaskHandle.requirePeers(graph, name, after, "The option after");
      TaskHandle.addEdgesFrom(graph, after, graph.tasks.length);
    }
    return graph.addTask(name, kind, work as Work, rules) as Task<T>;
  }
}

export function flowOf(graph: Graph): AnyFlow {
  return graph.flow as AnyFlow;
}

/** The inside of a flow. `where` names the caller, in case `flow` is something else. */
export function graphOf(flow: AnyFlow, where: string): Graph {
  if (!(flow instanceof Flow)) throw invalid(where, "flow", "a Flow", flow);
  return readGraph(flow);
}
