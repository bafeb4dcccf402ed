// npm start: solves A·x = A·1 by conjugate gradients. The method is in conjugate-gradients.ts.
import { runSolver } from "./command.js";

const interruption = new AbortController();
// Not `once`: under npm, one Ctrl-C can arrive twice.
process.on("SIGINT", () => interruption.abort());

// npm runs scripts in the project's folder, and keeps the user's own in INIT_CWD.
const { INIT_CWD, npm_lifecycle_event: script } = process.env;

process.exitCode = await runSolver(process.argv.slice(2), {
  folder: (script === "start" && INIT_CWD) || process.cwd(),
  signal: interruption.signal,
  print: console.log,
  warn: console.error,
});
