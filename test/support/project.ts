// The checkout, its packages, and child processes.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const TSC = join(ROOT, "node_modules/typescript/bin/tsc");

export const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

export const MANIFESTS = ["core", "gpu", "blas"].map((name) =>
  readJson(ROOT, "packages", name, "package.json"),
);

/** Such as "@flow/blas/io". */
export const ENTRIES = MANIFESTS.flatMap(({ name, exports }) =>
  Object.keys(exports).map((subpath) => name + subpath.slice(1)),
);
export const PUBLIC_ENTRIES = ENTRIES.filter((entry) => !entry.endsWith("/internal"));

/** Never rejects. `status` is the exit code, or says why there is none. */
export function attempt(command, args, options = {}) {
  return new Promise((resolve) => {
    execFile(command, args, { cwd: ROOT, timeout: 50_000, ...options }, (error, stdout, stderr) =>
      resolve({ status: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
  });
}

/** The standard output of a command that must succeed. */
export async function outputOf(command, args, options) {
  const { status, stdout, stderr } = await attempt(command, args, options);
  if (status === 0) return stdout;
  throw new Error(`${[command, ...args].join(" ")} ended with ${status}:\n${stdout}${stderr}`);
}
