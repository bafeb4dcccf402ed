// What the command says while it solves, and after.
import type { Device } from "@flow/gpu";
import type { Solution, SolveOptions } from "../solvers/solve/options.js";
import type { Options } from "./options.js";
import type { Terminal } from "./terminal.js";

type Info = Device<string>["info"];

export interface Outcome {
  readonly device: Info;
  readonly solution: Solution;
  readonly seconds: number;
  /** Why the solution falls short, if it does. */
  readonly failure?: string;
}

const PROGRESS_INTERVAL_MS = 100;

const short = (value: number): string => value.toExponential(2);

export function describeDevice({ backend, name, software, reason }: Info): string {
  if (backend === "cuda") return `${name} (CUDA)`;
  if (backend === "webgpu") return `${name} (WebGPU${software ? ", software" : ""})`;
  return reason ? `no GPU, so using the host (${reason})` : "the host";
}

export function progressLine({ showStatus }: Terminal): SolveOptions["onProgress"] {
  let last = -Infinity;
  return ({ method, iterations, residual }) => {
    if (performance.now() - last < PROGRESS_INTERVAL_MS) return;
    last = performance.now();
    showStatus?.(`${method}, iteration ${iterations}: residual about ${short(residual)}`);
  };
}

export function printSummary({ solution, seconds }: Outcome, { print }: Terminal): void {
  const { method, preconditioner, iterations, residual } = solution;
  print(`Method      ${method}${preconditioner === "none" ? "" : `, with ${preconditioner}`}`);
  const needsReason = method === "direct" && iterations > 1;
  print(`Iterations  ${iterations}${needsReason ? ", by all the methods that were tried" : ""}`);
  print(`Time        ${seconds.toFixed(3)} s, from opening the device, compiling included`);
  print(`Residual    ${short(residual)} (‖b − A·x‖ / ‖b‖, recomputed in f64)`);
}

export function jsonOf(
  { device, solution, seconds, failure }: Outcome,
  { dtype }: Options,
): string {
  const { method, preconditioner, iterations, residual } = solution;
  const setting = { backend: device.backend, device: device.name, dtype };
  const result = { iterations, residual, converged: !failure, seconds };
  return JSON.stringify({ ...setting, ...result, method, preconditioner });
}
