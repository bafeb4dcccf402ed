// Flows to and from graphlib, the graph structure of dagre and its kin.

import { Graph } from "@dagrejs/graphlib";
import {
  invalid,
  isRecord,
  isThenable,
  requireFunction,
  requireOptions,
  warnOfExtras,
} from "../arguments.js";
import { FlowError } from "../errors.js";
import { Flow } from "../graph/flow.js";
import type { AnyFlow } from "../graph/flow.js";
import { inspect, type TaskKind } from "../graph/inspect.js";
import type { PerRun } from "../graph/per-run.js";
import { FUNCTION_OPTIONS, type FunctionOptions } from "../graph/task-options.js";
import type { Task, TaskContext } from "../graph/task.js";
import { type Queueable, queuedWork } from "../queue.js";
import { linesOf, widthOf } from "./text.js";

interface NodeLabel {
  /** The task's name. */
  label: string;
  kind: TaskKind;
  priority: number;
  /** Its place in the order of creation, which graphlib does not keep for ids that are numbers. */
  index: number;
  width: number;
  height: number;
  /** Set by a layout. */
  x?: number;
  y?: number;
}

interface EdgeLabel {
  /** On an edge out of a condition, the index that picks it. */
  choice?: number;
  /** On an edge that `infer` has added. */
  inferred?: true;
  /** Set by a layout. */
  points?: { x: number; y: number }[];
}

/** The flow's own tasks and edges, as plain data with sizes for dagre. A module is one node. */
export function toGraphlib(flow: AnyFlow): Graph<any, NodeLabel, EdgeLabel> {
  warnOfExtras("toGraphlib", arguments, 1);
  const { name, tasks, edges } = inspect(flow, "toGraphlib");
  const graph = new Graph<any, NodeLabel, EdgeLabel>({ multigraph: true }).setGraph({ name });
  const ids = idsOf(tasks.map((task) => task.name));
  for (const [index, { name: label, kind, priority }] of tasks.entries()) {
    const lines = linesOf(label);
    const size = { width: widthOf(lines, 14) + 24, height: 18 * lines.length + 16 };
    graph.setNode(ids[index], { label, kind, priority, index, ...size });
  }
  for (const [index, { from, to, choice, inferred }] of edges.entries()) {
    const repeated = graph.hasEdge(ids[from], ids[to]);
    const label = inferred ? { inferred } : choice === undefined ? {} : { choice };
    graph.setEdge(ids[from], ids[to], label, repeated ? `${index}` : undefined);
  }
  return graph;
}

/** A task's id is its name, unless that is taken or would confuse graphlib's plain-object tables. */
function idsOf(names: readonly string[]): string[] {
  const reserved = new Set(names);
  const given = new Set<string>();
  return names.map((name, index) => {
    const safe = name.replaceAll("\0", "").replaceAll("\x01", "");
    let id = name;
    if (safe !== name || name === "" || given.has(name) || name in Object.prototype) {
      for (id = `${safe}#${index}`; reserved.has(id);) id += "#";
    }
    given.add(id);
    return id;
  });
}

/** The part of a graph that is read, which every release of graphlib has. */
interface GraphSource<Label> {
  isDirected(): boolean;
  graph(): unknown;
  nodes(): string[];
  node(id: string): Label;
  edges(): { v: string; w: string; name?: string }[];
  edge(edge: { v: string; w: string; name?: string }): unknown;
}

type Work<Input> = ((context: TaskContext<Input>) => unknown) | Queueable | PerRun<Input> | AnyFlow;
type SubflowWork<Input> = (child: Flow<Input>, context: TaskContext<Input>) => unknown;

/** Work with the options that a graph cannot hold. */
type Recipe<Input> = Omit<FunctionOptions, "after"> &
  ({ readonly work: Work<Input> } | { readonly build: SubflowWork<Input> }) & {
    readonly input?: (context: TaskContext<Input>) => unknown;
  };

const RECIPE_KEYS = [
  "work",
  "build",
  ...FUNCTION_OPTIONS.filter((key) => key !== "after"),
  "input",
];

/**
 * A flow with a task for each node, which `tasks` gives by id. `workOf` returns the node's function,
 * capture or module's flow. Labels may give what `toGraphlib` puts in them.
 */
export function fromGraphlib<Input = void, Label = any>(
  graph: GraphSource<Label>,
  workOf: (id: string, label: Label) => Work<Input> | Recipe<Input>,
): Flow<Input> & { readonly tasks: ReadonlyMap<string, Task> } {
  warnOfExtras("fromGraphlib", arguments, 2);
  if (typeof graph?.isDirected !== "function" || !graph.isDirected()) {
    throw invalid("fromGraphlib", "graph", "a directed graphlib Graph", graph);
  }
  requireFunction("fromGraphlib", "workOf", workOf);
  const flow = new Flow<Input>(nameIn(graph.graph(), "name") ?? "graph");
  const tasks = new Map<string, Task>();
  const labelOf = (id: string): Partial<NodeLabel> => graph.node(id) ?? {};
  const indexOf = (id: string): number => labelOf(id).index ?? Number.MAX_SAFE_INTEGER;
  for (const id of graph.nodes().toSorted((a, b) => indexOf(a) - indexOf(b))) {
    tasks.set(id, addTask(flow, id, labelOf(id), workOf(id, graph.node(id))));
  }
  for (const { v, w } of edgesByChoice(graph)) tasks.get(v)!.precede(tasks.get(w)!);
  return Object.assign(flow, { tasks });
}

function nameIn(label: unknown, key: string): string | undefined {
  const name = typeof label === "string" ? label : (label as Record<string, unknown>)?.[key];
  return typeof name === "string" ? name : undefined;
}

function whereNode(id: string): string {
  return `fromGraphlib: node ${JSON.stringify(id)}`;
}

function isWork(value: any): boolean {
  return typeof value === "function" || value instanceof Flow || value?.[queuedWork] !== undefined;
}

function addTask(flow: AnyFlow, id: string, label: Partial<NodeLabel>, given: any): Task {
  const where = whereNode(id);
  const isRecipe = isRecord(given) && !isWork(given) && !isThenable(given);
  const recipe: any = isRecipe ? given : { work: given };
  requireOptions(where, recipe, RECIPE_KEYS);
  if (recipe.work !== undefined && recipe.build !== undefined) {
    const message = `${where}: give work or build, not both. Only a subflow takes build.`;
    throw new FlowError("INVALID_ARGUMENT", message);
  }
  const { build, work = build, ...options } = { priority: label.priority, ...recipe };
  const name = nameIn(label, "label") ?? id;
  const kind = build === undefined ? label.kind : "subflow";
  if (kind === "condition" || kind === "multi-condition" || kind === "subflow") {
    requireFunction(where, `the work of a ${kind}`, work);
    return flow[kind === "multi-condition" ? "multiCondition" : kind](name, work, options);
  }
  if (!isWork(work)) {
    throw invalid(where, "what workOf returns", "a function, a capture or a Flow", work);
  }
  return work instanceof Flow ? flow.module(name, work, options) : flow.task(name, work, options);
}

/** The edges in their own order, but for those with choices, which trade places to follow them. */
function edgesByChoice(graph: GraphSource<unknown>): { v: string; w: string }[] {
  const edges = graph.edges();
  const choices = edges.map((edge) => (graph.edge(edge) as EdgeLabel | undefined)?.choice);
  const places = new Map<string, number[]>();
  for (const [place, { v }] of edges.entries()) {
    if (!places.has(v)) places.set(v, []);
    places.get(v)!.push(place);
  }
  const ordered = edges.slice();
  for (const [id, own] of places) {
    if (own.every((place) => choices[place] === undefined)) continue;
    const sorted = own.toSorted((a, b) => choices[a]! - choices[b]!);
    if (sorted.some((place, choice) => choices[place] !== choice)) {
      throw new FlowError(
        "INVALID_ARGUMENT",
        `fromGraphlib: the edges out of ${JSON.stringify(id)} have the choices ` +
          `${own.map((place) => String(choices[place])).join(", ")}. Number them from 0 ` +
          `to ${own.length - 1}, or give none a choice.`,
      );
    }
    // Any other task would run all its successors.
    const kind = (graph.node(id) as Partial<NodeLabel> | undefined)?.kind;
    if (kind !== "condition" && kind !== "multi-condition") {
      const name = "its edges have choices, so its kind";
      throw invalid(whereNode(id), name, '"condition" or "multi-condition"', kind);
    }
    for (const [choice, place] of own.entries()) ordered[place] = edges[sorted[choice]];
  }
  return ordered;
}
