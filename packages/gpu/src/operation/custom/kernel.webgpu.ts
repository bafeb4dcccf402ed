// Wraps a user's `main` in bindings and an entry point.
import { FlowError } from "@flow/core";
import type { RoutineContext } from "../../backends/webgpu/kernels/context.js";
import { mostThreads, type Traits } from "../../backends/webgpu/traits.js";
import { sizeOf } from "../../tensor/layout.js";
import type { View } from "../../tensor/storage.js";

export type Triple = readonly [number, number, number];

export interface CheckedKernel {
  readonly caller: string;
  readonly wgsl: string;
  /** Of the operands: those read, then those written. */
  readonly names: readonly string[];
  readonly firstWritten: number;
  readonly params: readonly (readonly [name: string, value: number])[];
  readonly workgroupSize: Triple;
  readonly workgroups: Triple;
}

/** WGSL lets a declaration hide these, and the code around `main` needs them. */
export const NAMES_IN_USE: ReadonlySet<string> = /* @__PURE__ */ new Set([
  "storage",
  "uniform",
  "private",
  "workgroup",
  "read",
  "read_write",
  "array",
  "f32",
  "i32",
  "u32",
  "vec3u",
  "bitcast",
  "workgroupUniformLoad",
]);

function requireWithinLimits(kernel: CheckedKernel, traits: Traits): void {
  const { limits } = traits;
  const demands = [
    [
      "tensors in reads and writes",
      kernel.names.length,
      limits.maxStorageBuffersPerShaderStage - 1,
    ],
    ["params", kernel.params.length, limits.maxUniformBuffersPerShaderStage - 1],
    ["threads in workgroupSize", sizeOf(kernel.workgroupSize), mostThreads(traits)],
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

export function userKernel(
  kernel: CheckedKernel,
  operands: readonly View[],
  context: RoutineContext,
): void {
  requireWithinLimits(kernel, context.traits);
  context.kernel((builder) => {
    builder.startWith(kernel.wgsl);
    for (const [i, { storage }] of operands.entries()) {
      // WGSL has no empty arrays.
      const binding = {
        source: storage,
        writable: i >= kernel.firstWritten,
        bytes: storage.bytes || 4,
      };
      builder.expose(kernel.names[i], binding, storage.dtype);
    }
    for (const [name, value] of kernel.params) builder.exposeNumber(name, value);
    // Workgroups and their threads are numbered in one line, which lifts the limit on each axis.
    const [width, height] = kernel.workgroupSize;
    const [columns, rows] = kernel.workgroups.map((count) =>
      builder.parameter("workgroups", count),
    );
    const body = `let groupId = vec3u(group % ${columns}, group / ${columns} % ${rows}, group / ${columns} / ${rows});
let localId = vec3u(local % ${width}u, local / ${width}u % ${height}u, local / ${width * height}u);
main(groupId * vec3u(${kernel.workgroupSize.join(", ")}) + localId, localId, groupId);`;
    return { workgroupSize: sizeOf(kernel.workgroupSize), groups: sizeOf(kernel.workgroups), body };
  });
}
