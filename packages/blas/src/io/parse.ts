import { type DType, type Tensor, tensor } from "@flow/gpu";
import {
  adopt,
  allocateHost,
  DTYPES,
  isComplex,
  isInteger,
  MAX_ELEMENTS,
  partsOf,
  requireOneOf,
  requireOptions,
} from "@flow/gpu/internal";
import { assemble } from "../sparse/assemble.js";
import { matrixFrom, type SparseMatrix } from "../sparse/matrix.js";
import type { Entries } from "../sparse/sort.js";
import { SPARSE_TYPES, type SparseType } from "../sparse/structure.js";
import { decode, type Source } from "./encoding.js";
import { readEntries } from "./entries.js";
import { errorAt, formatCount } from "./errors.js";
import { type Header, readHeader } from "./header.js";
import { Scanner } from "./scanner.js";

type Form = "sparse" | "dense";

type Parsed<As extends Form, T extends DType> = As extends "dense" ? Tensor<T> : SparseMatrix<T>;

// Rows and dense elements take memory though the file lists nothing for them. A small file may ask
// for this many, and a large one for as many as it has bytes.
const UNBACKED_ROWS = 2 ** 25;
const UNBACKED_ELEMENTS = 2 ** 28;

function requireAffordable(header: Header, as: Form, fileBytes: number): void {
  const { rows, columns, entries, sizeLine } = header;
  function limit(count: number, things: string, most: number, advice = ""): void {
    if (count <= most) return;
    throw errorAt(
      sizeLine,
      `the size line asks for ${formatCount(count)} ${things}, and the limit is ` +
        `${formatCount(most)}${advice}.`,
      "LIMIT_EXCEEDED",
    );
  }
  limit(rows, "rows", MAX_ELEMENTS - 1);
  limit(columns, "columns", MAX_ELEMENTS - 1);
  limit(entries, "entries", MAX_ELEMENTS);
  const forThisFile = ` for a file of ${formatCount(fileBytes)} bytes`;
  if (as === "sparse") return limit(rows, "rows", Math.max(UNBACKED_ROWS, fileBytes), forThisFile);
  const most = Math.min(MAX_ELEMENTS, Math.max(UNBACKED_ELEMENTS, fileBytes));
  limit(rows * columns, "dense elements", most, `${forThisFile}. Read it as "sparse"`);
}

function typeFor({ field, bannerLine }: Header, wanted: DType | undefined): DType {
  if (field !== "complex") return wanted ?? "f64";
  if (wanted === undefined || isComplex(wanted)) return wanted ?? "c128";
  throw errorAt(
    bannerLine,
    `the matrix is complex, so dtype "${wanted}" would drop its imaginary parts. Use "c64" or "c128".`,
    "TYPE_MISMATCH",
  );
}

function denseFrom(header: Header, dtype: DType, { rows, cols, values }: Entries): Tensor {
  const shape = header.object === "vector" ? [header.rows] : [header.rows, header.columns];
  // These types add up in f64, and `tensor` rounds or checks the sums.
  const needsConversion = dtype === "f16" || isInteger(dtype);
  const data = allocateHost(needsConversion ? "f64" : dtype, header.rows * header.columns);
  const parts = partsOf(dtype);
  for (let entry = 0; entry < rows.length; entry++) {
    const start = (rows[entry] * header.columns + cols[entry]) * parts;
    for (let part = 0; part < parts; part++) {
      const [old, value] = [data[start + part], values[entry * parts + part]];
      // Adding to the empty slot would lose the sign of a -0.
      data[start + part] = old === 0 ? value : old + value;
    }
  }
  return needsConversion ? tensor(data, { shape, dtype }) : adopt(dtype, shape, data);
}

function sparseFrom({ rows, columns }: Header, dtype: SparseType, entries: Entries): SparseMatrix {
  const kind = { shape: [rows, columns], block: [1, 1], dtype } as const;
  return matrixFrom(dtype, assemble("parseMatrixMarket", kind, entries));
}

/**
 * Reads the text or the bytes of a Matrix Market file. Whatever the file's format, the result is a
 * sparse matrix of f64 or c128, unless the options say otherwise. Repeated entries add up.
 */
export function parseMatrixMarket<As extends Form = "sparse", T extends DType = "f64" | "c128">(
  source: Source,
  options: { as?: As; dtype?: T } = {},
): Parsed<NoInfer<As>, NoInfer<T>> {
  const caller = "parseMatrixMarket";
  requireOptions(caller, options, ["as", "dtype"]);
  const { as = "sparse", dtype: wanted } = options;
  requireOneOf(caller, "as", as, ["sparse", "dense"]);
  if (wanted !== undefined) {
    requireOneOf<DType>(caller, "dtype", wanted, as === "dense" ? DTYPES : SPARSE_TYPES);
  }

  const bytes = decode(source);
  const scanner = new Scanner(bytes);
  const header = readHeader(scanner);
  const dtype = typeFor(header, wanted);
  requireAffordable(header, as, bytes.length);
  const entries = readEntries(scanner, header, dtype);
  const result =
    as === "dense"
      ? denseFrom(header, dtype, entries)
      : sparseFrom(header, dtype as SparseType, entries);
  return result as Parsed<As, T>;
}
