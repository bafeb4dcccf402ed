// The command's course: options, files, device, solution, and what to tell the user.
import { Executor, FlowError } from "@flow/core";
import { record, toHtml } from "@flow/core/report";
import { type Device, openDevice } from "@flow/gpu";
import { SolveError } from "../solvers/solve/errors.js";
import { solveOn } from "../solvers/solve.js";
import { forCommand } from "./advice.js";
import { writeWhole } from "./files.js";
import { type Options, parseOptions, UsageError, usageOf } from "./options.js";
import { checkOutputs, writeOutput } from "./outputs.js";
import { describeDevice, jsonOf, type Outcome, printSummary, progressLine } from "./summary.js";
import { type System, systemOf } from "./system.js";
import type { Terminal } from "./terminal.js";
import { writeVectors } from "./vectors.js";

function open({ backend }: Options): Promise<Device<string>> {
  return openDevice({ backend }).catch((error: FlowError) => {
    if (error.code !== "NO_ADAPTER") throw error;
    const kind = backend === "cuda" ? "CUDA" : "WebGPU";
    throw new Error(`No ${kind} device: ${(error.cause as Error).message}. Try --backend host.`);
  });
}

/** Falling short is an outcome too, with the best solution that there was. */
async function attempt(
  executor: Executor,
  { A, b, x0 }: System,
  options: Options,
  terminal: Terminal,
): Promise<Outcome> {
  const { method, preconditioner, tolerance, dtype } = options;
  const { maxIterations = Math.max(1000, 10 * A.shape[0]) } = options;
  const started = performance.now();
  const device = await open(options);
  const outcome = () => ({ device: device.info, seconds: (performance.now() - started) / 1000 });
  try {
    terminal.print(`Device      ${describeDevice(device.info)}`);
    terminal.showStatus?.("Setting up…");
    const solution = await solveOn(executor, device, A, b, {
      method,
      preconditioner,
      tolerance,
      maxIterations,
      x0,
      precision: dtype === "f32" ? dtype : undefined,
      signal: terminal.signal,
      onProgress: progressLine(terminal),
    });
    return { ...outcome(), solution };
  } catch (error) {
    if (!(error instanceof FlowError)) throw error;
    const failure = forCommand(error.message);
    if (error instanceof SolveError) return { ...outcome(), solution: error.solution, failure };
    throw new Error(failure, { cause: error });
  } finally {
    terminal.showStatus?.("");
    await device.close();
  }
}

async function solveAndTell(options: Options, terminal: Terminal): Promise<void> {
  await checkOutputs(options, terminal);
  const system = await systemOf(options, terminal);
  terminal.signal.throwIfAborted();

  const executor = new Executor();
  const recording = options.report === undefined ? undefined : record(executor);
  const writeReport = (path: string) => writeWhole(path, toHtml(recording!.stop()));
  let outcome: Outcome;
  try {
    outcome = await attempt(executor, system, options, terminal);
    printSummary(outcome, terminal);
    const { solution, failure } = outcome;
    if (!failure) await writeOutput("out", (to) => writeVectors(to, solution.x), options, terminal);
  } finally {
    // A run that failed is worth a look too.
    await writeOutput("report", writeReport, options, terminal);
  }
  if (options.json) terminal.print(jsonOf(outcome, options));
  if (!outcome.failure) return;
  const unwritten = options.out ? ` Nothing was written to ${options.out}.` : "";
  throw new Error(`Not solved: ${outcome.failure}${unwritten}`);
}

/** Gives the exit status. */
export async function runCommand(args: string[], terminal: Terminal): Promise<number> {
  try {
    const options = parseOptions(args, terminal);
    if (options.help) terminal.print(usageOf(terminal.command));
    else await solveAndTell(options, terminal);
    return 0;
  } catch (error) {
    if (terminal.signal.aborted) {
      terminal.warn("Interrupted.");
      return 130;
    }
    const isUsage = error instanceof UsageError;
    terminal.warn(
      `${(error as Error).message}${isUsage ? ` See ${terminal.command} --help.` : ""}`,
    );
    return isUsage ? 2 : 1;
  }
}
