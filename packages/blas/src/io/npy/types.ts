// What the reader and the writer of .npy files share.
import type { DType } from "@flow/gpu";

export const MAGIC = "\x93NUMPY";

/** NumPy's code for each type: its kind, and the bytes of an element. */
export const CODES: Record<DType, string> = {
  f16: "f2",
  f32: "f4",
  f64: "f8",
  c64: "c8",
  c128: "c16",
  i32: "i4",
  u32: "u4",
};

/** NumPy also reads a type's letter or its name, which other programs may write. */
export const SYNONYMS: Record<DType, readonly string[]> = {
  f16: ["e", "float16"],
  f32: ["f", "float32"],
  f64: ["d", "float64"],
  c64: ["F", "complex64"],
  c128: ["D", "complex128"],
  i32: ["i", "int32"],
  u32: ["I", "uint32"],
};
