// NumPy's booleans and integers of other widths, which are read exactly as i32 or u32.
import { allocateHost, type HostArray } from "@flow/gpu/internal";
import { refusal } from "./errors.js";

export interface OtherInteger {
  readonly dtype: "i32" | "u32";
  /** Its code first, and then its letter and its name. */
  readonly names: readonly string[];
  readonly bytes: number;
  readonly read: (data: DataView, at: number, littleEndian: boolean) => number | bigint;
}

export const OTHER_INTEGERS: readonly OtherInteger[] = [
  { dtype: "i32", names: ["b1", "?", "bool"], bytes: 1, read: (data, at) => +!!data.getUint8(at) },
  { dtype: "i32", names: ["i1", "b", "int8"], bytes: 1, read: (data, at) => data.getInt8(at) },
  { dtype: "u32", names: ["u1", "B", "uint8"], bytes: 1, read: (data, at) => data.getUint8(at) },
  {
    dtype: "i32",
    names: ["i2", "h", "int16"],
    bytes: 2,
    read: (data, at, little) => data.getInt16(at, little),
  },
  {
    dtype: "u32",
    names: ["u2", "H", "uint16"],
    bytes: 2,
    read: (data, at, little) => data.getUint16(at, little),
  },
  {
    dtype: "i32",
    names: ["i8", "q", "int64"],
    bytes: 8,
    read: (data, at, little) => data.getBigInt64(at, little),
  },
  {
    dtype: "u32",
    names: ["u8", "Q", "uint64"],
    bytes: 8,
    read: (data, at, little) => data.getBigUint64(at, little),
  },
];

export function readIntegers(
  { dtype, bytes, read }: OtherInteger,
  size: number,
  data: Uint8Array,
  bigEndian: boolean,
): HostArray {
  const values = allocateHost(dtype, size);
  const view = new DataView(data.buffer, data.byteOffset, data.length);
  for (let i = 0; i < size; i++) {
    const value = read(view, i * bytes, !bigEndian);
    values[i] = Number(value);
    if (values[i] === Number(value)) continue;
    throw refusal(
      `the file holds the integer ${value}, which does not fit ${dtype}. Flow has no 64-bit ` +
        'integers, so save a.astype("float64") instead.',
      "UNSUPPORTED",
    );
  }
  return values;
}
