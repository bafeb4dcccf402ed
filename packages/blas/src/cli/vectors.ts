// Files of right-hand sides, first guesses and answers.
import { extname } from "node:path";
import { gzipSync } from "node:zlib";
import { type Tensor, tensor } from "@flow/gpu";
import { formatShape, isComplex, partsOf } from "@flow/gpu/internal";
import { hasAt } from "../io/bytes.js";
import { decode } from "../io/encoding.js";
import { quote } from "../io/errors.js";
import { formatMatrixMarket, formatNpy, parseMatrixMarket, parseNpy } from "../io/index.js";
import { MAGIC } from "../io/npy/types.js";
import { countsRows, formatColumns, parseColumns, type Table } from "./columns.js";
import { readBytes, writeWhole } from "./files.js";

const withSeparator = (separator: string) => (x: Tensor) => formatColumns(x, separator);

export const WRITERS: Record<string, (x: Tensor) => Promise<string | Uint8Array>> = {
  ".mtx": formatMatrixMarket,
  ".npy": formatNpy,
  ".txt": withSeparator(" "),
  ".dat": withSeparator(" "),
  ".csv": withSeparator(", "),
  ".tsv": withSeparator("\t"),
};

const GZIPPED = /\.gz$/i;

/** In lower case, and without ".gz". A name that has none is plain text. */
export function extensionOf(path: string): string {
  return extname(path.replace(GZIPPED, "")).toLowerCase() || ".txt";
}

export async function writeVectors(path: string, x: Tensor): Promise<void> {
  const contents = await WRITERS[extensionOf(path)](x);
  await writeWhole(path, GZIPPED.test(path) ? gzipSync(contents) : contents);
}

interface Contents extends Table {
  readonly format: "npy" | "mtx" | "columns";
}

function parse(bytes: Uint8Array, extension: string): Contents {
  if (extension === ".npy" || hasAt(bytes, 0, MAGIC)) {
    return { format: "npy", values: parseNpy(bytes) };
  }
  if (hasAt(bytes, 0, "PK\x03\x04")) {
    throw new Error("this is a zip archive, such as .xlsx or .npz. Save it as .csv or .npy.");
  }
  const text = new TextDecoder().decode(decode(bytes));
  if (extension === ".mtx" || /^\s*%+\s*MatrixMarket\s/im.test(text)) {
    return { format: "mtx", values: parseMatrixMarket(bytes, { as: "dense" }) };
  }
  return { format: "columns", ...parseColumns(text) };
}

function wrongLength({ format, values, heading }: Contents, size: number): Error {
  const [rows, columns = 1] = values.shape;
  const isVector = values.shape.length <= 2 && (values.size === rows || rows === 1);
  const found = isVector ? `has ${values.size} values` : `is ${formatShape(values.shape)}`;
  let advice = "Give one value for each row.";
  if (columns === size) advice = "Transpose it, so that each vector is a column.";
  else if (heading && rows < size) {
    advice += ` Line ${heading.number}, ${quote(heading.text)}, is not all numbers, so it was taken as a heading.`;
  } else if (format === "columns" && rows === size + 1) {
    advice += " If the first line is a count or a heading, remove it.";
  }
  return new Error(`it ${found}, but the matrix has ${size} rows. ${advice}`);
}

/** The shape of a vector, or of a column for each vector. */
function shapeFor(contents: Contents, size: number): readonly number[] {
  const { shape, size: count } = contents.values;
  const [rows = 1, columns = 1] = shape;
  if (shape.length <= 2 && rows === size && columns > 0) {
    return columns > 1 || (contents.format === "npy" && shape.length === 2) ? shape : [size];
  }
  if (rows === 1 && count === size) return [size];
  throw wrongLength(contents, size);
}

export interface Wanted {
  readonly size: number;
  readonly complex: boolean;
  /** Gets what was assumed of the file. */
  readonly note: (text: string) => void;
}

/** Finite values in f64 or c128, with `size` rows. */
export async function readVectors(path: string, { size, complex, note }: Wanted): Promise<Tensor> {
  const contents = parse(await readBytes(path), extensionOf(path));
  const { dtype } = contents.values;
  const shape = shapeFor(contents, size);
  const data = Float64Array.from(await contents.values.read());
  const width = shape[1] ?? 1;
  const stray = data.findIndex((value) => !Number.isFinite(value));
  if (stray >= 0) {
    const at = Math.floor(stray / partsOf(dtype));
    const place = `row ${Math.floor(at / width) + 1}${width > 1 ? `, column ${(at % width) + 1}` : ""}`;
    throw new Error(
      `the value in ${place} is ${data[stray]}. Every value must be a finite number.`,
    );
  }
  if (contents.format === "columns" && width > 1 && !isComplex(dtype)) {
    if (complex && width === 2) {
      note("its two columns are taken as real and imaginary parts, since the matrix is complex.");
      return tensor(data, { dtype: "c128" });
    }
    if (countsRows(data.filter((_, at) => at % width === 0))) {
      note("its first column is taken as data. If it only numbers the rows, remove it.");
    }
  }
  return tensor(data, { shape, dtype: isComplex(dtype) ? "c128" : "f64" });
}
