// Finds the GPUs that CUDA can drive.
import { messageOf } from "../../arguments.js";
import { type Libraries, libraryFinder } from "./libraries.js";
import { attempt } from "./system.js";
import { usableVersion } from "./nvrtc.js";
import type { Adapter } from "./runtime/context.js";
import {
  bindDriver,
  describeStatus,
  type Driver,
  LEAST_VERSION,
  resultOf,
} from "./runtime/driver.js";

const ATTRIBUTES = { major: 75, minor: 76, memoryPools: 115 };

function numberFrom(driver: Driver, name: keyof Driver, ...args: unknown[]): number {
  return Number(resultOf((result) => check(driver, driver[name](result, ...args))));
}

function check(driver: Driver, status: number): void {
  if (status !== 0)
    throw new Error(`NVIDIA's driver does not start (${describeStatus(driver, status)})`);
}

function adapterAt(
  ordinal: number,
  shared: Pick<Adapter, "libraries" | "driver" | "version">,
): Adapter {
  const { libraries, driver, version } = shared;
  const device = numberFrom(driver, "cuDeviceGet", ordinal);
  const [major, minor, memoryPools] = Object.values(ATTRIBUTES).map((attribute) =>
    numberFrom(driver, "cuDeviceGetAttribute", attribute, device),
  );
  const text = new Uint8Array(256);
  check(driver, driver.cuDeviceGetName(text, text.length, device));
  const model = new TextDecoder().decode(text.subarray(0, text.indexOf(0)));
  // A server's GPUs are all of one model, and are chosen by name.
  const name = numberFrom(driver, "cuDeviceGetCount") > 1 ? `${model} #${ordinal}` : model;
  if (!memoryPools) throw new Error(`the driver offers no memory pools on "${name}"`);
  const computeCapability = 10 * major + minor;
  // Loading NVRTC is slow, so that is only tried for the message on what to install.
  const usable = usableVersion(version, computeCapability);
  if (!libraries.locate("nvrtc", usable)) libraries.load("nvrtc", usable);
  return { ...shared, info: { backend: "cuda", name, software: false }, device, computeCapability };
}

function adaptersOf(libraries: Libraries): Adapter[] {
  const driver = bindDriver(libraries.load("driver"));
  const version = numberFrom(driver, "cuDriverGetVersion");
  if (version < LEAST_VERSION) {
    const has = `${Math.floor(version / 1000)}.${(version % 1000) / 10}`;
    throw new Error(`NVIDIA's driver is for CUDA ${has}: install one for CUDA 12.4 or newer`);
  }
  check(driver, driver.cuInit(0));
  const shared = { libraries, driver, version };
  const ordinals = Array.from({ length: numberFrom(driver, "cuDeviceGetCount") }, (_, i) => i);
  const usable = ordinals.flatMap((ordinal) => attempt(() => adapterAt(ordinal, shared)) ?? []);
  // With none, the first one's own fault is the reason.
  return usable.length > 0 ? usable : [adapterAt(0, shared)];
}

/** In the driver's order, which puts the fastest first. `problem` says why there is none. */
export async function findCudaAdapters(): Promise<{ adapters: Adapter[]; problem?: string }> {
  try {
    return { adapters: adaptersOf(await libraryFinder()) };
  } catch (error) {
    return { adapters: [], problem: `CUDA is not available: ${messageOf(error)}` };
  }
}

export async function hasNvidiaDriver(): Promise<boolean> {
  const libraries = await libraryFinder().catch(() => undefined);
  return libraries?.locate("driver") !== undefined;
}
