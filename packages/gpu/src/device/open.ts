import { FlowError } from "@flow/core";
import { warnOnce } from "@flow/core/internal";
import {
  isRecord,
  messageOf,
  requireInteger,
  requireOneOf,
  requireOptional,
  requireOptions,
  warnOfExtras,
} from "../arguments.js";
import type { Backend, DeviceInfo } from "../backends/backend.js";
import { findCudaAdapters, hasNvidiaDriver } from "../backends/cuda/adapters.js";
import { CudaBackend } from "../backends/cuda/backend.js";
import { openHost } from "../backends/host/backend.js";
import { nodeProcess } from "../backends/node.js";
import { borrowGpu, findAdapters, openGpu } from "../backends/webgpu/adapters.js";
import { WebGpuBackend } from "../backends/webgpu/backend.js";
import { BackendDevice, type Device } from "./device.js";

type Choice = "auto" | "webgpu" | "host" | "cuda" | "fastest";
type CudaIn<C extends Choice> = C extends "cuda" | "fastest" ? "cuda" : never;

export interface OpenOptions<C extends Choice = "auto" | "webgpu" | "host"> {
  /**
   * `"fastest"` takes CUDA, else WebGPU hardware, else the host. `"auto"` leaves out CUDA.
   * `"webgpu"` also takes a software adapter.
   */
  backend?: C;
  /** Part of an adapter's name, as `listAdapters` gives it. */
  adapter?: string;
  /** Work on this device, and leave it alive when closing. */
  device?: GPUDevice;
  /** Turns off Dawn's bounds checks. */
  unchecked?: boolean;
  /** The most threads that the host back end uses, with the calling one. By default, one for each core. */
  threads?: number;
}

/** A back end's adapters, best first. `problem` says why there is none. */
interface Offer {
  readonly adapters: readonly { readonly info: DeviceInfo<string>; open(): Promise<Backend> }[];
  readonly problem?: string;
}

async function webGpuOffer(unchecked: boolean): Promise<Offer> {
  const { adapters, problem } = await findAdapters(unchecked);
  return {
    problem,
    adapters: adapters.map((found) => ({
      info: found.info,
      open: async () => new WebGpuBackend(await openGpu(found)),
    })),
  };
}

async function cudaOffer(): Promise<Offer> {
  if (!nodeProcess()) return { adapters: [], problem: "CUDA is not available in a browser" };
  const { adapters, problem } = await findCudaAdapters();
  return {
    problem,
    adapters: adapters.map((found) => ({
      info: found.info,
      open: async () => new CudaBackend(found),
    })),
  };
}

/** The GPUs that CUDA can drive, best first. */
export function listAdapters<B extends "webgpu" | "cuda">(options: {
  backend: B;
}): Promise<DeviceInfo<B>[]>;
/** The WebGPU adapters of this machine, best first. The host is always there besides. */
export function listAdapters(options?: { backend?: "webgpu" }): Promise<DeviceInfo[]>;
export async function listAdapters(options?: { backend?: string }): Promise<DeviceInfo<string>[]> {
  warnOfExtras("listAdapters", arguments, 1);
  // Programs may pass anything here, as it once took no argument.
  const { backend = "webgpu", ...unknown } = isRecord(options) ? options : {};
  for (const name of Object.keys(unknown)) {
    warnOnce("IGNORED_ARGUMENT", `listAdapters ignores "${name}". Its one option is backend.`);
  }
  requireOneOf("listAdapters", "backend", backend, ["webgpu", "cuda"]);
  const { adapters } = await (backend === "cuda" ? cudaOffer() : webGpuOffer(false));
  return adapters.map(({ info }) => info);
}

function requireCompatible({ backend = "auto", adapter, device }: OpenOptions<Choice>): void {
  const excludesDevice = backend === "cuda" || backend === "fastest";
  const given = [
    (backend === "host" || (excludesDevice && device !== undefined)) && `backend: "${backend}"`,
    adapter !== undefined && "adapter",
    device !== undefined && "device",
  ].filter(Boolean);
  if (given.length < 2) return;
  throw new FlowError(
    "INVALID_ARGUMENT",
    `openDevice: ${given.join(" and ")} each choose the device. Give only one of them.`,
  );
}

function openFrom(
  { adapters, problem }: Offer,
  { backend, adapter }: OpenOptions<Choice>,
): Promise<Backend> {
  const chosen = adapters.find(({ info }) =>
    adapter === undefined
      ? backend === "webgpu" || !info.software
      : info.name.toLowerCase().includes(adapter.toLowerCase()),
  );
  if (chosen) return chosen.open();
  const names = adapters.map(({ info }) => `"${info.name}"`).join(", ");
  const mismatch =
    adapter === undefined
      ? `the only WebGPU adapters run in software (${names})`
      : `no adapter's name contains "${adapter}" (there are ${names})`;
  throw new Error(problem ?? mismatch);
}

/** Tries the back ends that `options` allow, best first. */
async function openBest(options: OpenOptions<Choice>): Promise<Device<string>> {
  const { backend = "auto", adapter, unchecked = false } = options;
  const webGpu = (): Promise<Offer> => webGpuOffer(unchecked);
  const offers =
    backend === "cuda" ? [cudaOffer] : backend === "fastest" ? [cudaOffer, webGpu] : [webGpu];
  const faults: unknown[] = [];
  const reason = (): string => faults.map(messageOf).join("; ");
  for (const offer of offers) {
    try {
      return new BackendDevice(await openFrom(await offer(), options), reason());
    } catch (fault) {
      faults.push(fault);
    }
  }
  if (adapter === undefined && (backend === "auto" || backend === "fastest")) {
    if (backend === "auto" && nodeProcess() && (await hasNvidiaDriver())) {
      faults.push(`NVIDIA's driver is installed, so try backend: "fastest", which uses CUDA`);
    }
    return new BackendDevice(await openHost(options.threads), reason());
  }
  const list = `listAdapters(${backend === "cuda" ? '{ backend: "cuda" }' : ""})`;
  const host = `backend: "host"${adapter === undefined ? "" : " in place of adapter"}`;
  const advice =
    backend === "cuda" && !nodeProcess()
      ? 'Use backend: "fastest", which takes WebGPU or the host there.'
      : `Check the GPU's driver and ${list}, or use ${host}.`;
  throw new FlowError("NO_ADAPTER", `openDevice: ${reason()}. ${advice}`, { cause: faults.at(-1) });
}

export function openDevice<C extends Choice>(
  options: OpenOptions<C> & { backend: C },
): Promise<Device<"webgpu" | "host" | CudaIn<C>>>;
export function openDevice(options?: OpenOptions): Promise<Device>;
export async function openDevice(options: OpenOptions<Choice> = {}): Promise<Device<string>> {
  warnOfExtras("openDevice", arguments, 1);
  requireOptions("openDevice", options, ["backend", "adapter", "device", "unchecked", "threads"]);
  const { backend = "auto", adapter, device, threads } = options;
  requireOneOf("openDevice", "backend", backend, ["auto", "webgpu", "host", "cuda", "fastest"]);
  requireOptional("openDevice", "adapter", adapter, "string");
  requireOptional("openDevice", "unchecked", options.unchecked, "boolean");
  if (threads !== undefined) requireInteger("openDevice", "threads", threads, 1);
  requireCompatible(options);
  if (backend === "host") return new BackendDevice(await openHost(threads));
  if (device !== undefined) return new BackendDevice(new WebGpuBackend(await borrowGpu(device)));
  return openBest(options);
}
