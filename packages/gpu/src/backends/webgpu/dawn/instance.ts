// Starts Dawn, which brings WebGPU to Node.
import { importLate, nodeProcess } from "../../node.js";
import { requireVulkan } from "./vulkan.js";

const DISABLED = [
  // It rounds kernels' times to tens of microseconds.
  "timestamp_quantization",
  // Dawn then zeroes workgroup memory with a loop, which SwiftShader compiles ten times sooner.
  "use_vulkan_zero_initialize_workgroup_memory_extension",
];

/** Dawn crashes if an instance is collected while anything made from it lives, so these stay. */
const instances = new Map<boolean, GPU>();

export async function dawn(unchecked: boolean): Promise<GPU> {
  const process = nodeProcess()!;
  if (process.platform === "linux" && instances.size === 0) await requireVulkan(process);
  const { create } = await importLate<{ create: (flags: string[]) => GPU }>("web", "gpu");
  if (!instances.has(unchecked)) {
    const enabled = ["allow_unsafe_apis", "vulkan_enable_f16_on_nvidia"];
    if (unchecked) enabled.push("disable_robustness");
    const flags = [
      `enable-dawn-features=${enabled.join()}`,
      `disable-dawn-features=${DISABLED.join()}`,
    ];
    instances.set(unchecked, create(flags));
  }
  return instances.get(unchecked)!;
}
