// The public types name a few of WebGPU's. These stand in for them in a project that has no DOM
// library, and merge with the full declarations in one that has.
declare global {
  interface GPUBuffer {
    label: string;
  }
  interface GPUDevice {
    label: string;
  }
}

export type {};
