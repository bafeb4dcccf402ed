// `npm start` on bcsstk16, from opening the device to the answer. Each sample is a new process.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { median, requireClose, type Row } from "../harness.js";
import type { Job, Setup } from "../jobs.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const TOLERANCES = { f64: 1e-8, f32: 1e-5 };
const MATRICES = process.env.FLOW_MATRICES;

function solve(backend: string, dtype: "f32" | "f64", caches: NodeJS.ProcessEnv = {}): number {
  const options = [
    resolve(MATRICES!, "bcsstk16.mtx"),
    "--backend",
    backend,
    "--dtype",
    dtype,
    "--json",
  ];
  const output = execFileSync(
    process.execPath,
    ["--import=tsx", "packages/blas/src/cli/main.ts", ...options],
    {
      cwd: ROOT,
      // The source resolves the packages through the root's paths, which the benchmarks turn off.
      env: { ...process.env, ...caches, TSX_TSCONFIG_PATH: join(ROOT, "tsconfig.json") },
      encoding: "utf8",
      stdio: "pipe",
    },
  );
  const { residual, seconds } = JSON.parse(output.trim().split("\n").at(-1)!);
  requireClose(`bcsstk16 in ${dtype}`, residual, TOLERANCES[dtype]);
  return seconds;
}

/** The seconds with empty caches, Flow's and the CUDA driver's, and then with what that run left. */
function solveTwice(backend: string): number[] {
  const folder = mkdtempSync(join(tmpdir(), "flow-cache-"));
  const caches = { XDG_CACHE_HOME: folder, CUDA_CACHE_PATH: join(folder, "driver") };
  try {
    return [solve(backend, "f64", caches), solve(backend, "f64", caches)];
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function rowOf(work: string, ours: number, bound: number): Row {
  return { work, unit: "s", ours, higherIsBetter: false, target: { bound } };
}

function job(work: string, measure: (work: string) => Row[]): Job {
  return {
    work,
    async measure() {
      if (MATRICES) return measure(work);
      console.error("SKIPPED: set FLOW_MATRICES to a folder with SuiteSparse's bcsstk16.mtx.");
      return [];
    },
  };
}

export default function solver({ quick, backend }: Setup): Job[] {
  const length = quick ? 1 : 3;
  if (backend === "webgpu") {
    // Each process compiles its kernels again, though the driver may keep some of that work on disk.
    return (["f64", "f32"] as const).map((dtype) =>
      job(`bcsstk16 in ${dtype}, compiling included`, (work) => {
        const samples = Array.from({ length }, () => solve(backend, dtype));
        return [{ ...rowOf(work, Math.max(...samples), 2), note: `worst of ${length}` }];
      }),
    );
  }
  return [
    job("bcsstk16 in f64, with a cold and a warm cache", () => {
      const samples = Array.from({ length }, () => solveTwice(backend));
      return [
        rowOf("bcsstk16 in f64, with a cold cache", median(samples.map(([cold]) => cold)), 1.5),
        rowOf("bcsstk16 in f64, with a warm cache", median(samples.map(([, warm]) => warm)), 0.4),
      ];
    }),
  ];
}
