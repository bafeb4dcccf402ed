// Builds and runs cusparse.cu, where there are nvcc and an NVIDIA GPU.
import { execFile, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import type { BlockRows, DenseLayout } from "../suites/sparse/matrices.js";

const run = promisify(execFile);

export interface Fastest {
  readonly seconds: number;
  readonly method: string;
}

export interface Cusparse {
  /** The fastest method for each layout. They all have the same number of columns. */
  time(A: BlockRows, B: Float32Array, layouts: DenseLayout[], copies: number): Promise<Fastest[]>;
  dispose(): void;
}

function succeeds(command: string, flag: string): boolean {
  return spawnSync(command, [flag]).status === 0;
}

/** Starts to compile and returns at once; undefined where cuSPARSE cannot run. */
export function startCusparse(): Cusparse | undefined {
  if (!succeeds("nvidia-smi", "-L") || !succeeds("nvcc", "--version")) return undefined;
  const folder = mkdtempSync(join(tmpdir(), "flow-cusparse-"));
  const program = join(folder, "cusparse");
  const source = fileURLToPath(new URL("cusparse.cu", import.meta.url));
  const built = run("nvcc", ["-O2", "-std=c++17", source, "-lcusparse", "-o", program]);
  // The first call of `time` reports a failure.
  built.catch(() => {});
  return {
    async time({ size, block, rowPtr, colInd, values }, dense, layouts, copies) {
      for (const [name, array] of Object.entries({ rowPtr, colInd, values, dense })) {
        writeFileSync(join(folder, name), array);
      }
      await built;
      const numbers = [size, ...block, layouts[0].columns, copies].map(String);
      const orders = layouts.map(({ columnMajor }) => (columnMajor ? "columns" : "rows"));
      const { stdout } = await run(program, [folder, ...numbers, ...orders]);
      return Array.from(stdout.matchAll(/^([\d.]+) (.+)$/gm), ([, seconds, method]) => ({
        seconds: Number(seconds),
        method,
      }));
    },
    dispose: () => rmSync(folder, { recursive: true, force: true }),
  };
}
