import { FlowError } from "@flow/core";
import type { Tensor } from "@flow/gpu";
import {
  BYTES,
  HOST_ARRAYS,
  invalid,
  narrowHalves,
  requireTensor,
  warnOfExtras,
} from "@flow/gpu/internal";
import { isSparseMatrix } from "../../sparse/matrix.js";
import { formatCount } from "../errors.js";
import { CODES, MAGIC } from "./types.js";

/** `Uint8Array<ArrayBuffer>`, which a `Blob` takes, spelt so that TypeScript before 5.7 reads it too. */
type FileBytes = ReturnType<Uint8Array["slice"]>;

const CALLER = "formatNpy";

/** The elements start at a multiple of this. */
const ALIGNMENT = 64;
/** NumPy leaves room for the first length to grow to so many digits, so that rows can be appended. */
const GROWN_DIGITS = 21;
/** The magic, the version and the header's length. */
const PREFIX_BYTES = 10;

/** Of version 1.0, which has room for any shape. Each character is a byte. */
function headerOf({ dtype, shape }: Tensor): string {
  const lengths = shape.length === 1 ? `${shape[0]},` : shape.join(", ");
  const fields = `{'descr': '<${CODES[dtype]}', 'fortran_order': False, 'shape': (${lengths}), }`;
  const room = shape.length > 0 ? GROWN_DIGITS - String(shape[0]).length : 0;
  const padding = ALIGNMENT - ((PREFIX_BYTES + fields.length + room + 1) % ALIGNMENT);
  const text = `${fields}${" ".repeat(room + padding)}\n`;
  return MAGIC + String.fromCharCode(1, 0, text.length % 256, text.length >> 8) + text;
}

function allocateFile(length: number): FileBytes {
  try {
    return new Uint8Array(length);
  } catch (cause) {
    throw new FlowError(
      "OUT_OF_MEMORY",
      `${CALLER}: the host has no room for a file of ${formatCount(length)} bytes. Write slices of t.`,
      { cause },
    );
  }
}

/** The bytes of a NumPy .npy file, as `numpy.save` writes a row-major array on a little-endian machine. */
export async function formatNpy(t: Tensor): Promise<FileBytes> {
  warnOfExtras(CALLER, arguments, 1);
  if (isSparseMatrix(t)) {
    const wanted =
      "a tensor, such as await t.toDense() (formatMatrixMarket writes sparse matrices)";
    throw invalid(CALLER, "t", wanted, t);
  }
  requireTensor(CALLER, "t", t);
  const header = headerOf(t);
  const file = allocateFile(header.length + t.size * BYTES[t.dtype]);
  file.set(Array.from(header, (character) => character.charCodeAt(0)));
  if (t.dtype === "f16") {
    narrowHalves((await t.read()) as Float32Array, new Uint16Array(file.buffer, header.length));
  } else {
    await t.read({ into: new HOST_ARRAYS[t.dtype](file.buffer, header.length) });
  }
  return file;
}
