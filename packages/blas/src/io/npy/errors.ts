import { FlowError } from "@flow/core";
import { hasAt } from "../bytes.js";
import { formatCount, quote } from "../errors.js";

export const CALLER = "parseNpy";

export function refusal(problem: string, code = "PARSE_ERROR"): FlowError {
  return new FlowError(code, `${CALLER}: ${problem}`);
}

export function requireBytes(bytes: Uint8Array, count: number, what: string): void {
  if (bytes.length >= count) return;
  throw refusal(
    `the file seems to be cut off. It has ${formatCount(bytes.length)} bytes, and needs ` +
      `${formatCount(count)} for ${what}.`,
  );
}

const AS_TEXT = "the file was decoded as text, which has damaged it. Read and copy it as bytes.";

const OTHER_KINDS = [
  ["PK", "this is a zip archive, such as .npz. Unpack it, and read a .npy file inside."],
  ["\x1f\x8b", "the data is compressed with gzip. Decompress it first."],
  ["\x80", "this seems to be a Python pickle. Save the array with numpy.save."],
  ["%%MatrixMarket", "this is a Matrix Market file. Read it with parseMatrixMarket."],
  ["version https://git-lfs", 'this is a Git LFS pointer. Fetch the file with "git lfs pull".'],
  ["\xef\xbf\xbdNUMPY", AS_TEXT],
  ["\xc2\x93NUMPY", AS_TEXT],
];

export function notNpy(bytes: Uint8Array): FlowError {
  const known = OTHER_KINDS.find(([magic]) => hasAt(bytes, 0, magic));
  if (known) return refusal(known[1]);
  const opening = quote(String.fromCharCode(...bytes.subarray(0, 20)));
  return refusal(`this is not a .npy file: it starts with ${opening}. Save it with numpy.save.`);
}

/** Types that Flow lacks: a pattern of their codes, what they are, and the NumPy type to save instead. */
const OTHER_TYPES = [
  [/^f1[26]$/, "long doubles", "float64"],
  [/^c(?:24|32)$/, "complex long doubles", "complex128"],
] as const;

export function unsupportedType(descr: string, code: string): FlowError {
  const other = OTHER_TYPES.find(([pattern]) => pattern.test(code));
  const problem = other
    ? `the file holds ${other[1]} (${quote(descr)}), which Flow lacks. ` +
      `Save a.astype("${other[2]}") instead.`
    : `the file's type is ${quote(descr)}. Save an array of floats, complex numbers, integers or booleans.`;
  return refusal(problem, "UNSUPPORTED");
}
