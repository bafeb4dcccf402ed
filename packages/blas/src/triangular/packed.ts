// Packed triangles, whose columns follow one another with no gaps. Read backwards, a lower one is an
// upper one, in which (i, j) lies at i + j·(j + 1)/2.
import { assign, math, type Operand, type Operation, type Tensor } from "@flow/gpu";
import { takeInRange, withWorkspace } from "@flow/gpu/internal";
import { asColumn } from "../level2/vectors.js";
import type { StoredOptions } from "./banded.js";
import { triangleByVector } from "./by-vector.js";
import { turned } from "./system.js";
import { applyTriangle } from "./trsm.js";
import { usesOf } from "./trsv.js";

/** With every axis backwards. */
export function reversed(t: Tensor): Tensor {
  const last = t.shape.reduce(
    (sum, length, axis) => sum + (length - 1) * t.strides[axis],
    t.offset,
  );
  return t.view({ shape: t.shape, strides: t.strides.map((stride) => -stride), offset: last });
}

const unsignedIota = (shape: number[], axis?: number): Operand =>
  math.cast(math.iota(shape, axis), "u32");

const startOf = (column: Operand): Operand =>
  math.shiftRight(math.mul(column, math.add(column, 1)), 1);

/** The u32 row and column of each element of a packed upper triangle. */
export function placesIn({ size }: Tensor): [row: Operand, column: Operand] {
  const position = unsignedIota([size]);
  // The root exceeds the column by 0.4 to 1.5, so its rounding error does not matter.
  const guess = math.cast(math.sqrt(math.mul(math.cast(position, "f32"), 2)), "u32");
  const column = math.where(math.gt(startOf(guess), position), math.sub(guess, 1), guess);
  return [math.sub(position, startOf(column)), column];
}

export function packedTrmv(name: string, A: Tensor, x: Tensor, options: StoredOptions): Operation {
  const uses = usesOf(options);
  const form = options.transpose ? { ...turned(uses), upper: options.upper } : uses;
  return triangleByVector(name, [1, 0], [A, x, x], form);
}

/** The triangle is written out, so that its blocks are views, and the whole device can work on them. */
export function packedTrsv(name: string, A: Tensor, x: Tensor, options: StoredOptions): Operation {
  const [n, { upper, transpose }] = [x.size, options];
  return withWorkspace(name, (workspace) => {
    const whole = workspace(A.dtype, [n, n]).T;
    const [packed, square] = upper ? [A, whole] : [reversed(A), reversed(whole)];
    const [row, column] = [unsignedIota([n, 1], 0), unsignedIota([n])];
    const how = { ...options, upper: upper !== transpose, solves: true };
    return [
      assign(square, takeInRange(packed, math.add(startOf(column), math.min(row, column)))),
      applyTriangle(name, transpose ? whole.T : whole, asColumn(x), how),
    ];
  });
}
