// The command line's course: options, matrix, device, solution, and what to tell the user.
import { writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { Executor, type FlowError } from "@flow/core";
import { record, toHtml } from "@flow/core/report";
import { type Device, openDevice } from "@flow/gpu";
import { fileProblem, matrixFile, poisson } from "./matrices.js";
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

function describeDevice({ info }: Device): string {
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

function printSummary(
  device: Device,
  solution: Solution,
  seconds: number,
  options: Options,
  { print }: Terminal,
): void {
  const { iterations, residual, outcome } = solution;
  print(`Iterations  ${iterations}`);
  print(`Time        ${seconds.toFixed(3)} s, from opening the device, compiling included`);
  print(`Residual    ${short(residual)} (‖b − A·x‖ / ‖b‖, recomputed in f64)`);
  if (options.report !== undefined) print(`Report      ${options.report}`);
  if (!options.json) return;
  const { backend, name } = device.info;
  const setting = { backend, device: name, dtype: options.dtype };
  const converged = outcome === "converged";
  print(JSON.stringify({ ...setting, iterations, residual, converged, seconds }));
}

/** Starts to record, and gives the function that writes the page. */
function startReport(executor: Executor, path: string): () => Promise<void> {
  const recording = record(executor);
  return () =>
    writeFile(path, toHtml(recording.stop())).catch((error: unknown) => {
      throw new Error(`The report cannot be written: ${fileProblem(error, path)}`);
    });
}

async function solveAndTell(options: Options, terminal: Terminal): Promise<void> {
  const { folder, print, signal } = terminal;
  const host = await openDevice({ backend: "host" });
  const system = await load(host, options, terminal);
  signal.throwIfAborted();

  const executor = new Executor();
  const { report, backend, tolerance } = options;
  const writeReport =
    report === undefined ? undefined : startReport(executor, resolve(folder, report));
  const started = performance.now();
  const device = await openDevice({ backend }).catch((error: FlowError) => {
    if (error.code !== "NO_ADAPTER") throw error;
    throw new Error(`No WebGPU device: ${(error.cause as Error).message}. Try --backend host.`);
  });
  try {
    print(`Device      ${describeDevice(device)}`);
    const maxIterations = Math.max(1000, 10 * system.b.size);
    const onProgress = progressPrinter(terminal);
    const settings = { device, host, executor, signal, tolerance, maxIterations, onProgress };
    const solution = await solve(system, settings);
    printSummary(device, solution, (performance.now() - started) / 1000, options, terminal);
    if (solution.outcome !== "converged") throw new Error(explainFailure(solution, options));
  } finally {
    await device.close();
    // A run that failed is worth a look too.
    await writeReport?.();
  }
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
