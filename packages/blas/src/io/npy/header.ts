// A .npy file starts with its magic, a version, the header's length, and the header: the text of a
// Python dictionary, such as {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }.
import type { DType } from "@flow/gpu";
import { DTYPES, MAX_AXES, MAX_ELEMENTS, type Shape, sizeOf } from "@flow/gpu/internal";
import { hasAt } from "../bytes.js";
import { formatCount, quote } from "../errors.js";
import { notNpy, refusal, requireBytes, unsupportedType } from "./errors.js";
import { OTHER_INTEGERS, type OtherInteger } from "./integers.js";
import { CODES, MAGIC, SYNONYMS } from "./types.js";

export interface Header {
  readonly dtype: DType;
  /** Set if the elements are stored in another type than `dtype`. */
  readonly stored: OtherInteger | undefined;
  readonly bigEndian: boolean;
  readonly columnMajor: boolean;
  readonly shape: Shape;
  /** Where the elements start. */
  readonly end: number;
}

/** The bytes that give the header's length, by version. */
const LENGTH_BYTES = new Map([
  ["1.0", 2],
  ["2.0", 4],
  ["3.0", 4],
]);

/** NumPy itself stops at 10,000, and a real header for our types has under 1,000. */
const MAX_HEADER_BYTES = 2 ** 20;

const KEYS = ["descr", "fortran_order", "shape"] as const;

type Fields = Record<(typeof KEYS)[number], string>;

function headerText(bytes: Uint8Array): { text: string; end: number } {
  if (bytes.length === 0) throw refusal("the file is empty.");
  if (!hasAt(bytes, 0, MAGIC.slice(0, bytes.length))) throw notNpy(bytes);
  requireBytes(bytes, 8, "its version");
  const version = `${bytes[6]}.${bytes[7]}`;
  const width = LENGTH_BYTES.get(version);
  if (!width) {
    throw refusal(
      `the format's version is ${version}, but must be 1.0, 2.0 or 3.0.`,
      "UNSUPPORTED",
    );
  }
  const start = 8 + width;
  requireBytes(bytes, start, "the length of its header");
  const length = bytes.subarray(8, start).reduceRight((sum, byte) => sum * 256 + byte, 0);
  if (length > MAX_HEADER_BYTES) {
    throw refusal(
      `the header claims ${formatCount(length)} bytes, and the limit is ` +
        `${formatCount(MAX_HEADER_BYTES)}. The file seems to be damaged.`,
      "LIMIT_EXCEEDED",
    );
  }
  const end = start + length;
  requireBytes(bytes, end, "its header");
  // The elements would all be read one byte off.
  if (hasAt(bytes, end - 1, "\r\n")) {
    throw refusal(
      "the file's line ends were changed to CRLF, which has damaged it. Copy it as binary.",
    );
  }
  // A copy, as browsers decode no shared memory.
  return { text: new TextDecoder().decode(Uint8Array.from(bytes.subarray(start, end))), end };
}

/** The text of each value. */
function fieldsOf(text: string): Fields {
  if (/["']descr["']\s*:\s*[[({]/.test(text)) {
    throw refusal('the file holds records. Save one field of them, such as a["x"].', "UNSUPPORTED");
  }
  const body = /^\{(.*)\}$/s.exec(text.trim())?.[1];
  if (body === undefined) throw refusal(`the header is no dictionary: ${quote(text.trim())}.`);
  // Python 2 began some strings with a u.
  const entry =
    /\s*u?(["'])(\w+)\1\s*:\s*(?:u(?=["']))?('[^']*'|"[^"]*"|\w+|\([^()]*\))\s*(?:,\s*|$)/y;
  const fields = new Map<string, string>();
  while (entry.lastIndex < body.length) {
    const at = entry.lastIndex;
    const [, , key, value] = entry.exec(body) ?? [];
    if (!key) throw refusal(`the header is damaged at ${quote(body.slice(at).trim())}.`);
    if (fields.has(key) || !KEYS.some((known) => known === key)) {
      throw refusal(`the header has a key too many, ${quote(key)}.`);
    }
    fields.set(key, value);
  }
  const missing = KEYS.find((key) => !fields.has(key));
  if (missing) throw refusal(`the header has no "${missing}".`);
  return Object.fromEntries(fields) as Fields;
}

function shapeOf(text: string): Shape {
  const words = text
    .slice(1, -1)
    .split(",")
    .map((word) => word.trim());
  if (words.at(-1) === "") words.pop();
  // Python 2 ended long integers with an L.
  if (!text.startsWith("(") || !words.every((word) => /^\d+L?$/.test(word))) {
    throw refusal(
      `the header's shape is ${quote(text)}, but must be whole numbers, such as (2, 3).`,
    );
  }
  const shape = words.map((word) => Number.parseInt(word, 10));
  if (shape.length <= MAX_AXES && Math.max(sizeOf(shape), ...shape) <= MAX_ELEMENTS) return shape;
  throw refusal(
    `the header's shape is ${quote(text)}, and the limits are ${formatCount(MAX_ELEMENTS)} ` +
      `elements and ${MAX_AXES} axes. Split the array over several files.`,
    "LIMIT_EXCEEDED",
  );
}

export function readHeader(bytes: Uint8Array): Header {
  const { text, end } = headerText(bytes);
  const { descr: quoted, fortran_order: order, shape } = fieldsOf(text);
  if (order !== "True" && order !== "False") {
    throw refusal(`the header's fortran_order is ${quote(order)}, but must be True or False.`);
  }
  if (!/^["']/.test(quoted)) {
    throw refusal(`the header's descr is ${quote(quoted)}, but must be a string, such as '<f4'.`);
  }
  const descr = quoted.slice(1, -1);
  const code = descr.replace(/^[<>=|]/, "");
  const stored = OTHER_INTEGERS.find(({ names }) => names.includes(code));
  const dtype =
    stored?.dtype ?? DTYPES.find((each) => CODES[each] === code || SYNONYMS[each].includes(code));
  if (!dtype) throw unsupportedType(descr, code);
  const bigEndian = descr.startsWith(">");
  return { dtype, stored, bigEndian, columnMajor: order === "True", shape: shapeOf(shape), end };
}
