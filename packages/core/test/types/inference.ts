// Compiled, never run.

import {
  Executor,
  Flow,
  parallel,
  pipeline,
  type Resource,
  type RunResult,
  serial,
  type Task,
  TaskError,
} from "@flow/core";
import type { PerRun, Queueable } from "@flow/core/internal";
import type { Observable } from "rxjs";

type Same<A, B> =
  (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function typeOf<Actual>(value: Actual): {
  is<Expected>(proof: Same<Actual, Expected>): void;
};
declare const capture: Queueable;

const executor = new Executor();
const plain = new Flow("plain");
const flow = new Flow<{ path: string }>("with input");

// Values
const text = flow.task("text", async ({ input }) => input.path);
const length = flow.task("length", ({ get }) => get(text).length, { after: [text] });
typeOf(text).is<Task<string>>(true);
typeOf(length.succeed(text)).is<Task<number>>(true);
typeOf(flow.task("capture", capture)).is<Task<void>>(true);
typeOf((await executor.run(flow, { input: { path: "" } })).get(length)).is<number>(true);
// @ts-expect-error: a task's value has one type
text satisfies Task<number>;

// Lists of inputs
const both = flow.task("both", [text, length], async (values, { input, attempt }) => {
  typeOf(values).is<[string, number]>(true);
  return { path: input.path, attempt };
});
typeOf(both).is<Task<{ path: string; attempt: number }>>(true);
flow.task("many", [length, length].slice(), (values) => typeOf(values).is<number[]>(true));
flow.task("options", [length], ([n]) => n + 1, { retry: 2, after: [text] });
// @ts-expect-error: there is no second value
flow.task("short", [text], ([a, b]) => a + b);

// forEach
const lengths = flow.forEach(
  "lengths",
  ({ input }) => input.path.split("/"),
  async (part, { input }, index) => part.length + input.path.length + index,
  { concurrency: 2, timeoutMs: 5 },
);
typeOf(lengths).is<Task<number[]>>(true);
declare const lines: Promise<AsyncIterable<string>>;
const echoes = flow.forEach(
  "async",
  () => lines,
  (line) => line,
);
typeOf(echoes).is<Task<string[]>>(true);
// @ts-expect-error: the items come from a function
flow.forEach("list", [1], (n) => n);

// Options
declare const resource: Resource;
flow.task("retry", () => 1, { retry: { times: 2, when: (error) => error instanceof Error } });
flow.subflow("lists", () => {}, { reads: [resource], writes: [resource] });
// @ts-expect-error: a capture has no attempts
flow.task("capture", capture, { retry: 1 });
// @ts-expect-error: nor has a subflow
flow.subflow("subflow", () => {}, { timeoutMs: 1 });
// @ts-expect-error: not anything is a resource
flow.task("object", () => 1, { reads: [{}] });

// Cleanups
declare const file: AsyncDisposable & { size: number };
typeOf(flow.task("use", ({ use }) => use(file).size)).is<Task<number>>(true);
// @ts-expect-error: a promise is not disposable
flow.task("promise", ({ use }) => use(Promise.resolve(file)));

// Work for each run
declare const forNumbers: PerRun<number>;
// @ts-expect-error: it is for another input
flow.task("wrong", forNumbers);

// Failures
await executor.run(plain, { onError: "continue" }).catch((error: unknown) => {
  if (!(error instanceof TaskError)) return;
  typeOf(error.result.get(length)).is<number>(true);
  typeOf(error.errors[0].task).is<Task>(true);
});

// Inputs
await executor.run(plain);
await executor.run(plain, { until: (result) => result.get(length) > 0 });
// @ts-expect-error: the input is required
await executor.run(flow);
// @ts-expect-error: the input is required
await executor.run(flow, { times: 2 });
// @ts-expect-error: the input has the wrong type
await executor.run(flow, { input: { path: 1 } });
// @ts-expect-error: this flow takes no input
await executor.run(plain, { input: 1 });
// @ts-expect-error: times or until
await executor.run(plain, { times: 2, until: () => true });

// Conditions
flow.condition("async", async () => 0);
flow.multiCondition("many", () => [0, 1]);
// @ts-expect-error: a boolean is no index
flow.condition("boolean", () => true);

// Nesting
const sized = new Flow<number>("sized");
typeOf(flow.module("none", plain)).is<Task<RunResult>>(true);
flow.module("sized", sized, { input: ({ input }) => input.path.length });
// @ts-expect-error: the module's input is required
flow.module("missing", sized);
// @ts-expect-error: the module's input has the wrong type
flow.module("wrong", sized, { input: ({ input }) => input.path });
flow.subflow("child", (child) => typeOf(child).is<Flow<{ path: string }>>(true));

// Events
executor.events.subscribe((event) => {
  if (event.type === "task-end") typeOf(event.task).is<Task>(true);
});

// Pipelines
declare const paths: AsyncIterable<string>;
const flags = pipeline(
  paths,
  { lines: 2 },
  serial(async (path) => path.length),
  parallel((size, { line }) => ({ size, line })),
  serial(({ size, line }) => size > line),
);
typeOf(flags).is<Observable<boolean>>(true);
typeOf(pipeline([1], { lines: 1 })).is<Observable<number>>(true);
const halve = serial((n: number) => n / 2);
// @ts-expect-error: the stage does not take what the source gives
pipeline(paths, { lines: 1 }, halve);
