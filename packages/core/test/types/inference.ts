// Compiled, never run.

import { Executor, Flow, parallel, pipeline, type RunResult, serial, type Task } from "@flow/core";
import type { Queueable } from "@flow/core/internal";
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
