// How much of a residual is rounding, which no method can take away.
import { realTypeOf } from "@flow/gpu/internal";
import type { SparseType } from "../../sparse/structure.js";
import type { Paced } from "../setup/pacing.js";
import { type Column, normsOf } from "./column.js";
import { magnitudesOf } from "./entries.js";
import type { System } from "./system.js";
import { normOf } from "./vectors.js";

export function epsilonOf(dtype: SparseType): number {
  return realTypeOf(dtype) === "f32" ? 2 ** -23 : 2 ** -52;
}

/** The error that a change in the last digit of each element of x may make. */
export function* noiseOf(
  system: System,
  dtype: SparseType,
  { norms }: Column,
  x: Float64Array | undefined,
): Paced<number> {
  if (!x) return 0;
  if (!system.entries) return (epsilonOf(dtype) * system.norm * (yield* normOf(x))) / norms[0];
  const [plain, scaled] = yield* normsOf(system, yield* magnitudesOf(system.entries.rows, x));
  return epsilonOf(dtype) * Math.max(plain / norms[0], scaled / norms[1]);
}
