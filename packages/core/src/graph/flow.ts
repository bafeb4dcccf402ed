import {
  invalid,
  requireConcurrency,
  requireFunction,
  requireOptions,
  warnOfExtras,
} from "../arguments.js";
import { FlowError } from "../errors.js";
import { type Queueable, queuedWork } from "../queue.js";
import type { Source } from "../source.js";
import { markAsWork, noteUse } from "../unrun.js";
import {
  ATTEMPTED,
  CAPTURE,
  CONDITION,
  FOR_EACH,
  type ForEachWork,
  FUNCTION,
  type FunctionWork,
  Graph,
  isCondition,
  MODULE,
  MULTI_CONDITION,
  NO_RULES,
  SUBFLOW,
  type Work,
} from "./graph.js";
import type { PerRun } from "./per-run.js";
import {
  FOR_EACH_OPTIONS,
  type ForEachOptions,
  FUNCTION_OPTIONS,
  type FunctionOptions,
  MODULE_OPTIONS,
  readRules,
  TASK_OPTIONS,
  type TaskOptions,
} from "./task-options.js";
import { type RunResult, type Task, type TaskContext, TaskHandle } from "./task.js";
import { UnlistedWatch } from "./unlisted.js";
import { validTopology } from "./validate.js";

const ONE_OBJECT = "Put all the options in one object.";

type ModuleArguments<Outer, Inner> = undefined extends Inner
  ? [options?: TaskOptions & { readonly input?: (context: TaskContext<Outer>) => Inner }]
  : [options: TaskOptions & { readonly input: (context: TaskContext<Outer>) => Inner }];

type ValuesOf<Tasks> = {
  -readonly [K in keyof Tasks]: Tasks[K] extends Task<infer T> ? T : never;
};

export type AnyFlow = Flow<any>;

let readGraph: (flow: AnyFlow) => Graph;

/** A graph of tasks. It holds no state of a run, so it can run many times, and at once. */
export class Flow<Input = void> {
  readonly #graph: Graph;
  #unlisted: UnlistedWatch | undefined = undefined;

  static {
    readGraph = (flow) => flow.#graph;
  }

  /**
   * `concurrency` is how many runs may be in flight, 1 by default. The rest wait in order.
   * `infer` adds the edges that keep tasks which touch the same elements in the order of their making.
   */
  constructor(
    name: string,
    options: { readonly concurrency?: number; readonly infer?: boolean } = {},
  ) {
    if (typeof name !== "string") throw invalid("new Flow", "name", "a string", name);
    warnOfExtras("new Flow", arguments, 2);
    requireOptions("new Flow", options, ["concurrency", "infer"]);
    const { concurrency = 1, infer = false } = options;
    requireConcurrency("new Flow", concurrency);
    if (typeof infer !== "boolean") throw invalid("new Flow", "infer", "true or false", infer);
    this.#graph = new Graph(this, name, concurrency, infer);
    markAsWork(this, "a flow");
  }

  get name(): string {
    return this.#graph.name;
  }

  /** Adds work that `device.perRun` makes for each run, and that is batched as a capture is. */
  task(name: string, work: PerRun<Input>, options?: TaskOptions): Task<void>;
  /** Adds a function, whose value later tasks can `get`. A promise is awaited. */
  task<T>(
    name: string,
    work: (context: TaskContext<Input>) => T,
    options?: FunctionOptions,
  ): Task<Awaited<T>>;
  /** Adds a function that comes after `inputs`, and is given their values. */
  task<const Inputs extends readonly Task[], T>(
    name: string,
    inputs: Inputs,
    work: (values: ValuesOf<Inputs>, context: TaskContext<Input>) => T,
    options?: FunctionOptions,
  ): Task<Awaited<T>>;
  /** Adds a capture, which is batched onto its device's queue. */
  task(name: string, capture: Queueable, options?: TaskOptions): Task<void>;
  task(name: string, work: unknown, options?: any, more?: FunctionOptions): Task {
    // Tested here, as building the list of arguments would slow the making of each task.
    if (arguments.length > 3) {
      warnOfExtras("flow.task", arguments, Array.isArray(work) ? 4 : 3, ONE_OBJECT);
    }
    if (typeof work === "function") return this.#add("flow.task", name, FUNCTION, work, options);
    if (Array.isArray(work) && typeof options === "function") {
      return this.#addWithInputs(name, [...work], options, more);
    }
    const capture = (work as Partial<Queueable> | null | undefined)?.[queuedWork];
    if (capture === undefined) {
      if (Array.isArray(work) && work[0] instanceof TaskHandle) {
        const expected = "a function (give a capture or a perRun its edges by { after: [tasks] })";
        throw invalid("flow.task", "the work after a list of inputs", expected, options);
      }
      throw invalid("flow.task", "work", "a function, or a capture from device.capture", work);
    }
    noteUse(work as Queueable);
    return this.#add("flow.task", name, CAPTURE, capture, options);
  }

  /** Adds a task that calls `each` on every item, and gives the results in the items' order. */
  forEach<Item, T>(
    name: string,
    items: (context: TaskContext<Input>) => Source<Item> | PromiseLike<Source<Item>>,
    each: (item: Item, context: TaskContext<Input>, index: number) => T,
    options?: ForEachOptions,
  ): Task<Awaited<T>[]> {
    warnOfExtras("flow.forEach", arguments, 4, ONE_OBJECT);
    if (typeof items !== "function") {
      throw invalid("flow.forEach", "items", "a function that returns them, as () => list", items);
    }
    requireFunction("flow.forEach", "each", each);
    const { concurrency = Infinity } = options ?? {};
    requireConcurrency("flow.forEach", concurrency);
    return this.#add("flow.forEach", name, FOR_EACH, { list: items, each, concurrency }, options);
  }

  /** Adds a task that picks one successor, by index in edge order. Any other index ends the path. */
  condition(
    name: string,
    choose: (context: TaskContext<Input>) => number | PromiseLike<number>,
    options?: TaskOptions,
  ): Task<number> {
    warnOfExtras("flow.condition", arguments, 3, ONE_OBJECT);
    requireFunction("flow.condition", "choose", choose);
    this.#refuseIfInferred("flow.condition", name);
    return this.#add("flow.condition", name, CONDITION, choose, options);
  }

  /** Adds a task that picks any of its successors, by their indices in edge order. */
  multiCondition(
    name: string,
    choose: (context: TaskContext<Input>) => readonly number[] | PromiseLike<readonly number[]>,
    options?: TaskOptions,
  ): Task<readonly number[]> {
    warnOfExtras("flow.multiCondition", arguments, 3, ONE_OBJECT);
    requireFunction("flow.multiCondition", "choose", choose);
    this.#refuseIfInferred("flow.multiCondition", name);
    return this.#add("flow.multiCondition", name, MULTI_CONDITION, choose, options);
  }

  /** Adds a task that builds a new flow each time it runs, runs it, and waits for it. */
  subflow(
    name: string,
    build: (child: Flow<Input>, context: TaskContext<Input>) => unknown,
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

  #addWithInputs(
    name: string,
    inputs: readonly Task[],
    work: (values: unknown[], context: TaskContext<unknown>) => unknown,
    options: FunctionOptions | undefined,
  ): Task {
    const graph = this.#graph;
    TaskHandle.requirePeers(graph, name, inputs, "flow.task's inputs");
    const condition = inputs.find((task) =>
      isCondition(graph.kinds.items[TaskHandle.indexIn(graph, task)]),
    );
    if (condition !== undefined) {
      throw new FlowError(
        "INVALID_ARGUMENT",
        `flow.task: the input "${condition.name}" is a condition, whose edges pick a task and do ` +
          `not make it wait. Leave it out, call precede on it, and read its value with get.`,
      );
    }
    const withValues: FunctionWork = (context) =>
      work(
        inputs.map((task) => context.get(task)),
        context,
      );
    const task = this.#add("flow.task", name, FUNCTION, withValues, options);
    TaskHandle.addEdgesFrom(graph, inputs, graph.tasks.length - 1);
    return task;
  }

  #refuseIfInferred(where: string, name: string): void {
    if (!this.#graph.infers) return;
    throw new FlowError(
      "INVALID_ARGUMENT",
      `${where}: flow "${this.name}" has infer, which needs each task to run once, so it cannot ` +
        `take "${name}". Put the condition in an outer flow, with this one as a module in its loop.`,
    );
  }

  /** Checks everything first, so that a refused call leaves the flow as it was. */
  #add<T>(
    where: string,
    name: string,
    kind: number,
    work: object,
    options?: FunctionOptions,
  ): Task<T> {
    const graph = this.#graph;
    if (typeof name !== "string") throw invalid(where, "name", "a string", name);
    if (graph.infers && (options?.reads ?? options?.writes) === undefined) {
      work = this.#watched(kind, work);
    }
    if (options === undefined) return graph.addTask(name, kind, work as Work, NO_RULES) as Task<T>;

    const rules = readRules(where, name, options, optionsOf(kind));
    const { after } = options;
    if (after !== undefined) {
      if (!Array.isArray(after)) throw invalid(where, "after", "an array of tasks", after);
      TaskHandle.requirePeers(graph, name, after, "The option after");
      TaskHandle.addEdgesFrom(graph, after, graph.tasks.length);
    }
    const isAttempted = kind === FUNCTION && (rules.retry ?? rules.timeoutMs) !== undefined;
    return graph.addTask(name, isAttempted ? ATTEMPTED : kind, work as Work, rules) as Task<T>;
  }

  #watched(kind: number, work: object): object {
    const watch = (this.#unlisted ??= new UnlistedWatch(this.#graph));
    const task = this.#graph.tasks.length;
    if (kind === FUNCTION) return watch.watched(task, work as FunctionWork);
    if (kind !== FOR_EACH) return work;
    const { list, each, concurrency } = work as ForEachWork;
    return { list: watch.watched(task, list), each: watch.watched(task, each), concurrency };
  }
}

function optionsOf(kind: number): readonly string[] {
  if (kind === FUNCTION) return FUNCTION_OPTIONS;
  if (kind === FOR_EACH) return FOR_EACH_OPTIONS;
  return kind === MODULE ? MODULE_OPTIONS : TASK_OPTIONS;
}

export function flowOf(graph: Graph): AnyFlow {
  return graph.flow as AnyFlow;
}

/** The inside of a flow. `where` names the caller, in case `flow` is something else. */
export function graphOf(flow: AnyFlow, where: string): Graph {
  if (!(flow instanceof Flow)) throw invalid(where, "flow", "a Flow", flow);
  return readGraph(flow);
}
