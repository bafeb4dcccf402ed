// What a kernel generator may ask about the device.

/** A shape of matrix multiplication that a subgroup can do in hardware. */
export interface SubgroupMatrixConfig {
  readonly componentType: string;
  readonly resultComponentType: string;
  readonly M: number;
  readonly N: number;
  readonly K: number;
}

export interface Traits {
  readonly vendor: string;
  readonly software: boolean;
  readonly fusedMultiplyAdd: boolean;
  /** Those of the device, not of its adapter. */
  readonly features: ReadonlySet<string>;
  readonly limits: GPUSupportedLimits;
  readonly subgroupMinSize: number;
  readonly subgroupMaxSize: number;
  /** Empty unless the device has the feature. */
  readonly subgroupMatrixConfigs: readonly SubgroupMatrixConfig[];
}

export const SUBGROUP_MATRIX = "chromium-experimental-subgroup-matrix";

export function nameOfAdapter(info: GPUAdapterInfo | undefined): string {
  // Dawn turns punctuation into dashes, at the end too.
  const known = info?.device.replace(/-+$/, "") || info?.description;
  return known || [info?.vendor, info?.architecture].filter(Boolean).join(" ") || "WebGPU";
}

function mentions(info: GPUAdapterInfo | undefined, pattern: RegExp): boolean {
  return pattern.test([info?.architecture, info?.device, info?.description].join(" "));
}

export function isSoftware(info: GPUAdapterInfo | undefined): boolean {
  return !!info?.isFallbackAdapter || mentions(info, /swiftshader|llvmpipe|software|\bwarp\b/i);
}

export function traitsOf(device: GPUDevice, info: GPUAdapterInfo | undefined): Traits {
  const features = new Set(device.features);
  const { subgroupMatrixConfigs } = (info ?? {}) as {
    subgroupMatrixConfigs?: Iterable<SubgroupMatrixConfig>;
  };
  const software = isSoftware(info);
  return {
    vendor: info?.vendor ?? "",
    software,
    fusedMultiplyAdd: !software || mentions(info, /llvmpipe/i),
    features,
    limits: device.limits,
    subgroupMinSize: info?.subgroupMinSize ?? 4,
    subgroupMaxSize: info?.subgroupMaxSize ?? 128,
    subgroupMatrixConfigs: features.has(SUBGROUP_MATRIX) ? [...(subgroupMatrixConfigs ?? [])] : [],
  };
}
