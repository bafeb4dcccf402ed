import { FlowError } from "@flow/core";
import type { Plan } from "../compiler/plan.js";

const FAULTS_OF_THE_DEVICE = [
  "OUT_OF_MEMORY",
  "LIMIT_EXCEEDED",
  "GPU_ERROR",
  "DEVICE_LOST",
  "SPOILED",
];
const MOST_NAMES = 6;

/** A device does not say which command it failed on, so its error names all the candidates. */
export function blame(plans: readonly Plan[], error: unknown): unknown {
  if (!(error instanceof FlowError) || !FAULTS_OF_THE_DEVICE.includes(error.code)) return error;
  const names = [...new Set(plans.flatMap(({ origins }) => origins.map(({ name }) => name)))];
  const shown = names.length > MOST_NAMES ? [...names.slice(0, MOST_NAMES), "…"] : names;
  const message = `${shown.join(", ") || "run"}: ${error.message}`;
  return new FlowError(error.code, message, { cause: error.cause });
}
