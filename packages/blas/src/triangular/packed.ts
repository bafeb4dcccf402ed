// Packed triangles, whose columns follow one another with no gaps. Read backwards, a lower one is an
// upper one, in which (i, j) lies at i + j·(j + 1)/2.
import { assign, math, type Operand, type Operation, type Tensor } from "@flow/gpu";
import { range, remember, takeInRange, withWorkspace } from "@flow/gpu/internal";
import { gemv } from "../level2/gemv.js";
import { asColumn } from "../level2/vectors.js";
import type { StoredOptions } from "./banded.js";
import { apartFrom } from "./blocks.js";
import { triangleByVector } from "./by-vector.js";
import { turned } from "./system.js";
import { applyTriangle } from "./trsm.js";
import { usesOf } from "./trsv.js";

const PANEL_WIDTH = 512;

export function reversed(x: Tensor): Tensor {
  const [stride] = x.strides;
  return x.view({ shape: x.shape, strides: [-stride], offset: x.offset + (x.size - 1) * stride });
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

/** Writes out a panel of columns at a time, whose blocks are views that the whole device can work on. */
export function packedTrsv(name: string, A: Tensor, x: Tensor, options: StoredOptions): Operation {
  const { upper, transpose, unit, conjA } = options;
  const [n, width] = [x.size, Math.min(x.size, PANEL_WIDTH)];
  const made = withWorkspace(name, (workspace) => {
    const [apart, copying] = apartFrom(x, A, workspace);
    const [packed, vector] = upper ? [apart, x] : [reversed(apart), reversed(x)];
    const room = workspace(A.dtype, [width, n]).T;
    const panels = range(Math.ceil(n / width)).map((index) => {
      const [start, end] = [index * width, Math.min(n, (index + 1) * width)];
      const panel = room.slice([0, end], [0, end - start]);
      const [row, column] = [
        unsignedIota([end, 1], 0),
        math.add(unsignedIota([end - start]), start),
      ];
      const unpacking = assign(
        panel,
        takeInRange(packed, math.add(startOf(column), math.min(row, column))),
      );
      const [above, corner] = [panel.slice([0, start]), panel.slice([start, end])];
      const [early, own] = [vector.slice([0, start]), vector.slice([start, end])];
      const how = { upper: !transpose, unit, conjA, solves: true };
      const solving = applyTriangle(name, transpose ? corner.T : corner, asColumn(own), how);
      if (start === 0) return [unpacking, solving];
      return transpose
        ? [unpacking, gemv(-1, above.T, early, 1, own, { conjA }), solving]
        : [unpacking, solving, gemv(-1, above, own, 1, early, { conjA })];
    });
    return [copying, transpose ? panels : panels.toReversed()];
  });
  return remember(made, packedTrsv, arguments);
}
