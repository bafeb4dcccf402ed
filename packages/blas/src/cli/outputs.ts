// The files that the command writes. They are checked first, so that no work is lost to a wrong path.
import { resolve } from "node:path";
import { isSameFile, requireWritable } from "./files.js";
import type { Options } from "./options.js";
import type { Terminal } from "./terminal.js";

const NAMES = {
  file: "matrix",
  rhs: "right-hand side",
  x0: "first guess",
  out: "solution",
  report: "report",
};

/** The solution may replace the first guess, from which it goes on. */
const SPARED = { out: ["file", "rhs"], report: ["file", "rhs", "x0", "out"] } as const;

type Output = keyof typeof SPARED;

function unwritable(output: Output, cause: unknown, advice = ""): Error {
  const problem = `The ${NAMES[output]} cannot be written: ${(cause as Error).message}${advice}`;
  return new Error(problem, { cause });
}

export async function checkOutputs(options: Options, { folder }: Terminal): Promise<void> {
  for (const output of ["out", "report"] as const) {
    if (options[output] === undefined) continue;
    const path = resolve(folder, options[output]);
    try {
      await requireWritable(path);
      for (const other of SPARED[output]) {
        if (options[other] && (await isSameFile(path, resolve(folder, options[other])))) {
          throw new Error(`it would replace the ${NAMES[other]} (${path}).`);
        }
      }
    } catch (error) {
      throw unwritable(output, error, ` Give --${output} another path.`);
    }
  }
}

/** Calls `write` if the options ask for this file. */
export async function writeOutput(
  output: Output,
  write: (path: string) => Promise<void>,
  options: Options,
  { folder, print }: Terminal,
): Promise<void> {
  const name = options[output];
  if (name === undefined) return;
  await write(resolve(folder, name)).catch((error: unknown) => {
    throw unwritable(output, error);
  });
  print(`${output === "out" ? "Solution" : "Report  "}    ${name}`);
}
