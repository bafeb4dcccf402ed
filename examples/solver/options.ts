import { parseArgs } from "node:util";

export const USAGE = `Solves A·x = A·1 by Jacobi-preconditioned conjugate gradients.

Usage: npm start -- [file.mtx] [options]

  file.mtx           a symmetric positive definite matrix in Matrix Market format, gzipped
                     or not (default: the Poisson problem on a 128×128 grid)
  --backend NAME     fastest, cuda, webgpu or host (default: fastest, which is the first of the
                     others that has hardware); auto is fastest without CUDA
  --dtype TYPE       f32 or f64 (default: f64)
  --tolerance T      the relative residual to reach (default: 1e-8 in f64, 1e-5 in f32)
  --block RxC        store the matrix in blocks of R rows and C columns, such as 3x3
  --json             end with one line of JSON
  --report FILE      write an HTML page with the run's graph, timeline and kernels
  --help             show this

Exit status: 0 solved, 1 not solved, 2 wrong usage, 130 interrupted.`;

const BACKENDS = ["fastest", "cuda", "webgpu", "host", "auto"] as const;

export class UsageError extends Error {}

export interface Options {
  readonly file?: string;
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

const FLAGS = {
  backend: { type: "string", default: "fastest" },
  dtype: { type: "string", default: "f64" },
  tolerance: { type: "string" },
  block: { type: "string" },
  json: { type: "boolean", default: false },
  report: { type: "string" },
  help: { type: "boolean", short: "h", default: false },
} as const;

export function parseOptions(args: string[]): Options {
  let parsed;
  try {
    parsed = parseArgs({ args, options: FLAGS, allowPositionals: true });
  } catch (error) {
    // Node's first sentence names the fault. The rest is advice for other programs.
    const [fault] = (error as Error).message.split(/\.\s/);
    throw new UsageError(
      `${fault.replace("argument is ambiguous", "needs a value, with no dash")}.`,
    );
  }
  const { values, positionals } = parsed;
  if (positionals.length > 1) {
    throw new UsageError(
      `Give one matrix file, not ${positionals.length}: ${positionals.join(", ")}. ` +
        'With npm, options go after "--".',
    );
  }
  const dtype = oneOf("dtype", values.dtype, ["f32", "f64"]);
  return {
    ...values,
    file: positionals[0],
    backend: oneOf("backend", values.backend, BACKENDS),
    dtype,
    tolerance: parseTolerance(values.tolerance ?? (dtype === "f64" ? "1e-8" : "1e-5")),
    block: values.block === undefined ? undefined : parseBlock(values.block),
  };
}
