// Writes the kernels of a product, as its plan says.
import { arithmeticOf, type ProductContext } from "@flow/gpu/internal";
import { type Multiplication, transposed } from "../multiplication.js";
import { dotsKernel, type Lines } from "./dots.js";
import { multiplyInSlices } from "./fast/multiply.js";
import { fragmentsKernel } from "./fragments.js";
import { distinctOf, pack, plainEncoding } from "./packing.js";
import { type Plan, planFor } from "./plan.js";
import { type Launch, allocateParts, positionOf, sumTypeOf, toOutput } from "./sink.js";
import { teamsFor } from "./teams.js";
import { tilesKernel } from "./tiles.js";

function launchSums(launch: Launch, multiplication: Multiplication, plan: Plan): void {
  launch((builder, sink) => {
    const { parts } = plan;
    if (plan.kernel === "tiles")
      return tilesKernel(builder, sink, multiplication, plan.tiling, parts);
    if (plan.kernel !== "dots") return fragmentsKernel(builder, sink, multiplication, plan);
    const fold = arithmeticOf(multiplication.dtype);
    return dotsKernel(builder, sink, multiplication, { ...plan.teams, parts, fold });
  });
}

/** Split-k: partial sums go to scratch memory, and are added in a fixed order. */
function launchInParts(
  context: ProductContext,
  output: Launch,
  multiplication: Multiplication,
  plan: Plan,
): void {
  const dtype = sumTypeOf(multiplication.dtype);
  const { factor, launch } = allocateParts(context, multiplication, dtype, plan.parts);
  launchSums(launch, multiplication, plan);
  const lines: Lines = { dtype, batch: [], depth: plan.parts, left: factor };
  const arithmetic = arithmeticOf(dtype);
  const fold = {
    ...arithmetic,
    multiplyAdd: (a: string, _: string, sum: string) => arithmetic.add(a, sum),
  };
  output((builder, sink) =>
    dotsKernel(
      builder,
      { ...sink, emit: ({ row }, sum) => sink.emit(positionOf(builder, multiplication, row), sum) },
      lines,
      { ...teamsFor(lines, context.traits), parts: 1, fold },
    ),
  );
}

export interface Preferences {
  /** Whether the output's columns, not its rows, are runs in memory. */
  readonly columnMajor?: boolean;
  readonly fast?: boolean;
  /** Stands in for `planFor`, to test and to tune. */
  readonly choose?: typeof planFor;
}

export function multiplyOnGpu(
  context: ProductContext,
  given: Multiplication,
  { columnMajor = false, fast = false, choose = planFor }: Preferences = {},
): void {
  // Kernels expect a vector on the right, and neighbouring results along a row.
  const swapped = given.right.lines > 1 && (given.left.lines === 1 || columnMajor);
  const multiplication = swapped ? transposed(given) : given;
  const output = toOutput(context, multiplication, swapped);
  const plan = choose(multiplication, context.traits, fast);
  if (plan.kernel === "slices") return multiplyInSlices(context, output, multiplication, plan);
  const ready = { ...multiplication };
  for (const side of plan.packs ?? []) {
    ready[side] = pack(context, distinctOf(multiplication, side), plainEncoding(ready.dtype));
  }
  if (plan.parts > 1) launchInParts(context, output, ready, plan);
  else launchSums(output, ready, plan);
}
