import { broadcast, type Layout, type Shape } from "../tensor/layout.js";

/** The shape of a statement, before and after its axes of length 1 are dropped. */
export interface Space {
  readonly full: Shape;
  readonly shape: Shape;
}

export function spaceOf(full: Shape, { keepsAnAxis = false } = {}): Space {
  const shape = full.filter((length) => length !== 1);
  return { full, shape: keepsAnAxis && shape.length === 0 ? [1] : shape };
}

/** `layout` as a statement over that space has it. */
export function layoutIn({ full, shape }: Space, layout: Layout): Layout {
  const { offset } = layout;
  if (shape[0] === 1) return { shape, strides: [1], offset };
  const strides = broadcast(layout, full).strides.filter((_, axis) => full[axis] !== 1);
  const repeats = strides.every((stride) => stride === 0);
  return repeats ? { shape: [], strides: [], offset } : { shape, strides, offset };
}
