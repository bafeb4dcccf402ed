import { parseArgs } from "node:util";
import { METHODS, PRECONDITIONERS } from "../solvers/solve/options.js";
import type { Terminal } from "./terminal.js";
import { extensionOf, WRITERS } from "./vectors.js";

export const usageOf = (command: string): string => `Solves the sparse linear system A·x = b.

Usage: ${command} [A.mtx] [--rhs b.mtx] [--out x.mtx] [options]

  A.mtx                  a square matrix in Matrix Market format, real or complex, gzipped
                         or not (default: the Poisson problem on a 128×128 grid)
  --rhs FILE             b, as Matrix Market, .npy or plain numbers, with a column for each
                         right-hand side (default: A·1, so that x is all ones)
  --out FILE             write x, as the extension says: ${Object.keys(WRITERS).join(", ")}
  --x0 FILE              a first guess, in a file like b's (default: zeros)
  --method NAME          auto, cg, minres, bicgstab, gmres or direct (default: auto)
  --preconditioner NAME  auto, none, jacobi, ilu or amg (default: auto)
  --tolerance T          the relative residual to reach (default: 1e-8 in f64, 1e-5 in f32)
  --max-iterations N     give up after so many (default: ten times A's rows, at least 1000)
  --backend NAME         fastest, cuda, webgpu or host (default: fastest, which is the first of
                         the others that has hardware); auto is fastest without CUDA
  --dtype TYPE           the precision of the work, f32 or f64 (default: f64); x is always f64
  --block RxC            store the matrix in blocks of R rows and C columns, such as 3x3
  --json                 end with one line of JSON
  --report FILE          write an HTML page with the run's graph, timeline and kernels
  --help                 show this

Exit status: 0 solved, 1 not solved, 2 wrong usage, 130 interrupted.`;

const BACKENDS = ["fastest", "cuda", "webgpu", "host", "auto"] as const;

export class UsageError extends Error {}

export interface Options {
  readonly file?: string;
  readonly rhs?: string;
  readonly out?: string;
  readonly x0?: string;
  readonly method: (typeof METHODS)[number];
  readonly preconditioner: (typeof PRECONDITIONERS)[number];
  readonly maxIterations?: number;
  readonly backend: (typeof BACKENDS)[number];
  readonly dtype: "f32" | "f64";
  readonly tolerance: number;
  readonly block?: [number, number];
  readonly json: boolean;
  readonly report?: string;
  readonly help: boolean;
}

function oneOf<Choice extends string>(
  flag: string,
  text: string,
  choices: readonly Choice[],
): Choice {
  const choice = choices.find((known) => known === text);
  if (choice) return choice;
  throw new UsageError(`--${flag} must be one of ${choices.join(", ")}, not "${text}".`);
}

function parseTolerance(text: string): number {
  const tolerance = Number(text);
  if (tolerance > 0 && tolerance < 1) return tolerance;
  throw new UsageError(
    `--tolerance must be a number between 0 and 1, such as 1e-6, not "${text}".`,
  );
}

function parseBlock(text: string): [number, number] {
  const sides = /^([1-9]\d*)[x×]([1-9]\d*)$/i.exec(text);
  if (sides) return [Number(sides[1]), Number(sides[2])];
  throw new UsageError(`--block must be two sizes of 1 or more, such as 3x3, not "${text}".`);
}

function parseMaxIterations(text: string): number {
  const count = Number(text.trim() || NaN);
  if (Number.isInteger(count) && count >= 0 && count < 2 ** 31) return count;
  throw new UsageError(
    `--max-iterations must be a whole number up to 2e9, such as 500, not "${text}".`,
  );
}

function requireFileName(flag: string, path: string | undefined): void {
  if (path === undefined) return;
  if (path === "" || (flag === "out" && path.endsWith("/"))) {
    throw new UsageError(`--${flag} must name a file, not "${path}".`);
  }
  if (flag !== "out" || Object.hasOwn(WRITERS, extensionOf(path))) return;
  const known = Object.keys(WRITERS).join(", ");
  throw new UsageError(`--out must end in one of ${known}, not in "${extensionOf(path)}".`);
}

const FLAGS = {
  rhs: { type: "string" },
  out: { type: "string" },
  x0: { type: "string" },
  method: { type: "string", default: "auto" },
  preconditioner: { type: "string", default: "auto" },
  tolerance: { type: "string" },
  "max-iterations": { type: "string" },
  backend: { type: "string", default: "fastest" },
  dtype: { type: "string", default: "f64" },
  block: { type: "string" },
  json: { type: "boolean", default: false },
  report: { type: "string" },
  help: { type: "boolean", short: "h", default: false },
} as const;

const FILE_FLAGS = ["rhs", "out", "x0"] as const;

function parseWords(args: string[]) {
  try {
    return parseArgs({ args, options: FLAGS, allowPositionals: true });
  } catch (error) {
    // Node's first sentence names the fault. The rest is advice for other programs.
    const [fault] = (error as Error).message.split(/\.\s/);
    throw new UsageError(
      `${fault.replace("argument is ambiguous", "needs a value, with no dash")}.`,
    );
  }
}

export function parseOptions(args: string[], { wasTakenByNpm }: Terminal): Options {
  const lost = FILE_FLAGS.find((flag) => wasTakenByNpm?.(flag));
  if (lost) throw new UsageError(`npm kept --${lost} for itself. With npm, options go after "--".`);
  const { values, positionals } = parseWords(args);
  if (positionals.length > 1) {
    throw new UsageError(
      `Give one matrix file, not ${positionals.length}: ${positionals.join(", ")}. ` +
        'The right-hand side goes after --rhs. With npm, options go after "--".',
    );
  }
  for (const flag of FILE_FLAGS) requireFileName(flag, values[flag]);
  const dtype = oneOf("dtype", values.dtype, ["f32", "f64"]);
  const preconditioner = oneOf("preconditioner", values.preconditioner, PRECONDITIONERS);
  if (values.method === "direct" && preconditioner !== "auto" && preconditioner !== "none") {
    throw new UsageError("--method direct takes no --preconditioner. Leave one of the two out.");
  }
  const { block, "max-iterations": maxIterations } = values;
  return {
    ...values,
    file: positionals[0],
    method: oneOf("method", values.method, METHODS),
    preconditioner,
    tolerance: parseTolerance(values.tolerance ?? (dtype === "f64" ? "1e-8" : "1e-5")),
    maxIterations: maxIterations === undefined ? undefined : parseMaxIterations(maxIterations),
    backend: oneOf("backend", values.backend, BACKENDS),
    dtype,
    block: block === undefined ? undefined : parseBlock(block),
  };
}
