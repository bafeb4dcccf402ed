// A GPU's matrix units, through WGSL's subgroup matrices.
import type { FragmentPlace, Fragments } from "../../../kernels/builder.js";
import type { WgslModule } from "./module.js";

export function subgroupMatrices(module: WgslModule, edge: number): Fragments {
  module.directives.add("enable f16, subgroups, chromium_experimental_subgroup_matrix;");
  // The offsets differ between subgroups, but not within one, which the compiler cannot tell.
  module.directives.add("diagnostic(off, chromium.subgroup_matrix_uniformity);");
  module.builtins.add("subgroup_id");
  const start = ({ array, offset }: FragmentPlace): string => `&${array}, ${offset}`;
  return {
    subgroup: "subgroup_id",
    zero: `subgroup_matrix_result<f32, ${edge}, ${edge}>()`,
    load(side, order, place) {
      const form = `subgroup_matrix_${side}<f16, ${edge}, ${edge}>, ${order.slice(0, 3)}_major`;
      return `subgroupMatrixLoad<${form}>(${start(place)}, ${place.pitch})`;
    },
    multiplyAdd: (left, right, sums) =>
      `subgroupMatrixMultiplyAccumulate(${left}, ${right}, ${sums})`,
    scale: (sums, factor) => `subgroupMatrixScalarMultiply(${sums}, ${factor})`,
    store: (sums, place) =>
      `subgroupMatrixStore<row_major>(${start(place)}, ${sums}, ${place.pitch});`,
  };
}
