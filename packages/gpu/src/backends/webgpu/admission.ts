// Tries a device on what Flow's kernels count on and WebGPU does not promise. WGSL lets a device
// round either way, give anything for NaN, infinity or an overflow, and flush f16 subnormals.
import { FlowError } from "@flow/core";
import { type Gpu, STORAGE_USAGE } from "./runtime/gpu.js";
import { Transfers } from "./runtime/transfers.js";
import { mostThreads, type Traits, WORKGROUP_SIZE } from "./traits.js";

/** A WGSL expression of the f32s `a` and `b`, those two, and the result that it must have. */
type Trial = readonly [expression: string, a: number, b: number, expected: number];

const ULP = 2 ** -23;

const ARITHMETIC: readonly Trial[] = [
  ["a + b", 1, ULP / 2, 1],
  ["a + b", 1 + ULP, ULP / 2, 1 + 2 * ULP],
  ["a + b", -1, -0.75 * ULP, -1 - ULP],
  ["a * b", 1.75, 1 + ULP, 1.75 + 2 * ULP],
  ["a * b", 1.25, 1 + ULP, 1.25 + ULP],
  ["a + b", NaN, 1, NaN],
  ["a + b", Infinity, 1, Infinity],
  ["a + b", Infinity, -Infinity, NaN],
  ["a * b", NaN, 0, NaN],
  ["a * b", Infinity, 0, NaN],
  ["a * b", 2 ** 100, -(2 ** 100), -Infinity],
  ["a / b", 1, 0, Infinity],
  ["a / b", 0, 0, NaN],
  ["a / b", 1, Infinity, 0],
];

/** `a` holds the bits of an f16. */
const WIDEN_HALF = "f32(bitcast<vec2<f16>>(u32(a)).x)";

const HALVES: readonly Trial[] = [
  [WIDEN_HALF, 0x0001, 0, 2 ** -24],
  [WIDEN_HALF, 0x7c00, 0, Infinity],
  [WIDEN_HALF, 0x7e00, 0, NaN],
];

/** Each trial has a pair of cells, and leaves its result in the first. */
function kernelFor(trials: readonly Trial[], directive: string): string {
  const lines = trials.map(
    ([expression], i) =>
      `{ let a = cells[${i}].x; let b = cells[${i}].y; cells[${i}].x = ${expression}; }`,
  );
  return `${directive}
@group(0) @binding(0) var<storage, read_write> cells: array<vec2f>;
@compute @workgroup_size(1) fn main() {
${lines.join("\n")}
}`;
}

async function resultsOf(gpu: Gpu, trials: readonly Trial[], directive: string): Promise<number[]> {
  const { device, queue } = gpu;
  const pipeline = await gpu.checked(() => {
    const module = device.createShaderModule({ code: kernelFor(trials, directive) });
    return device.createComputePipelineAsync({ layout: "auto", compute: { module } });
  });
  const cells = Float32Array.from(trials.flatMap(([, a, b]) => [a, b]));
  const buffer = await gpu.createBuffer(cells.byteLength, STORAGE_USAGE);
  const transfers = new Transfers(gpu);
  try {
    await gpu.checked(() => {
      queue.writeBuffer(buffer, 0, cells);
      const entries = [{ binding: 0, resource: { buffer } }];
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginComputePass();
      pass.setPipeline(pipeline);
      pass.setBindGroup(
        0,
        device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }),
      );
      pass.dispatchWorkgroups(1);
      pass.end();
      queue.submit([encoder.finish()]);
    });
    await transfers.download("f32", cells, () => ({ buffer, offset: 0 }), 0);
    return trials.map((_, i) => cells[2 * i]);
  } finally {
    transfers.destroy();
    buffer.destroy();
  }
}

function unfit({ info }: Gpu, shortcoming: string): FlowError {
  return new FlowError("UNSUPPORTED", `the device "${info.name}" ${shortcoming}`);
}

/** A device in WebGPU's compatibility mode may have less than every kernel counts on. */
function requireCoreLimits(gpu: Gpu): void {
  const threads = mostThreads(gpu.traits);
  if (threads >= WORKGROUP_SIZE) return;
  throw unfit(
    gpu,
    `allows ${threads} threads in a workgroup, and Flow needs the ${WORKGROUP_SIZE} of WebGPU's core limits`,
  );
}

/** The traits that the device can be trusted with. Rejects with a clause that says why it is unfit. */
export async function admit(gpu: Gpu): Promise<Traits> {
  requireCoreLimits(gpu);
  const features = new Set(gpu.traits.features);
  const hasHalves = features.has("shader-f16");
  const trials = hasHalves ? [...ARITHMETIC, ...HALVES] : ARITHMETIC;
  const results = await resultsOf(gpu, trials, hasHalves ? "enable f16;" : "");
  for (const [i, trial] of trials.entries()) {
    const [expression, a, b, expected] = trial;
    if (Object.is(results[i], expected)) continue;
    if (!HALVES.includes(trial)) {
      throw unfit(
        gpu,
        `does not follow IEEE 754: with a = ${a} and b = ${b}, it gives ${results[i]} for ` +
          `${expression}, and not ${expected}`,
      );
    }
    // Without the feature, kernels convert halves by their bits.
    features.delete("shader-f16");
  }
  return { ...gpu.traits, features };
}
