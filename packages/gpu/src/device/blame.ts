import { FlowError } from "@flow/core";
import type { Plan } from "../compiler/plan.js";
import { DataFailure } from "../compiler/verdict.js";

const FAULTS_OF_THE_DEVICE = [
  "OUT_OF_MEMORY",
  "LIMIT_EXCEEDED",
  "GPU_ERROR",
  "DEVICE_LOST",
  "SPOILED",
];
/** Their messages tell how to make the same work succeed. */
const RETRIED = ["OUT_OF_MEMORY", "LIMIT_EXCEEDED", "DEVICE_LOST"];
const MOST_NAMES = 6;

/** Whether work failed on its data, or read what such work had spoiled. */
export function comesFromData(error: unknown): boolean {
  const isSpoiled = error instanceof FlowError && error.code === "SPOILED";
  return (isSpoiled ? error.cause : error) instanceof DataFailure;
}

/** A device does not say which command it failed on, so its error names all the candidates. */
export function blame(plans: readonly Plan[], error: unknown): unknown {
  if (!(error instanceof FlowError) || !FAULTS_OF_THE_DEVICE.includes(error.code)) return error;
  const names = [...new Set(plans.flatMap(({ origins }) => origins.map(({ name }) => name)))];
  const shown = names.length > MOST_NAMES ? [...names.slice(0, MOST_NAMES), "…"] : names;
  // Mending the cause is not enough for a run that updates a tensor.
  const then = RETRIED.includes(error.code)
    ? " Before you run it again, overwrite the tensors that it updates."
    : "";
  const message = `${shown.join(", ") || "run"}: ${error.message}${then}`;
  return new FlowError(error.code, message, { cause: error.cause });
}
