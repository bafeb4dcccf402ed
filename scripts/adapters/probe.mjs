// Asks for an adapter in a child process: drivers are chosen once a process, and may crash it.
import { spawnSync } from "node:child_process";
import { lastLines } from "./system.mjs";

const program = `
  import { create } from "webgpu";
  globalThis.gpu = create([]);
  const adapter = await gpu.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) process.exit(1);
  console.log(adapter.info.device, adapter.info.description);
`;

/** The `name` of the adapter that WebGPU picks in this environment, or else the `problem`. */
export function probe(env) {
  const { status, signal, stdout, stderr } = spawnSync(
    process.execPath,
    ["--input-type=module", "--eval", program],
    { cwd: new URL("../..", import.meta.url), env, encoding: "utf8", timeout: 60_000 },
  );
  if (status === 0) return { name: stdout.trim() || "an unnamed adapter" };
  return { problem: signal ?? (lastLines(stderr ?? "") || "WebGPU offers no adapter.") };
}
