// One right-hand side, and the best answer to it so far.
import type { Tensor } from "@flow/gpu";
import { adopt, allocateHost, type HostArray, invalid, partsOf } from "@flow/gpu/internal";
import { inPieces, type Paced, paced } from "../setup/pacing.js";
import { firstNotFinite } from "../setup/snapshot.js";
import type { Request } from "./options.js";
import type { System } from "./system.js";
import { normOf, sumOf } from "./vectors.js";

/** The norms of a vector: as it is, and with each row divided by A's largest entry there. */
export type Norms = readonly [plain: number, scaled: number];

export interface Answer {
  /** Undefined stands for zeros. */
  readonly x: Float64Array | undefined;
  /** b − A·x */
  readonly r: Float64Array;
  /** ‖r‖ / ‖b‖ */
  readonly residual: number;
  /** The greater of that and the same for scaled rows, which is what must be within the tolerance. */
  readonly error: number;
}

export interface Column extends Answer {
  readonly b: Float64Array;
  readonly norms: Norms;
  iterations: number;
}

export function* normsOf({ entries }: System, v: Float64Array): Paced<Norms> {
  const plain = yield* normOf(v);
  if (!entries) return [plain, plain];
  const isEven = entries.leastSize === entries.greatestSize;
  return [plain, isEven ? plain / entries.sizes[0] : yield* normOf(v, entries.sizes)];
}

export async function measured(
  system: System,
  { b, norms }: Column,
  x: Float64Array,
  signal?: AbortSignal,
): Promise<Answer> {
  const product = await system.multiply(x);
  const r = await paced(sumOf(b, -1, product, product), signal);
  const [residual, scaled] = (await paced(normsOf(system, r), signal)).map(
    (norm, i) => norm / norms[i],
  );
  const error = Math.max(residual, scaled);
  return { x, r, residual, error: Number.isNaN(error) ? Infinity : error };
}

/** Visits the numbers of column j: each one's place in the column, and in all the data. */
function inColumn(
  { shape: [size, count = 1], dtype }: Request,
  j: number,
  visit: (own: number, at: number) => void,
): Paced {
  const parts = partsOf(dtype);
  return inPieces(size, (from, to) => {
    for (let i = from; i < to; i++) {
      for (let part = 0; part < parts; part++)
        visit(i * parts + part, (i * count + j) * parts + part);
    }
  });
}

function* columnAt(request: Request, data: HostArray, j: number): Paced<Float64Array> {
  const [, count = 1] = request.shape;
  if (count === 1 && data instanceof Float64Array) return data;
  const column = allocateHost("f64", data.length / count);
  yield* inColumn(request, j, (own, at) => (column[own] = data[at]));
  return column;
}

function* requireFinite({ shape, dtype }: Request, name: string, data: HostArray): Paced {
  const first = yield* firstNotFinite(data);
  if (first < 0) return;
  const at = Math.floor(first / partsOf(dtype));
  const position = shape.length === 1 ? at : `${Math.floor(at / shape[1])}, ${at % shape[1]}`;
  throw invalid("solve", `${name}[${position}]`, "finite", data[first]);
}

export async function columnsOf(
  request: Request,
  system: System,
  given: HostArray,
  guess: HostArray | undefined,
): Promise<Column[]> {
  const { shape, signal } = request;
  await paced(requireFinite(request, "b", given), signal);
  if (guess) await paced(requireFinite(request, "x0", guess), signal);
  const columns: Column[] = [];
  for (let j = 0; j < (shape[1] ?? 1); j++) {
    const b = await paced(columnAt(request, given, j), signal);
    const norms = await paced(normsOf(system, b), signal);
    const residual = norms[0] === 0 ? 0 : 1;
    const column = { b, norms, iterations: 0, x: undefined, r: b, residual, error: residual };
    if (guess && residual > 0) {
      const x = await paced(columnAt(request, guess, j), signal);
      Object.assign(column, await measured(system, column, x, signal));
    }
    columns.push(column);
  }
  return columns;
}

/** The answers, in b's shape and type. */
export function* joined(request: Request, columns: readonly Column[]): Paced<Tensor> {
  const { shape, dtype } = request;
  const only = columns.length === 1 && columns[0].x;
  if (only && (dtype === "f64" || dtype === "c128")) return adopt(dtype, shape, only, "x");
  const data = allocateHost(dtype, shape[0] * columns.length);
  for (const [j, { x }] of columns.entries()) {
    if (x) yield* inColumn(request, j, (own, at) => (data[at] = x[own]));
  }
  return adopt(dtype, shape, data, "x");
}
