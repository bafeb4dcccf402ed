// Flows and recordings for the tests of reports.
import { Executor, Flow } from "@flow/core";
import { record } from "@flow/core/report";
import { tensor } from "@flow/gpu";
import { expect } from "chai";
import { AWKWARD_NAMES } from "../../packages/core/test/helpers/pictures.js";
import { nothing } from "../../packages/core/test/helpers/waiting.js";

export const LENGTH = 64;

export const vector = (name) => tensor(new Float32Array(LENGTH).fill(1), { name });

export async function recorded(flow) {
  const executor = new Executor();
  const recording = record(executor);
  await executor.run(flow).catch((error) => expect(error.cause.message).to.include("on purpose"));
  return recording.stop();
}

export function flowOf(...captures) {
  const flow = new Flow("captures");
  let after = [];
  for (const [i, capture] of captures.entries()) after = [flow.task(`c${i}`, capture, { after })];
  return flow;
}

/** Each name is that of a task, of a module and of the flow in it. */
export function awkwardFlow() {
  const flow = new Flow(AWKWARD_NAMES[4]);
  for (const name of AWKWARD_NAMES) {
    const inner = new Flow(name);
    inner.task(name, nothing);
    flow.module(name, inner);
  }
  return flow;
}
