// Refuses a size line that asks for too much, before any memory is taken for it.
import type { DType } from "@flow/gpu";
import { HOST_ARRAYS, MAX_ELEMENTS, partsOf } from "@flow/gpu/internal";
import { SPARSE_TYPES } from "../sparse/structure.js";
import { errorAt, formatCount } from "./errors.js";
import type { Header } from "./header.js";

// Rows and dense elements take memory though the file lists nothing for them. Any file may ask for
// this much, and a large one for more, in step with its length.
const UNBACKED_ROWS = 2 ** 25;
const UNBACKED_DENSE_BYTES = 2 ** 28;
const DENSE_BYTES_PER_FILE_BYTE = 256;

function limit({ sizeLine }: Header, count: number, things: string, most: number, why = ""): void {
  if (count <= most) return;
  throw errorAt(
    sizeLine,
    `the size line asks for ${formatCount(count)} ${things}, and the limit is ` +
      `${formatCount(most)}${why}.`,
    "LIMIT_EXCEEDED",
  );
}

function requireIndexable(header: Header): void {
  limit(header, header.rows, "rows", MAX_ELEMENTS - 1);
  limit(header, header.columns, "columns", MAX_ELEMENTS - 1);
  limit(header, header.entries, "entries", MAX_ELEMENTS);
}

function forFileOf(fileBytes: number): string {
  return ` for a file of ${formatCount(fileBytes)} bytes`;
}

function mostSparseRows(fileBytes: number): number {
  return Math.max(UNBACKED_ROWS, fileBytes);
}

/** The way round the limit on dense elements, if there is one. */
function sparseAdvice({ rows, columns }: Header, fileBytes: number, dtype: DType): string {
  if (rows > mostSparseRows(fileBytes)) return "";
  const type = SPARSE_TYPES.some((each) => each === dtype) ? "" : ' with dtype "f64"';
  const then =
    rows * columns > MAX_ELEMENTS ? "" : ", and call toDense() if you need every element";
  return `. Read it as "sparse"${type}${then}`;
}

export function requireAffordableSparse(header: Header, fileBytes: number): void {
  requireIndexable(header);
  limit(header, header.rows, "rows", mostSparseRows(fileBytes), forFileOf(fileBytes));
}

export function requireAffordableDense(header: Header, fileBytes: number, dtype: DType): void {
  requireIndexable(header);
  const bytes = Math.max(UNBACKED_DENSE_BYTES, DENSE_BYTES_PER_FILE_BYTE * fileBytes);
  const elementBytes = HOST_ARRAYS[dtype].BYTES_PER_ELEMENT * partsOf(dtype);
  limit(
    header,
    header.rows * header.columns,
    `dense ${dtype} elements`,
    Math.min(MAX_ELEMENTS, bytes / elementBytes),
    forFileOf(fileBytes) + sparseAdvice(header, fileBytes, dtype),
  );
}
