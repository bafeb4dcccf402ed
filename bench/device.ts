import { type Device, listAdapters, openDevice, type Operations } from "@flow/gpu";
import { medianSeconds } from "./harness.js";

const SAMPLES = 5;

/** How often `secondsEach` runs each copy, warming up included. */
export const RUNS = SAMPLES + 1;

/** The GPU with default settings. Failing that a software adapter, and failing that the host. */
export async function openBenchDevice(): Promise<Device> {
  const adapters = await listAdapters();
  return openDevice({ backend: adapters.length > 0 ? "webgpu" : "host" });
}

/**
 * The median wall time of one of `copies` back-to-back runs of `operations`. They are not fused, so
 * each does all of its work, as a peer's calls do.
 */
export async function secondsEach(
  device: Device,
  operations: Operations,
  copies: number,
): Promise<number> {
  const capture = device.capture(Array<Operations>(copies).fill(operations), { fuse: false });
  try {
    return (await medianSeconds(() => capture.run(), SAMPLES)) / copies;
  } finally {
    capture.dispose();
  }
}
