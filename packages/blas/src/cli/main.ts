#!/usr/bin/env node
/// <reference types="node" />
// The command: `flow-solve` where Flow is installed, and `npm start` in a clone.
import { runCommand } from "./command.js";

const interruption = new AbortController();
// Not `once`: under npm, one Ctrl-C can arrive twice.
process.on("SIGINT", () => interruption.abort());

const { env, stderr } = process;
// Only a clone runs the source. A user's own project may have a script named "start" too.
const isClone = import.meta.url.endsWith(".ts");
const byNpm = isClone && env.npm_lifecycle_event === "start";

function showStatus(line: string): void {
  // A line that wrapped could not be erased.
  stderr.write(`\r\x1b[K${line.slice(0, (stderr.columns || 80) - 1)}`);
}

process.exitCode = await runCommand(process.argv.slice(2), {
  command: isClone ? "npm start --" : "flow-solve",
  // npm runs scripts in the project's folder, and keeps the user's own in INIT_CWD.
  folder: (byNpm && env.INIT_CWD) || process.cwd(),
  wasTakenByNpm: (flag) => byNpm && `npm_config_${flag}` in env,
  signal: interruption.signal,
  print: console.log,
  warn: console.error,
  showStatus: stderr.isTTY && env.TERM !== "dumb" ? showStatus : undefined,
});
