// Chooses a product's kernels from its shape, its layout and the device's traits, never by timing.
import type { DType } from "@flow/gpu";
import type { Traits } from "@flow/gpu/internal";
import type { Multiplication } from "../multiplication.js";
import {
  DOT_THREADS,
  lanesAreNeighbours,
  type Lines,
  runShapeOf,
  teamCountOf,
  type Teams,
} from "./dots.js";
import { type Tiling } from "./tiles.js";

/** With several `parts`, workgroups split the depth, and a second kernel adds up their sums. */
export type Plan =
  | { readonly kernel: "dots"; readonly teams: Teams; readonly parts: number }
  | { readonly kernel: "tiles"; readonly tiling: Tiling; readonly parts: number };

const SMALL: Tiling = {
  rows: 32,
  columns: 32,
  depth: 16,
  threadRows: 4,
  threadColumns: 4,
  layers: 1,
  pages: 1,
  rolled: true,
};
const DOUBLE: Tiling = {
  rows: 16,
  columns: 16,
  depth: 8,
  threadRows: 2,
  threadColumns: 1,
  layers: 1,
  pages: 1,
  rolled: true,
};

export function isDouble(dtype: DType): boolean {
  return dtype === "f64" || dtype === "c128";
}

export function teamsFor(lines: Lines, traits: Traits): Teams {
  const steps =
    (lines.band ? lines.band.below + lines.band.above + 1 : lines.depth) / runShapeOf(lines).depths;
  let lanes = 1;
  const wanted = traits.software ? 256 : 2 ** 17;
  const least = lanesAreNeighbours(lines) && !traits.software ? 32 : 1;
  while (
    lanes < DOT_THREADS &&
    lanes * 4 <= steps &&
    (lanes < least || lanes * teamCountOf(lines) < wanted)
  )
    lanes *= 2;
  return { lanes, loads: isDouble(lines.dtype) || traits.software ? 1 : 4 };
}

export function planFor(multiplication: Multiplication, traits: Traits): Plan {
  if (multiplication.right.lines === 1)
    return { kernel: "dots", teams: teamsFor(multiplication, traits), parts: 1 };
  return { kernel: "tiles", tiling: isDouble(multiplication.dtype) ? DOUBLE : SMALL, parts: 1 };
}
