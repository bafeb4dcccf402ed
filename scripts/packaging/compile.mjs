// Compiles the packages afresh, so that nothing stale in packages/*/dist is ever shipped.
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { writePage } from "../page.mjs";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const PACKAGES = ["core", "gpu", "blas"];

export function manifestOf(name) {
  return JSON.parse(readFileSync(join(ROOT, "packages", name, "package.json"), "utf8"));
}

/** Gives `work` an empty folder, and removes it afterwards. */
export function withTemporaryFolder(work) {
  const folder = mkdtempSync(join(tmpdir(), "flow-"));
  try {
    work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Writes each package's JavaScript and declarations to `folderOf(name)`. */
export function compile(folderOf, flags = []) {
  withTemporaryFolder((output) => {
    const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
    const args = [tsc, "-p", join(ROOT, "scripts/packaging"), "--outDir", output, ...flags];
    const { status } = spawnSync(process.execPath, args, {
      stdio: ["ignore", process.stderr, process.stderr],
    });
    if (status !== 0) throw new Error("The packages do not compile.");
    for (const name of PACKAGES) {
      cpSync(join(output, name, "src"), folderOf(name), { recursive: true });
    }
  });
  writePage(folderOf("core"));
}
