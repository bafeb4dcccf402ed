// The kernel for element-wise work and whole reductions.
//
//   | tile 0 | tile 1 | … | tile n-1 | rest |
//
// Workgroups take tiles in turn, each thread several elements a workgroup's width apart. The rest,
// which is everything when there is too little work to fill the GPU, goes one element to a thread.
import type { Kernel } from "../compiler/forward.js";
import type { Iteration } from "../compiler/iteration.js";
import { sizeOf } from "../tensor/layout.js";
import { Accumulator } from "./accumulators.js";
import type { KernelBody, KernelBuilder } from "./builder.js";
import {
  computeScalars,
  finishTotals,
  guardOf,
  hasTotals,
  mostReducingGroups,
  type PartialCounts,
  savePartials,
} from "./frame.js";
import { unraveller } from "./printer.js";
import { WORKGROUP_SIZE } from "./traits.js";
import { rootScope, unrollingFor, visitElements } from "./visit.js";

const MIN_TILES = 256;

export function sweep(
  builder: KernelBuilder,
  kernel: Kernel,
  iteration: Iteration,
  counts: PartialCounts,
): KernelBody {
  const uniforms = rootScope(builder, iteration);
  const isScalar = kernel.shape.length === 0;
  const workgroupSize = isScalar && !hasTotals(kernel) ? 1 : WORKGROUP_SIZE;
  const prologue = `${finishTotals(kernel, uniforms, workgroupSize, counts)}
${computeScalars(kernel, uniforms)}`;
  if (isScalar) return { workgroupSize, groups: 1, body: prologue };

  const size = sizeOf(kernel.shape);
  const unrolling = unrollingFor(kernel, builder.traits);
  const tileSize = unrolling * workgroupSize;
  const tiles = unrolling > 1 && size >= MIN_TILES * tileSize ? Math.floor(size / tileSize) : 0;
  // Each workgroup pays for finishing a reduction, so kernels on either side of one have few.
  const most =
    kernel.tallies.length > 0 || hasTotals(kernel)
      ? mostReducingGroups(kernel, builder.traits, size)
      : Infinity;
  const groups = Math.min(most, tiles || Math.ceil(size / workgroupSize));

  const accumulators = kernel.tallies.map((tally) => new Accumulator(builder, tally));
  const unravel = unraveller(builder, iteration.inner.shape);
  function visit(positions: readonly string[]): string {
    const places = positions.map(unravel);
    const visits = places.map(({ coordinates }, i) => ({
      scope: uniforms.child(["0u", ...coordinates]),
      position: positions[i],
    }));
    return [...places.map(({ code }) => code), visitElements(kernel, accumulators, visits)].join(
      "\n",
    );
  }
  const tileCount = builder.parameter("tiles", tiles);
  const inTile = Array.from({ length: unrolling }, (_, i) => `first + ${i * workgroupSize}u`);
  const tileLoop = (): string => `for (var tile = group; tile < ${tileCount}; tile += groupCount) {
    let first = tile * ${tileSize}u + local;
    ${visit(inTile)}
  }`;
  const body = `${prologue}
${accumulators.map((accumulator) => accumulator.start()).join("\n")}
if (${guardOf(kernel, uniforms)}) {
  ${unrolling > 1 ? tileLoop() : ""}
  let rest = ${tileCount} * ${tileSize}u + group * ${workgroupSize}u + local;
  for (var i = rest; i < ${builder.parameter("size", size)}; i += groupCount * ${workgroupSize}u) {
    ${visit(["i"])}
  }
}
${savePartials(kernel, accumulators, { workgroupSize, groups }, counts)}`;
  return { workgroupSize, groups, body };
}
