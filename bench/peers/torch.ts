// Runs a script of this folder under PyTorch, which stands for cuBLAS and CUDA graphs.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { ABSENT } from "../harness.js";

/** Hands `request` to the script, and gives the figures that it prints; none if it cannot run here. */
export function askTorch(script: string, request: object): Partial<Record<string, number>> {
  const path = fileURLToPath(new URL(script, import.meta.url));
  const { status, stdout, stderr, error } = spawnSync(
    "python3",
    ["-B", path, JSON.stringify(request)],
    {
      encoding: "utf8",
    },
  );
  if (error || status === ABSENT) return {};
  if (status !== 0) throw new Error(`${script} failed:\n${stderr}`);
  return JSON.parse(stdout);
}
