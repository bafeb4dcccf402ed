// What the runtime's tests share. They run on a GPU, or under scripts/cuda/with-stand-in.mjs.
// The stand-in checks calls, lifetimes and order. It proves nothing about numerics on a GPU.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { gemm } from "@flow/blas";
import { assign, listAdapters, math, tensor, zeros } from "@flow/gpu";

const [adapter] = await listAdapters({ backend: "cuda" });

export const IS_STAND_IN = adapter?.name === "CUDA stand-in";

/** Without CUDA its tests are listed as skipped. */
export const describeCuda = (title, define) =>
  (adapter ? describe : describe.skip)(`${title} [cuda]`, define);

export const increment = (x) => assign(x, math.add(x, 1));
export const listOf = async (t) => [...(await t.read())];

const EDGE = 130;

/** Large enough for cuBLAS. Each run of `step` adds 1 to every element of C. */
export function largeProduct() {
  const filled = (value) =>
    tensor(new Float64Array(EDGE ** 2).fill(value), { shape: [EDGE, EDGE] });
  const [A, B, C] = [
    zeros([EDGE, EDGE], { dtype: "f64" }),
    filled(2),
    zeros([EDGE, EDGE], { dtype: "f64" }),
  ];
  void A.at(null, 7).write(new Float64Array(EDGE).fill(0.5));
  return { A, B, C, step: gemm(1, A, B, 1, C), values: async () => [...new Set(await C.read())] };
}

/** What a program prints. It must end by itself, with code 0, which the stand-in denies to a leak. */
export async function outputOf(program, environment = {}) {
  const source = `import * as flow from "@flow/gpu";
    const { assign, kernel, math, openDevice, repeat, tensor, zeros } = flow;
    const increment = (x) => assign(x, math.add(x, 1));
    ${program}`;
  const { stdout, stderr } = await promisify(execFile)(
    process.execPath,
    ["--import=tsx", "--expose-gc", "--input-type=module", "--eval", source],
    {
      env: { ...process.env, ...environment },
      timeout: IS_STAND_IN ? 100_000 : 20_000,
      killSignal: "SIGKILL",
    },
  );
  return stdout + stderr;
}

const noManifest = new URL("missing.json", import.meta.url).pathname;

/** An environment in which WebGPU has no adapter. */
export const WITHOUT_VULKAN = {
  VK_DRIVER_FILES: noManifest,
  VK_ICD_FILENAMES: "",
  VK_ADD_DRIVER_FILES: "",
};
