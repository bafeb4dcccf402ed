// The command line's course: options, matrix, device, solution, and what to tell the user.
import { writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { Executor, type FlowError } from "@flow/core";
import { record, toHtml } from "@flow/core/report";
import { type Device, openDevice } from "@flow/gpu";
import { fileProblem, outputProblem } from "./files.js";
import { matrixFile, poisson } from "./matrices.js";
import { type Options, parseOptions, USAGE, UsageError } from "./options.js";
import { type Outcome, type Solution, solve, type System } from "./solve.js";
import { NOT_DEFINITE, systemOf } from "./system.js";

export interface Terminal {
  /** Where relative paths start. */
  readonly folder: string;
  readonly signal: AbortSignal;
  readonly print: (line: string) => void;
  readonly warn: (line: string) => void;
}

const GRID_SIDE = 128;
const PROGRESS_INTERVAL_MS = 250;

const short = (value: number): string => value.toExponential(2);

async function load(host: Device, options: Options, { folder, print }: Terminal): Promise<System> {
  const { file, dtype } = options;
  const name = file ?? `Poisson problem on a ${GRID_SIDE}×${GRID_SIDE} grid`;
  try {
    const source =
      file === undefined ? poisson(GRID_SIDE) : await matrixFile(resolve(folder, file));
    const system = await systemOf(host, source, options);
    const { A, working } = system;
    const blocks = options.block ? `, in ${working.block.join("×")} blocks` : "";
    print(`Matrix      ${name}: ${A.shape.join("×")}, ${A.values.size} entries, ${dtype}${blocks}`);
    return system;
  } catch (cause) {
    throw new Error(`${name}: ${(cause as Error).message}`, { cause });
  }
}

function describeDevice({ info }: Device<string>): string {
  if (info.backend === "cuda") return `${info.name} (CUDA)`;
  if (info.backend === "webgpu") return `${info.name} (WebGPU${info.software ? ", software" : ""})`;
  return info.reason ? `no GPU, so using the host (${info.reason})` : "the host";
}

function progressPrinter({ print }: Terminal): (iterations: number, estimate: number) => void {
  let last = -Infinity;
  return (iterations, estimate) => {
    if (performance.now() - last < PROGRESS_INTERVAL_MS) return;
    last = performance.now();
    print(`  iteration ${iterations}: residual about ${short(estimate)}`);
  };
}

function explainFailure({ outcome, iterations, residual }: Solution, options: Options): string {
  const inF32 = options.dtype === "f32";
  const shortfall = `${short(residual)}, above the tolerance of ${options.tolerance}`;
  const causes: Partial<Record<Outcome, string>> = {
    indefinite: `${NOT_DEFINITE}${inF32 ? " in f32" : ""}: p·Ap ≤ 0 at iteration ${iterations}.`,
    overflowed: `the numbers overflowed at iteration ${iterations}. Scale the matrix.`,
    stagnated: `the residual has stagnated at ${shortfall}. Ask for a larger one.`,
    exhausted: `after ${iterations} iterations the residual is still ${shortfall}.`,
  };
  return `No convergence: ${causes[outcome]}${inF32 ? " It may go better with --dtype f64." : ""}`;
}

function printSummary(solution: Solution, seconds: number, { print }: Terminal): void {
  print(`Iterations  ${solution.iterations}`);
  print(`Time        ${seconds.toFixed(3)} s, from opening the device, compiling included`);
  print(`Residual    ${short(solution.residual)} (‖b − A·x‖ / ‖b‖, recomputed in f64)`);
}

function jsonOf(
  { info }: Device<string>,
  solution: Solution,
  seconds: number,
  options: Options,
): string {
  const { iterations, residual, outcome } = solution;
  const setting = { backend: info.backend, device: info.name, dtype: options.dtype };
  const converged = outcome === "converged";
  return JSON.stringify({ ...setting, iterations, residual, converged, seconds });
}

/** Starts to record, if a report is wanted and can be written. Gives the function that writes it. */
async function startReport(
  executor: Executor,
  { report, file }: Options,
  { folder, print }: Terminal,
): Promise<(() => Promise<void>) | undefined> {
  if (report === undefined) return undefined;
  const path = resolve(folder, report);
  const unwritable = (why: string) => new Error(`The report cannot be written: ${why}`);
  const problem = await outputProblem(path, file && resolve(folder, file));
  if (problem) throw unwritable(`${problem} Give --report another path.`);
  const recording = record(executor);
  return async () => {
    await writeFile(path, toHtml(recording.stop())).catch((error: unknown) => {
      throw unwritable(fileProblem(error, path));
    });
    print(`Report      ${report}`);
  };
}

async function solveAndTell(options: Options, terminal: Terminal): Promise<void> {
  const { print, signal } = terminal;
  const executor = new Executor();
  const writeReport = await startReport(executor, options, terminal);
  const host = await openDevice({ backend: "host" });
  const system = await load(host, options, terminal);
  signal.throwIfAborted();

  const { backend, tolerance } = options;
  const started = performance.now();
  const device = await openDevice({ backend }).catch((error: FlowError) => {
    if (error.code !== "NO_ADAPTER") throw error;
    const kind = backend === "cuda" ? "CUDA" : "WebGPU";
    throw new Error(`No ${kind} device: ${(error.cause as Error).message}. Try --backend host.`);
  });
  let solution, seconds;
  try {
    print(`Device      ${describeDevice(device)}`);
    const maxIterations = Math.max(1000, 10 * system.b.size);
    const onProgress = progressPrinter(terminal);
    const settings = { device, host, executor, signal, tolerance, maxIterations, onProgress };
    solution = await solve(system, settings);
    seconds = (performance.now() - started) / 1000;
    printSummary(solution, seconds, terminal);
  } finally {
    await device.close();
    // A run that failed is worth a look too.
    await writeReport?.();
  }
  if (options.json) print(jsonOf(device, solution, seconds, options));
  if (solution.outcome !== "converged") throw new Error(explainFailure(solution, options));
}

/** Gives the exit status. */
export async function runSolver(args: string[], terminal: Terminal): Promise<number> {
  try {
    const options = parseOptions(args);
    if (options.help) terminal.print(USAGE);
    else await solveAndTell(options, terminal);
    return 0;
  } catch (error) {
    if (terminal.signal.aborted) {
      terminal.warn("Interrupted.");
      return 130;
    }
    const isUsage = error instanceof UsageError;
    terminal.warn(`${(error as Error).message}${isUsage ? " See npm start -- --help." : ""}`);
    return isUsage ? 2 : 1;
  }
}
