// Wraps a user's `main` in bindings and an entry point.
import { FlowError } from "@flow/core";
import type { UserKernel } from "../../../compiler/kinds.js";
import { type KernelBody, wordsOfNumber } from "../../../kernels/builder.js";
import { sizeOf } from "../../../tensor/layout.js";
import type { WebGpuTraits } from "../traits.js";
import type { WgslBuilder } from "./builder.js";

function requireWithinLimits(kernel: UserKernel, traits: WebGpuTraits): void {
  const { limits } = traits;
  const demands = [
    [
      "tensors in reads and writes",
      kernel.names.length,
      limits.maxStorageBuffersPerShaderStage - 1,
    ],
    ["params", kernel.params.length, limits.maxUniformBuffersPerShaderStage - 1],
    ["threads in workgroupSize", sizeOf(kernel.workgroupSize), traits.mostThreads],
    ["workgroups", sizeOf(kernel.workgroups), 2 ** 31 - 1],
    [
      "threads along an axis",
      Math.max(...kernel.workgroups.map((n, i) => n * kernel.workgroupSize[i])),
      2 ** 32,
    ],
  ] as const;
  for (const [what, count, limit] of demands) {
    if (count <= limit) continue;
    throw new FlowError(
      "LIMIT_EXCEEDED",
      `${kernel.caller}: it has ${count} ${what}, and this device's limit is ${limit}. Use fewer.`,
    );
  }
}

export function userKernel(builder: WgslBuilder, kernel: UserKernel): KernelBody {
  requireWithinLimits(kernel, builder.traits);
  const { module } = builder;
  module.preamble = kernel.wgsl;
  for (const [i, { view, access }] of kernel.operands.entries()) {
    const { dtype: type, bytes } = view.storage;
    const binding = { name: kernel.names[i], source: view.storage, writable: access !== "read" };
    // WGSL has no empty arrays.
    module.bindings.push({ ...binding, type, bytes: bytes || 4 });
  }
  for (const [name, value] of kernel.params)
    module.numbers.set(name, wordsOfNumber("f32", value)[0]);
  // Workgroups and their threads are numbered along one axis, which lifts the limit on each.
  const [width, height] = kernel.workgroupSize;
  const [columns, rows] = kernel.workgroups.map((count) => builder.parameter("workgroups", count));
  const body = `let groupId = vec3u(group % ${columns}, group / ${columns} % ${rows}, group / ${columns} / ${rows});
let localId = vec3u(local % ${width}u, local / ${width}u % ${height}u, local / ${width * height}u);
main(groupId * vec3u(${kernel.workgroupSize.join(", ")}) + localId, localId, groupId);`;
  return { workgroupSize: sizeOf(kernel.workgroupSize), groups: sizeOf(kernel.workgroups), body };
}
