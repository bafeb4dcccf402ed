// Wraps a user's `main` in bindings and an entry point.
import { FlowError } from "@flow/core";
import { requireWithin, type UserKernel } from "../../../compiler/kinds.js";
import { type KernelBody, wordsOfNumber } from "../../../kernels/builder.js";
import { sizeOf } from "../../../tensor/layout.js";
import type { WgslBuilder } from "./builder.js";

export function userKernel(builder: WgslBuilder, kernel: UserKernel): KernelBody {
  if (kernel.wgsl === undefined) {
    throw new FlowError(
      "UNSUPPORTED",
      `${kernel.caller}: WebGPU runs only WGSL. Give the kernel a wgsl source, or use another back end.`,
    );
  }
  const { module, traits } = builder;
  const { limits } = traits;
  requireWithin(kernel, traits.mostThreads, [
    [
      "tensors in reads and writes",
      kernel.names.length,
      limits.maxStorageBuffersPerShaderStage - 1,
    ],
    ["params", kernel.params.length, limits.maxUniformBuffersPerShaderStage - 1],
  ]);
  module.preamble = kernel.wgsl;
  for (const [i, { view, access }] of kernel.operands.entries()) {
    const { dtype, bytes } = view.storage;
    const type = kernel.atomics.includes(kernel.names[i]) ? `atomic<${dtype}>` : dtype;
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
