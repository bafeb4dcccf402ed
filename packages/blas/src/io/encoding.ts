// Turns what a user has in hand into UTF-8 bytes, and recognises files that are no text at all.
import { bytesOf, hasAt } from "./bytes.js";
import { CALLER, errorAt } from "./errors.js";

export type Source = string | ArrayBufferLike | ArrayBufferView;

const UNPACK = "Unpack it, and read the .mtx file inside.";

/** What a UTF-8 decoder puts for a byte that it cannot read. */
const REPLACED = "\xef\xbf\xbd";

const BINARY_KINDS = [
  {
    at: 0,
    magic: `${REPLACED}${REPLACED}`,
    problem: "the file was decoded as UTF-8, but seems to be UTF-16. Pass its bytes, not its text.",
  },
  {
    at: 0,
    magic: "\x1f\x8b",
    problem:
      "the data is compressed with gzip. Decompress it first, with gunzipSync from node:zlib or " +
      'a DecompressionStream("gzip").',
  },
  { at: 257, magic: "ustar\0", problem: `this is a tar archive. ${UNPACK}` },
  { at: 257, magic: "ustar  \0", problem: `this is a tar archive. ${UNPACK}` },
  {
    at: 0,
    magic: "PK\x03\x04",
    problem: `this is a zip archive. ${UNPACK} If it is SciPy's .npz, save the matrix with scipy.io.mmwrite instead.`,
  },
  { at: 0, magic: "\x93NUMPY", problem: "this is a NumPy .npy file. Read it with parseNpy." },
  { at: 0, magic: "BZh", problem: `the data is compressed with bzip2. ${UNPACK}` },
  { at: 0, magic: "\xfd7zXZ", problem: `the data is compressed with xz. ${UNPACK}` },
  { at: 0, magic: "\x28\xb5\x2f\xfd", problem: `the data is compressed with zstd. ${UNPACK}` },
  {
    at: 0,
    magic: "MATLAB ",
    problem: "this is a MATLAB .mat file. Save the matrix in Matrix Market format.",
  },
];

/** Keeps UTF-16's ASCII characters. All others can only belong in comments, and become "?". */
function narrow(bytes: Uint8Array, lowByte: 0 | 1): Uint8Array {
  const narrowed = new Uint8Array(Math.floor(bytes.length / 2));
  for (let i = 0; i < narrowed.length; i++) {
    const low = bytes[2 * i + lowByte];
    narrowed[i] = low < 0x80 && bytes[2 * i + 1 - lowByte] === 0 ? low : 0x3f;
  }
  return narrowed;
}

/** The text of `source` as UTF-8, without a byte-order mark. */
export function decode(source: Source): Uint8Array {
  let bytes =
    typeof source === "string"
      ? new TextEncoder().encode(source)
      : bytesOf(CALLER, "the source", "a file's text or its bytes", source);
  const binary = BINARY_KINDS.find(({ at, magic }) => hasAt(bytes, at, magic));
  if (binary) throw errorAt(1, binary.problem);
  if (hasAt(bytes, 0, "\xff\xfe\0\0") || hasAt(bytes, 0, "\0\0\xfe\xff")) {
    throw errorAt(1, "the text is in UTF-32. Save it as UTF-8.");
  }
  if (hasAt(bytes, 0, "\xff\xfe")) return narrow(bytes.subarray(2), 0);
  if (hasAt(bytes, 0, "\xfe\xff")) return narrow(bytes.subarray(2), 1);
  // With no mark, UTF-16 shows in the zero half of its first character.
  if (bytes[0] > 0 && bytes[1] === 0) return narrow(bytes, 0);
  if (bytes[0] === 0 && bytes[1] > 0) return narrow(bytes, 1);
  while (hasAt(bytes, 0, "\xef\xbb\xbf")) bytes = bytes.subarray(3);
  return bytes;
}
