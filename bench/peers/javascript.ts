// Runs a JavaScript GPU library in a process of its own, since each wants a browser's globals.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { ABSENT, reportFailure } from "../harness.js";

export interface Request {
  /** The edge of a square product, and how many of those make one sample. */
  readonly size: number;
  readonly copies: number;
  /** Batch sizes for the perceptron, and how many awaited runs make one sample. */
  readonly batches: readonly number[];
  readonly runs: number;
}

/** Gives seconds under the keys `gemm` and, for tfjs, `mlp BATCH`; none if the peer cannot run here. */
export function askJavaScript(
  peer: "tfjs" | "jax",
  request: Request,
): Partial<Record<string, number>> {
  const path = fileURLToPath(new URL(`javascript/${peer}.ts`, import.meta.url));
  const words = [...process.execArgv, path, JSON.stringify(request)];
  const { status, stdout, stderr } = spawnSync(process.execPath, words, { encoding: "utf8" });
  if (status === ABSENT) return {};
  if (status !== 0 && stderr.includes("MODULE_NOT_FOUND")) {
    console.error(`SKIPPED: the peer ${peer} is not installed whole.`);
    return {};
  }
  if (status === 0) return JSON.parse(stdout.trim().split("\n").at(-1)!);
  reportFailure(peer, stderr);
  const keys = ["gemm", ...request.batches.map((batch) => `mlp ${batch}`)];
  return Object.fromEntries(keys.map((key) => [key, NaN]));
}
