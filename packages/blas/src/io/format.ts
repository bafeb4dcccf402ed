import { FlowError } from "@flow/core";
import type { DType, Tensor } from "@flow/gpu";
import {
  formatShape,
  type HostArray,
  invalid,
  isComplex,
  isInteger,
  isTensor,
  requireTensor,
  warnOfExtras,
} from "@flow/gpu/internal";
import { shapeMismatch } from "../checks.js";
import { isSparseMatrix, type SparseMatrix } from "../sparse/matrix.js";
import { tripletsOf } from "../sparse/triplets.js";
import { formatCount } from "./errors.js";

const CALLER = "formatMatrixMarket";

/** Lines are joined in batches, since millions of small strings would weigh more than the text. */
const BATCH = 4096;

/** The shortest text that reads back as the same double. */
function formatNumber(value: number): string {
  if (Number.isFinite(value)) return Object.is(value, -0) ? "-0" : String(value);
  return Number.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
}

function formatValue(dtype: DType, values: HostArray, at: number): string {
  if (!isComplex(dtype)) return formatNumber(values[at]);
  return `${formatNumber(values[2 * at])} ${formatNumber(values[2 * at + 1])}`;
}

function headerOf(format: "coordinate" | "array", dtype: DType, sizes: number[]): string {
  const field = isComplex(dtype) ? "complex" : isInteger(dtype) ? "integer" : "real";
  return `%%MatrixMarket matrix ${format} ${field} general\n${sizes.join(" ")}\n`;
}

function textOf(header: string, count: number, lineOf: (at: number) => string): string {
  let text = header;
  for (let start = 0; start < count; start += BATCH) {
    const length = Math.min(BATCH, count - start);
    const lines = Array.from({ length }, (_, i) => lineOf(start + i)).join("\n");
    try {
      text += `${lines}\n`;
    } catch (cause) {
      throw new FlowError(
        "LIMIT_EXCEEDED",
        `${CALLER}: A has ${formatCount(count)} entries, and a JavaScript string has room for ` +
          `only about ${formatCount(start)} of them. Split the matrix.`,
        { cause },
      );
    }
  }
  return text;
}

async function formatSparse(A: SparseMatrix): Promise<string> {
  const { dtype } = A.values;
  const { rows, cols, values } = await tripletsOf(A, CALLER);
  return textOf(
    headerOf("coordinate", dtype, [...A.shape, rows.length]),
    rows.length,
    (at) => `${rows[at] + 1} ${cols[at] + 1} ${formatValue(dtype, values, at)}`,
  );
}

async function formatDense(A: Tensor): Promise<string> {
  requireTensor(CALLER, "A", A);
  if (A.shape.length > 2) {
    const problem = `A is ${formatShape(A.shape)}, but a file holds two axes at most. Reshape it.`;
    throw shapeMismatch(CALLER, problem);
  }
  const [rows = 1, columns = 1] = A.shape;
  const columnMajor = await A.T.read();
  const header = headerOf("array", A.dtype, [rows, columns]);
  return textOf(header, A.size, (at) => formatValue(A.dtype, columnMajor, at));
}

/**
 * The text of a Matrix Market file: coordinates for a sparse matrix, and an array for a tensor, with
 * a vector as one column. Reading it gives every number back exactly.
 */
export async function formatMatrixMarket(A: SparseMatrix | Tensor): Promise<string> {
  warnOfExtras(CALLER, arguments, 1);
  if (isTensor(A)) return formatDense(A);
  if (isSparseMatrix(A)) return formatSparse(A);
  throw invalid(CALLER, "A", "a sparse matrix or a tensor", A);
}
