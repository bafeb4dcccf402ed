// The functions of NVIDIA's driver that Flow calls, under the symbols that CUDA 12.4 and 13 share.
import type { NativeFunction, NativeLibrary } from "../libraries.js";

/** A handle, a device pointer or a size. */
const H = "uint64_t";
/** A typed array, or null. */
const P = "void *";
const I = "int";

const SIGNATURES = {
  cuInit: [I],
  cuDriverGetVersion: [P],
  cuGetErrorName: [I, "_Out_ const char **"],
  cuGetErrorString: [I, "_Out_ const char **"],
  cuDeviceGetCount: [P],
  cuDeviceGet: [P, I],
  cuDeviceGetName: [P, I, I],
  cuDeviceGetAttribute: [P, I, I],
  cuDevicePrimaryCtxRetain: [P, I],
  cuDevicePrimaryCtxRelease_v2: [I],
  cuCtxSetCurrent: [H],
  cuStreamCreate: [P, I],
  cuStreamDestroy_v2: [H],
  cuStreamSynchronize: [H],
  cuStreamWaitEvent: [H, H, I],
  cuStreamBeginCaptureToGraph: [H, H, P, P, H, I],
  cuStreamGetCaptureInfo_v2: [H, P, P, P, P, P],
  cuStreamEndCapture: [H, P],
  cuEventCreate: [P, I],
  cuEventDestroy_v2: [H],
  cuEventRecord: [H, H],
  cuEventQuery: [H],
  cuEventSynchronize: [H],
  cuMemAlloc_v2: [P, H],
  cuMemFree_v2: [H],
  cuMemPoolCreate: [P, P],
  cuMemPoolDestroy: [H],
  cuMemPoolSetAttribute: [H, I, P],
  cuMemAllocFromPoolAsync: [P, H, H, H],
  cuMemFreeAsync: [H, H],
  cuMemsetD8Async: [H, "uint8_t", H, H],
  cuMemHostAlloc: [P, H, I],
  cuMemHostRegister_v2: [P, H, I],
  cuMemHostUnregister: [P],
  cuMemFreeHost: [H],
  cuMemcpyHtoDAsync_v2: [H, P, H, H],
  cuMemcpyDtoHAsync_v2: [P, H, H, H],
  cuModuleLoadData: [P, P],
  cuModuleUnload: [H],
  cuModuleGetFunction: [P, H, "const char *"],
  cuLaunchKernel: [H, I, I, I, I, I, I, I, H, H, H],
  cuGraphCreate: [P, I],
  cuGraphDestroy: [H],
  cuGraphAddKernelNode_v2: [P, H, P, H, P],
  cuGraphAddNode: [P, H, P, H, P],
  cuGraphConditionalHandleCreate: [P, H, H, I, I],
  cuGraphInstantiateWithFlags: [P, H, H],
  cuGraphLaunch: [H, H],
  cuGraphExecDestroy: [H],
} as const;

/** Each function gives a status, which is 0 for success. */
export type Driver = Readonly<Record<keyof typeof SIGNATURES, NativeFunction>>;

/** The first version whose graphs can loop, with conditional nodes inside each other. */
export const LEAST_VERSION = 12_040;

export const STATUS = { outOfMemory: 2, notReady: 600 } as const;

/** Functions are looked up on first use, so that an old driver still gets to tell its version. */
export function bindDriver(library: NativeLibrary): Driver {
  const driver = {};
  for (const [name, types] of Object.entries(SIGNATURES)) {
    const get = (): NativeFunction => {
      const value = library.func(`int ${name}(${types.join(", ")})`);
      Object.defineProperty(driver, name, { value });
      return value;
    };
    Object.defineProperty(driver, name, { get, configurable: true });
  }
  return driver as Driver;
}

export function describeStatus(driver: Driver, status: number): string {
  const [name, text] = [[""], [""]];
  if (driver.cuGetErrorName(status, name) !== 0) return `CUDA error ${status}`;
  driver.cuGetErrorString(status, text);
  return `${name[0]}: ${text[0]}`;
}

const cell = /* @__PURE__ */ new BigUint64Array(new ArrayBuffer(8));

/** The handle, pointer or unsigned number that `call` writes to the address that it is given. */
export function resultOf(call: (result: BigUint64Array) => unknown): bigint {
  cell[0] = 0n;
  call(cell);
  return cell[0];
}
