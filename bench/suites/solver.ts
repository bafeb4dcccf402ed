// `npm start` on bcsstk16, from opening the device to the answer. Each sample is a new process, so it
// compiles its kernels again, though the driver may keep some of that work on disk.
import { execFileSync } from "node:child_process";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { requireClose, type Row, type Settings } from "../harness.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

function solve(file: string, dtype: string, tolerance: number): number {
  const command = ["--import=tsx", "examples/solver/main.ts", file, "--dtype", dtype, "--json"];
  const output = execFileSync(process.execPath, command, {
    cwd: ROOT,
    // The examples resolve the packages through the root's paths, which the benchmarks turn off.
    env: { ...process.env, TSX_TSCONFIG_PATH: join(ROOT, "tsconfig.json") },
    encoding: "utf8",
    stdio: "pipe",
  });
  const { residual, seconds } = JSON.parse(output.trim().split("\n").at(-1)!);
  requireClose(`bcsstk16 in ${dtype}`, residual, tolerance);
  return seconds;
}

export default async function* solver({ quick }: Settings): AsyncIterable<Row> {
  const folder = process.env.FLOW_MATRICES;
  if (!folder) {
    console.error("SKIPPED: set FLOW_MATRICES to a folder with SuiteSparse's bcsstk16.mtx.");
    return;
  }
  for (const [dtype, tolerance] of [
    ["f64", 1e-8],
    ["f32", 1e-5],
  ] as const) {
    const samples = Array.from({ length: quick ? 1 : 3 }, () =>
      solve(resolve(folder, "bcsstk16.mtx"), dtype, tolerance),
    );
    yield {
      work: `bcsstk16 in ${dtype}, compiling included`,
      note: `worst of ${samples.length}`,
      unit: "s",
      ours: Math.max(...samples),
      higherIsBetter: false,
      target: { bound: 2 },
    };
  }
}
