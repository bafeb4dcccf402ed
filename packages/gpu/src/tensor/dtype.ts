import { FlowError } from "@flow/core";

export const DTYPES = ["f16", "f32", "f64", "c64", "c128", "i32", "u32"] as const;

export type DType = (typeof DTYPES)[number];

export interface Complex {
  readonly re: number;
  readonly im: number;
}

/** What `read` gives for a type. Complex data is interleaved. */
export type DataOf<T extends DType> = {
  f16: Float32Array;
  f32: Float32Array;
  f64: Float64Array;
  c64: Float32Array;
  c128: Float64Array;
  i32: Int32Array;
  u32: Uint32Array;
}[T];

/** What `item` gives for a type. */
export type ItemOf<T extends DType> = T extends "c64" | "c128" ? Complex : number;

/** On the host, f16 values lie in a Float32Array, already rounded. */
export type HostArray = DataOf<DType>;

export const HOST_ARRAYS = {
  f16: Float32Array,
  f32: Float32Array,
  f64: Float64Array,
  c64: Float32Array,
  c128: Float64Array,
  i32: Int32Array,
  u32: Uint32Array,
} as const;

/** The size of an element on a GPU. */
export const BYTES: Record<DType, number> = {
  f16: 2,
  f32: 4,
  f64: 8,
  c64: 8,
  c128: 16,
  i32: 4,
  u32: 4,
};

/** The size of an element on the host. */
export function hostBytesOf(dtype: DType): number {
  return dtype === "f16" ? 4 : BYTES[dtype];
}

export function isComplex(dtype: DType | undefined): dtype is "c64" | "c128" {
  return dtype === "c64" || dtype === "c128";
}

export function isInteger(dtype: DType | undefined): dtype is "i32" | "u32" {
  return dtype === "i32" || dtype === "u32";
}

export function isComplexNumber(value: unknown): value is Complex {
  const { re, im } = (value ?? {}) as Partial<Complex>;
  return typeof re === "number" && typeof im === "number";
}

/** How many numbers make one element. */
export function partsOf(dtype: DType): number {
  return isComplex(dtype) ? 2 : 1;
}

export function realTypeOf(dtype: DType): Exclude<DType, "c64" | "c128"> {
  if (!isComplex(dtype)) return dtype;
  return dtype === "c64" ? "f32" : "f64";
}

/** The type in which values of all `types` can meet, with no fraction or imaginary part lost. */
export function commonTypeOf(types: readonly DType[]): DType {
  if (types.every((dtype) => dtype === types[0])) return types[0];
  const isDouble = types.every(isInteger) || types.some((dtype) => realTypeOf(dtype) === "f64");
  if (types.some(isComplex)) return isDouble ? "c128" : "c64";
  return isDouble ? "f64" : "f32";
}

/** For messages: the formula that makes a `to` of `name`, which is a `from`. */
export function conversionOf(name: string, from: DType, to: DType): string {
  if (!isComplex(from) || isComplex(to)) return `math.cast(${name}, "${to}")`;
  return realTypeOf(from) === to ? `math.re(${name})` : `math.cast(math.re(${name}), "${to}")`;
}

/** For messages, where a tensor is needed and a formula will not do. */
export function copyAdvice(name: string, from: DType, to: DType): string {
  return (
    `In place of ${name}, pass copy = zeros(${name}.shape, { dtype: "${to}" }), ` +
    `and first run assign(copy, ${conversionOf(name, from, to)}).`
  );
}

export function fitsInteger(value: number, dtype: "i32" | "u32"): boolean {
  return value === (dtype === "i32" ? value | 0 : value >>> 0);
}

/** The typed array that holds `length` elements on the host, zeroed. */
export function allocateHost<T extends DType>(dtype: T, length: number): DataOf<T> {
  try {
    return new HOST_ARRAYS[dtype](length * partsOf(dtype)) as DataOf<T>;
  } catch (cause) {
    throw new FlowError(
      "OUT_OF_MEMORY",
      `The host has no room for ${length} ${dtype} elements. Dispose of tensors, or use smaller ones.`,
      { cause },
    );
  }
}
