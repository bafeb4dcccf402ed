// Makes a matrix or a tensor of a file's entries. Repeats add up in f64, and are then rounded once.
import { FlowError } from "@flow/core";
import type { DType, Tensor } from "@flow/gpu";
import {
  adopt,
  allocateHost,
  fitsInteger,
  type HostArray,
  isComplex,
  isInteger,
  parseData,
  partsOf,
} from "@flow/gpu/internal";
import { type Assembled, assemble } from "../sparse/assemble.js";
import { matrixFrom, type SparseMatrix } from "../sparse/matrix.js";
import type { Entries } from "../sparse/sort.js";
import type { Size, SparseType } from "../sparse/structure.js";
import { CALLER } from "./errors.js";
import type { Header } from "./header.js";

function summed(shape: Size, dtype: DType, entries: Entries): Assembled {
  const kind = { shape, block: [1, 1], dtype: isComplex(dtype) ? "c128" : "f64" } as const;
  return assemble(CALLER, kind, entries);
}

function rounded(sums: HostArray, dtype: DType): HostArray {
  const misfit = isInteger(dtype) ? sums.find((sum) => !fitsInteger(sum, dtype)) : undefined;
  if (misfit === undefined) return parseData(CALLER, sums, dtype).values;
  throw new FlowError(
    "PARSE_ERROR",
    `${CALLER}: repeated entries add up to ${misfit}, which does not fit ${dtype}. Use "f64".`,
  );
}

export function sparseFrom(header: Header, dtype: SparseType, entries: Entries): SparseMatrix {
  const { structure, values } = summed([header.rows, header.columns], dtype, entries);
  return matrixFrom(dtype, { structure, values: rounded(values, dtype) });
}

/** The distinct elements that the file lists, and their places in row-major order. */
function elementsOf(
  { format, rows: height, columns: width }: Header,
  dtype: DType,
  { rows, cols, values }: Entries,
): { places: Uint32Array; values: HostArray } {
  const places = allocateHost("u32", rows.length);
  for (let i = 0; i < places.length; i++) places[i] = rows[i] * width + cols[i];
  if (format === "array") return { places, values };
  // As one long row, which takes no memory for the rows that are empty.
  const inOneRow = { rows: allocateHost("u32", places.length), cols: places, values };
  const distinct = summed([1, height * width], dtype, inOneRow);
  return { places: distinct.structure.colInd, values: distinct.values };
}

export function denseFrom(header: Header, dtype: DType, entries: Entries): Tensor {
  const { object, rows, columns } = header;
  const { places, values: sums } = elementsOf(header, dtype, entries);
  const [values, parts] = [rounded(sums, dtype), partsOf(dtype)];
  const dense = allocateHost(dtype, rows * columns);
  for (let i = 0; i < places.length; i++) {
    for (let part = 0; part < parts; part++) {
      dense[places[i] * parts + part] = values[i * parts + part];
    }
  }
  return adopt(dtype, object === "vector" ? [rows] : [rows, columns], dense);
}
