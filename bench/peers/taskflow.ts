// C++ Taskflow, which is only headers. They come from conda-forge, unless FLOW_TASKFLOW names their folder.
import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export interface Timing {
  readonly seconds: number;
  readonly cpuSeconds: number;
}

export type Taskflow = (
  shape: "chain" | "wavefront",
  size: number,
  samples: number,
) => Promise<Timing>;

const run = promisify(execFile);
const pathOf = (file: string): string => fileURLToPath(new URL(file, import.meta.url));

function isInstalled(program: string): Promise<boolean> {
  return run(program, ["--version"]).then(
    () => true,
    () => false,
  );
}

async function findHeaders(): Promise<string | undefined> {
  if (process.env.FLOW_TASKFLOW) return process.env.FLOW_TASKFLOW;
  const folder = pathOf("../../.cache/taskflow");
  if (!existsSync(join(folder, "include/taskflow"))) {
    if (!(await isInstalled("micromamba"))) return undefined;
    const source = ["--override-channels", "-c", "conda-forge", "--no-deps"];
    await run("micromamba", ["create", "-y", "-p", folder, ...source, "taskflow"]);
  }
  return join(folder, "include");
}

/** Undefined if this machine lacks g++, or a way to the headers. */
export async function compileTaskflow(): Promise<Taskflow | undefined> {
  const headers = (await isInstalled("g++")) && (await findHeaders());
  if (!headers) return undefined;
  const folder = mkdtempSync(join(tmpdir(), "flow-peer-"));
  process.once("exit", () => rmSync(folder, { recursive: true }));
  const program = join(folder, "taskflow");
  const flags = ["-O2", "-DNDEBUG", "-std=c++20", "-pthread", "-I", headers, "-o", program];
  await run("g++", [...flags, pathOf("cpp/taskflow.cpp")]);
  return async (...words) => JSON.parse((await run(program, words.map(String))).stdout);
}
