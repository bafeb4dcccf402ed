import type { DType, Tensor } from "@flow/gpu";
import {
  adopt,
  allocateHost,
  BYTES,
  forEachRow,
  formatShape,
  type HostArray,
  mergeAxes,
  packed,
  partsOf,
  type Shape,
  sizeOf,
  warnOfExtras,
  widenHalves,
} from "@flow/gpu/internal";
import { type Bytes, bytesOf } from "../bytes.js";
import { CALLER, requireBytes } from "./errors.js";
import { type Header, readHeader } from "./header.js";
import { readIntegers } from "./integers.js";

/** Reverses the bytes of each number of `width` bytes. */
function swapBytes(bytes: Uint8Array, width: number): void {
  for (let start = 0; start < bytes.length; start += width) {
    for (let low = start, high = start + width - 1; low < high; low++, high--) {
      const byte = bytes[low];
      bytes[low] = bytes[high];
      bytes[high] = byte;
    }
  }
}

/** The elements in the file's order. `data` need not be aligned. */
function elementsOf({ dtype, stored, bigEndian, shape }: Header, data: Uint8Array): HostArray {
  if (stored) return readIntegers(stored, sizeOf(shape), data, bigEndian);
  const values = allocateHost(dtype, sizeOf(shape));
  const numbers = dtype === "f16" ? new Uint16Array(values.length) : values;
  const bytes = new Uint8Array(numbers.buffer);
  bytes.set(data.subarray(0, bytes.length));
  if (bigEndian) swapBytes(bytes, numbers.BYTES_PER_ELEMENT);
  if (numbers instanceof Uint16Array) widenHalves(numbers, values as Float32Array);
  return values;
}

function inRowMajorOrder(dtype: DType, shape: Shape, given: HostArray): HostArray {
  const [values, parts] = [allocateHost(dtype, sizeOf(shape)), partsOf(dtype)];
  const strides = packed(shape.toReversed()).strides.toReversed();
  const walk = mergeAxes(shape, [{ shape, strides, offset: 0 }]);
  const [length, step] = [walk.shape.at(-1)!, walk.strides[0].at(-1)!];
  let to = 0;
  forEachRow(walk, [0], ([first]) => {
    for (let i = 0; i < length; i++) {
      for (let part = 0; part < parts; part++)
        values[to++] = given[(first + i * step) * parts + part];
    }
  });
  return values;
}

/**
 * A packed, row-major tensor with a copy of the array in a NumPy .npy file, in that array's type.
 * Booleans and all integers come as i32, or as u32 if they are unsigned.
 */
export function parseNpy(bytes: Bytes): Tensor {
  warnOfExtras(CALLER, arguments, 1);
  const wanted = "a file's contents, such as await readFile(name) or await response.arrayBuffer()";
  const file = bytesOf(CALLER, "bytes", wanted, bytes);
  const header = readHeader(file);
  const { dtype, stored, shape, end } = header;
  const size = sizeOf(shape);
  const [width, type] = stored ? [stored.bytes, stored.names[2]] : [BYTES[dtype], dtype];
  requireBytes(file, end + size * width, `${formatShape(shape)} of ${type}`);
  const values = elementsOf(header, file.subarray(end));
  const isReordered = header.columnMajor && size > 1;
  return adopt(dtype, shape, isReordered ? inRowMajorOrder(dtype, shape, values) : values);
}
