import {
  assign,
  type Device,
  listAdapters,
  openDevice,
  type Operations,
  reduce,
  scalar,
  type Tensor,
  zeros,
} from "@flow/gpu";
import { medianSeconds } from "./harness.js";

const SAMPLES = 5;

/** How often `secondsEach` runs each copy, warming up included. */
export const RUNS = SAMPLES + 2;

const WARM_UP_MS = 600;

export const BACKENDS = ["fastest", "cuda", "webgpu", "host"] as const;

export type Backend = (typeof BACKENDS)[number];

/** With default settings. By default WebGPU, even in software, and failing that the host. */
export async function openBenchDevice(
  backend?: Backend,
): Promise<Device<"cuda" | "webgpu" | "host">> {
  backend ??= (await listAdapters()).length > 0 ? "webgpu" : "host";
  return openDevice({ backend });
}

/**
 * Keeps the GPU busy for a while. Under Vulkan an idle GPU lowers its clocks, and takes some 350 ms
 * of work to raise them again. Under CUDA there is no need. Call it right before timing.
 */
export async function warmUp(device: Device<string>): Promise<void> {
  if (device.info.software || device.info.backend !== "webgpu") return;
  const x = zeros([2 ** 24]);
  const load = device.capture(Array(200).fill(reduce(scalar(), "sum", x)), { fuse: false });
  await load.run();
  for (const end = performance.now() + WARM_UP_MS; performance.now() < end;) await load.run();
  load.dispose();
  x.dispose();
}

/**
 * The median wall time of one of `copies` back-to-back runs of `operations`. They are not fused, so
 * each does all of its work, as a peer's calls do.
 */
export async function secondsEach(
  device: Device<string>,
  operations: Operations,
  copies: number,
): Promise<number> {
  const capture = device.capture(Array<Operations>(copies).fill(operations), { fuse: false });
  try {
    await capture.run();
    await warmUp(device);
    return (await medianSeconds(() => capture.run(), SAMPLES)) / copies;
  } finally {
    capture.dispose();
  }
}

/** A row or a column of a large matrix, without fetching the rest. */
export async function readLine(device: Device<string>, line: Tensor): Promise<ArrayLike<number>> {
  using copy = zeros(line.shape, { dtype: line.dtype });
  await device.run(assign(copy, line));
  return await copy.read();
}
