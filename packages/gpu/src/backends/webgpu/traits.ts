// What the compiler and the kernel generators are told about a WebGPU device.
import { type Costs, nativeCosts } from "../../compiler/costs.js";
import type { Operator } from "../../compiler/operators.js";
import type { Limits } from "../../compiler/step.js";
import { type MatrixUnits, type Traits, WORKGROUP_SIZE } from "../../kernels/traits.js";
import { largestStorage, mostThreads, type Support } from "./support.js";

export type WebGpuTraits = Traits & Support;

const SOFTWARE_F64: Partial<Record<Operator, number>> = {
  add: 12,
  sub: 12,
  mul: 12,
  div: 32,
  sqrt: 32,
  rem: 32,
  exp: 120,
  expm1: 140,
  log: 160,
  log1p: 180,
  tanh: 200,
  sin: 120,
  cos: 120,
  atan2: 220,
  pow: 300,
};

const costs: Costs = (operator, type) =>
  type === "f64" ? (SOFTWARE_F64[operator] ?? 1) : nativeCosts(operator, type);

function matrixUnitsOf(support: Support): MatrixUnits | undefined {
  if (!support.features.has("shader-f16") || !support.features.has("subgroups")) return undefined;
  const config = support.subgroupMatrixConfigs.find(
    ({ componentType, resultComponentType, M, N, K }) =>
      componentType === "f16" &&
      resultComponentType === "f32" &&
      M === N &&
      N === K &&
      (M === 8 || M === 16),
  );
  const { subgroupMinSize, subgroupMaxSize: subgroupSize } = support;
  return config && { edge: config.M, subgroupSize, mayHaveSpares: subgroupMinSize < subgroupSize };
}

export function traitsOf(support: Support): WebGpuTraits {
  return {
    ...support,
    emulatesF64: true,
    costs,
    mostThreads: mostThreads(support),
    workgroupBytes: support.limits.maxComputeWorkgroupStorageSize,
    coreBytes: support.limits.maxComputeWorkgroupStorageSize,
    largestStorage: largestStorage(support),
    matrixUnits: matrixUnitsOf(support),
  };
}

export function limitsOf({ limits }: Support): Limits {
  return {
    // One binding is kept for the arena.
    bindings: Math.min(limits.maxStorageBuffersPerShaderStage, 32) - 1,
    tallyWords: Math.floor(limits.maxComputeWorkgroupStorageSize / (4 * WORKGROUP_SIZE)),
    costs,
  };
}
