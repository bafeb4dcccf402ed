// Finds adapters, in a browser or through Dawn, and opens them with all that they offer.
import { FlowError } from "@flow/core";
import { invalid, isRecord, messageOf } from "../../arguments.js";
import type { DeviceInfo } from "../backend.js";
import { admit } from "./admission.js";
import { dawn } from "./dawn.js";
import { Gpu } from "./runtime/gpu.js";
import { infoOf, SUBGROUP_MATRIX, type Traits, traitsOf } from "./traits.js";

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

async function entryPoint(unchecked: boolean): Promise<GPU> {
  const { navigator, process } = globalThis as {
    navigator?: { gpu?: GPU };
    process?: { versions?: { node?: string } };
  };
  if (navigator?.gpu) return navigator.gpu;
  if (process?.versions?.node) return dawn(unchecked);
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

async function admitted(
  device: GPUDevice,
  adapter: GPUAdapterInfo | undefined,
  isBorrowed: boolean,
): Promise<Gpu> {
  const wrap = (traits: Traits): Gpu => new Gpu(device, infoOf(adapter), traits, isBorrowed);
  try {
    // The trials get a wrapper of their own, so that they do not count in the device's stats.
    return wrap(await admit(wrap(traitsOf(device, adapter))));
  } catch (error) {
    if (!isBorrowed) device.destroy();
    throw error;
  }
}

export async function openGpu({ adapter }: FoundAdapter): Promise<Gpu> {
  const device = await adapter.requestDevice({
    requiredFeatures: FEATURES.filter((name) => adapter.features.has(name)) as GPUFeatureName[],
    requiredLimits: Object.fromEntries(LIMITS.map((name) => [name, adapter.limits[name]])),
  });
  return admitted(device, adapter.info, false);
}

export async function borrowGpu(device: GPUDevice): Promise<Gpu> {
  if (!isRecord(device) || typeof device.createComputePipelineAsync !== "function") {
    throw invalid("openDevice", "device", "a GPUDevice, from adapter.requestDevice()", device);
  }
  return admitted(device, device.adapterInfo, true).catch((error: unknown) => {
    if (!(error instanceof FlowError)) throw error;
    const advice = error.code === "UNSUPPORTED" ? '. Use another device, or backend: "host".' : "";
    throw new FlowError(error.code, `openDevice: ${error.message}${advice}`, {
      cause: error.cause,
    });
  });
}
