import type { DType, Tensor } from "@flow/gpu";
import { DTYPES, isComplex, requireOneOf, requireOptions, warnOfExtras } from "@flow/gpu/internal";
import type { SparseMatrix } from "../sparse/matrix.js";
import { SPARSE_TYPES, type SparseType } from "../sparse/structure.js";
import { decode, type Source } from "./encoding.js";
import { readEntries } from "./entries.js";
import { CALLER, errorAt } from "./errors.js";
import { type Header, readHeader } from "./header.js";
import { requireAffordableDense, requireAffordableSparse } from "./limits.js";
import { denseFrom, sparseFrom } from "./results.js";
import { Scanner } from "./scanner.js";

type Form = "sparse" | "dense" | "vector";

type Parsed<As extends Form, T extends DType> = As extends "dense" | "vector"
  ? Tensor<T>
  : SparseMatrix<T>;

function typeFor({ field, bannerLine }: Header, wanted: DType | undefined): DType {
  if (field !== "complex") return wanted ?? "f64";
  if (wanted === undefined || isComplex(wanted)) return wanted ?? "c128";
  throw errorAt(
    bannerLine,
    `the matrix is complex, so dtype "${wanted}" would drop its imaginary parts. Use "c64" or "c128".`,
    "TYPE_MISMATCH",
  );
}

function requireVector({ rows, columns, sizeLine }: Header): void {
  if (rows === 1 || columns === 1) return;
  throw errorAt(
    sizeLine,
    `the matrix is ${rows}×${columns}, but a vector has one column or one row. Use as: "dense".`,
    "SHAPE_MISMATCH",
  );
}

/**
 * Reads the text or the bytes of a Matrix Market file. Whatever the file's format, the result is a
 * sparse matrix of f64 or c128, unless the options say otherwise. Repeated entries add up.
 */
export function parseMatrixMarket<As extends Form = "sparse", T extends DType = "f64" | "c128">(
  source: Source,
  options: { as?: As; dtype?: T } = {},
): Parsed<NoInfer<As>, NoInfer<T>> {
  warnOfExtras(CALLER, arguments, 2);
  requireOptions(CALLER, options, ["as", "dtype"]);
  const { as = "sparse", dtype: wanted } = options;
  requireOneOf(CALLER, "as", as, ["sparse", "dense", "vector"]);
  if (wanted !== undefined) {
    requireOneOf<DType>(CALLER, "dtype", wanted, as === "sparse" ? SPARSE_TYPES : DTYPES);
  }

  const bytes = decode(source);
  const scanner = new Scanner(bytes);
  const header = readHeader(scanner);
  const dtype = typeFor(header, wanted);
  if (as !== "sparse") {
    if (as === "vector") requireVector(header);
    requireAffordableDense(header, bytes.length, dtype);
    const dense = denseFrom(header, dtype, readEntries(scanner, header, dtype));
    return (as === "vector" ? dense.reshape([dense.size]) : dense) as Parsed<As, T>;
  }
  requireAffordableSparse(header, bytes.length);
  const entries = readEntries(scanner, header, dtype);
  return sparseFrom(header, dtype as SparseType, entries) as Parsed<As, T>;
}
