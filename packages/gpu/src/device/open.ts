import { FlowError } from "@flow/core";
import {
  messageOf,
  requireOneOf,
  requireOptional,
  requireOptions,
  warnOfExtras,
} from "../arguments.js";
import type { DeviceInfo } from "../backends/backend.js";
import { HOST_INFO, HostBackend } from "../backends/host/backend.js";
import { borrowGpu, findAdapters, openGpu } from "../backends/webgpu/adapters.js";
import { WebGpuBackend } from "../backends/webgpu/backend.js";
import { BackendDevice, type Device } from "./device.js";

export interface OpenOptions {
  /** `"auto"` takes a hardware adapter, else the host. `"webgpu"` also takes a software adapter. */
  backend?: "auto" | "webgpu" | "host";
  /** Part of an adapter's name, as `listAdapters` gives it. */
  adapter?: string;
  /** Work on this device, and leave it alive when closing. */
  device?: GPUDevice;
  /** Turns off Dawn's bounds checks. */
  unchecked?: boolean;
}

/** The WebGPU adapters of this machine, best first. The host is always there besides. */
export async function listAdapters(): Promise<DeviceInfo[]> {
  warnOfExtras("listAdapters", arguments, 0);
  const { adapters } = await findAdapters(false);
  return adapters.map(({ info }) => info);
}

function requireCompatible(options: OpenOptions): void {
  const { backend, adapter, device } = options;
  const given = [
    backend === "host" && 'backend: "host"',
    adapter !== undefined && "adapter",
    device !== undefined && "device",
  ].filter(Boolean);
  if (given.length < 2) return;
  throw new FlowError(
    "INVALID_ARGUMENT",
    `openDevice: ${given.join(" and ")} each choose the device. Give only one of them.`,
  );
}

async function openAdapter({
  backend,
  adapter,
  unchecked = false,
}: OpenOptions): Promise<WebGpuBackend> {
  const { adapters, problem } = await findAdapters(unchecked);
  const names = adapters.map(({ info }) => `"${info.name}"`).join(", ");
  const chosen = adapters.find(({ info }) =>
    adapter === undefined
      ? backend === "webgpu" || !info.software
      : info.name.toLowerCase().includes(adapter.toLowerCase()),
  );
  if (chosen) return new WebGpuBackend(await openGpu(chosen));
  const mismatch =
    adapter === undefined
      ? `the only WebGPU adapters run in software (${names})`
      : `no adapter's name contains "${adapter}" (there are ${names})`;
  throw new Error(problem ?? mismatch);
}

export async function openDevice(options: OpenOptions = {}): Promise<Device> {
  warnOfExtras("openDevice", arguments, 1);
  requireOptions("openDevice", options, ["backend", "adapter", "device", "unchecked"]);
  const { backend = "auto", adapter, device } = options;
  requireOneOf("openDevice", "backend", backend, ["auto", "webgpu", "host"]);
  requireOptional("openDevice", "adapter", adapter, "string");
  requireOptional("openDevice", "unchecked", options.unchecked, "boolean");
  requireCompatible(options);
  if (backend === "host") return new BackendDevice(new HostBackend(HOST_INFO));
  if (device !== undefined) return new BackendDevice(new WebGpuBackend(await borrowGpu(device)));
  try {
    return new BackendDevice(await openAdapter(options));
  } catch (cause) {
    const reason = messageOf(cause);
    if (backend === "auto" && adapter === undefined) {
      return new BackendDevice(new HostBackend({ ...HOST_INFO, reason }));
    }
    const host = `backend: "host"${adapter === undefined ? "" : " in place of adapter"}`;
    throw new FlowError(
      "NO_ADAPTER",
      `openDevice: ${reason}. Check the GPU's driver and listAdapters(), or use ${host}.`,
      { cause },
    );
  }
}
