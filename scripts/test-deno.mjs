// Runs the kernel tests under Deno, whose WGSL compiler is Firefox's: Naga, where Node has Tint.
// Usage: node scripts/test-deno.mjs [FILES AND MOCHA'S OPTIONS]
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { debianLavapipe } from "./adapters/debian-lavapipe.mjs";
import { deno } from "./adapters/deno.mjs";
import { cacheFolder } from "./adapters/system.mjs";

const root = new URL("..", import.meta.url);

/** What is left out runs no WGSL. */
const KERNEL_TESTS = [
  "packages/{gpu,blas}/test/**/*.test.ts",
  "test/fusion.test.ts",
  "test/programs/*.test.ts",
  "--ignore=packages/*/test/{cli,cuda,host,io}/**",
  "--ignore=**/pacing.test.ts",
];

/** Deno compiles on its one thread, so mocha cannot time out a driver that hangs. */
const MOST_MS = 30 * 60_000;

/** Leads the packages' names to their sources, as tsconfig.json does for tsx. */
function importMap() {
  const settings = readFileSync(new URL("tsconfig.json", root), "utf8");
  const { paths } = JSON.parse(settings.replace(/^\s*\/\/.*/gm, "")).compilerOptions;
  const sources = { ...paths, webgpu: ["test/support/deno/webgpu.ts"] };
  const entries = Object.entries(sources).map(([name, [path]]) => [name, new URL(path, root)]);
  const json = JSON.stringify({ imports: Object.fromEntries(entries) });
  return `data:application/json,${encodeURIComponent(json)}`;
}

function runMocha(words) {
  const flags = [
    "--allow-all",
    "--no-config",
    "--no-lock",
    "--node-modules-dir=manual",
    "--sloppy-imports",
    "--unstable-webgpu",
    "--v8-flags=--expose-gc",
    `--import-map=${importMap()}`,
  ];
  const mocha = ["node_modules/mocha/bin/mocha.js", "--config", "test/support/deno/mocharc.json"];
  const env = {
    ...process.env,
    ...debianLavapipe(),
    // A test that finds no adapter then fails, and is not skipped.
    CI: "true",
    DENO_DIR: cacheFolder("deno-cache"),
    DENO_NO_UPDATE_CHECK: "1",
    DENO_WEBGPU_BACKEND: "vulkan",
    XDG_RUNTIME_DIR: process.env.XDG_RUNTIME_DIR || cacheFolder("runtime"),
  };
  const options = { cwd: root, env, stdio: "inherit", timeout: MOST_MS };
  const { status, signal, error } = spawnSync(
    deno(),
    ["run", ...flags, ...mocha, ...words],
    options,
  );
  if (error?.code === "ETIMEDOUT") throw new Error("They hang. Add --reporter spec to see where.");
  if (status === null) throw error ?? new Error(`It was ended by ${signal}.`);
  return status;
}

try {
  const words = process.argv.slice(2);
  const namesFiles = words.some((word) => word.endsWith(".ts"));
  process.exitCode = runMocha(namesFiles ? words : [...KERNEL_TESTS, ...words]);
} catch (error) {
  console.error(`Cannot run the tests under Deno. ${error.message}`);
  process.exitCode = 1;
}
