// Finds adapters, in a browser or through Dawn, and opens them with all that they offer.
import { FlowError } from "@flow/core";
import { invalid, isRecord, messageOf } from "../../arguments.js";
import type { DeviceInfo } from "../backend.js";
import { nodeProcess } from "../node.js";
import { admit } from "./admission.js";
import { destroyOnExit } from "./dawn/exit.js";
import { dawn } from "./dawn/instance.js";
import { Gpu } from "./runtime/gpu.js";
import { infoOf, SUBGROUP_MATRIX, supportOf } from "./support.js";

const FEATURES = ["shader-f16", "subgroups", "timestamp-query", SUBGROUP_MATRIX];

const LIMITS = [
  "maxBufferSize",
  "maxStorageBufferBindingSize",
  "maxStorageBuffersPerShaderStage",
  "maxComputeWorkgroupStorageSize",
  "maxComputeInvocationsPerWorkgroup",
  "maxComputeWorkgroupSizeX",
] as const;

const REQUESTS: GPURequestAdapterOptions[] = [
  { powerPreference: "high-performance" },
  { powerPreference: "low-power" },
];

function browserGpu(): GPU | undefined {
  return (globalThis as { navigator?: { gpu?: GPU } }).navigator?.gpu;
}

async function entryPoint(unchecked: boolean): Promise<GPU> {
  const gpu = browserGpu();
  if (gpu) return gpu;
  if (nodeProcess()) return dawn(unchecked);
  throw new Error("this browser has no WebGPU, or the page is not served over HTTPS");
}

export interface FoundAdapter {
  readonly info: DeviceInfo;
  readonly adapter: GPUAdapter;
}

/** Best first. `problem` says why there is none. */
export async function findAdapters(
  unchecked: boolean,
): Promise<{ adapters: FoundAdapter[]; problem?: string }> {
  const adapters: FoundAdapter[] = [];
  try {
    const gpu = await entryPoint(unchecked);
    for (const request of REQUESTS) {
      const adapter = await gpu.requestAdapter(request);
      if (!adapter) break;
      const info = infoOf(adapter.info);
      if (!adapters.some((known) => known.info.name === info.name))
        adapters.push({ info, adapter });
    }
  } catch (error) {
    return { adapters: [], problem: `WebGPU is not available: ${messageOf(error)}` };
  }
  return adapters.length > 0 ? { adapters } : { adapters, problem: "no WebGPU adapter was found" };
}

/** The trials get a wrapper of their own, so that they do not count in the device's stats. */
async function admitted(trial: Gpu): Promise<Gpu> {
  return new Gpu(trial.device, trial.info, await admit(trial), trial.isBorrowed);
}

export async function openGpu({ adapter, info }: FoundAdapter): Promise<Gpu> {
  const device = await adapter.requestDevice({
    requiredFeatures: FEATURES.filter((name) => adapter.features.has(name)) as GPUFeatureName[],
    requiredLimits: Object.fromEntries(LIMITS.map((name) => [name, adapter.limits[name]])),
  });
  const isDawn = !browserGpu();
  if (isDawn) destroyOnExit(device);
  // Not every browser takes a null in a pipeline's layout.
  const bindGroupIndices = isDawn ? device.limits.maxBindGroups : 1;
  const support = { ...supportOf(device, adapter.info), bindGroupIndices };
  return admitted(new Gpu(device, info, support, false)).catch((error: unknown) => {
    device.destroy();
    throw error;
  });
}

export async function borrowGpu(device: GPUDevice): Promise<Gpu> {
  if (!isRecord(device) || typeof device.createComputePipelineAsync !== "function") {
    throw invalid("openDevice", "device", "a GPUDevice, from adapter.requestDevice()", device);
  }
  const { adapterInfo } = device;
  const trial = new Gpu(device, infoOf(adapterInfo), supportOf(device, adapterInfo), true);
  return admitted(trial).catch((error: unknown) => {
    if (!(error instanceof FlowError)) throw error;
    const advice = error.code === "UNSUPPORTED" ? '. Use another device, or backend: "host".' : "";
    throw new FlowError(error.code, `openDevice: ${error.message}${advice}`, {
      cause: error.cause,
    });
  });
}
