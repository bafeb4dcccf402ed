// What operations along an axis share. Their routines work on packed rows, so that axis goes last.
import { FlowError } from "@flow/core";
import type { Lowering } from "../compiler/lowering.js";
import { broadcast, type Shape } from "../tensor/layout.js";
import { overlapOf } from "../tensor/overlap.js";
import type { View } from "../tensor/storage.js";
import { isTensor, type Tensor, viewOf } from "../tensor/tensor.js";
import type { Operand, Typed } from "./expression.js";

export function withAxisLast(view: View, axis: number): View {
  const move = (list: readonly number[]): number[] => [...list.toSpliced(axis, 1), list[axis]];
  return { ...view, shape: move(view.shape), strides: move(view.strides) };
}

export interface RowSource {
  readonly operand: Operand;
  /** The operand's formula, which broadcasts to `shape`. */
  readonly typed: Typed;
  readonly shape: Shape;
  readonly axis: number;
}

/** The values with their axis last: the operand itself if it is a tensor, or else computed. */
export function rowsOf(into: Lowering, { operand, typed, shape, axis }: RowSource): View {
  if (isTensor(operand)) {
    const view = viewOf(operand);
    return withAxisLast({ storage: view.storage, ...broadcast(view, shape) }, axis);
  }
  const rows = into.temporary(typed.dtype, [...shape.toSpliced(axis, 1), shape[axis]]);
  const strides = rows.strides.slice(0, -1).toSpliced(axis, 0, 1);
  into.assign([{ ...rows, shape, strides }], (loader) => [typed.partsWith(loader)]);
  return rows;
}

export function requireApart(caller: string, outputs: Record<string, Tensor>): void {
  const [a, b] = Object.values(outputs).map((output) => viewOf(output));
  if (a.storage !== b.storage || overlapOf(a, b) !== "yes") return;
  throw new FlowError(
    "OVERLAPPING_OUTPUT",
    `${caller}: ${Object.keys(outputs).join(" and ")} share elements. Give each its own.`,
  );
}
