// Where the matrix comes from: a file, or a grid.
import { partsOf } from "@flow/gpu/internal";
import { hasAt } from "../io/bytes.js";
import { MAGIC } from "../io/npy/types.js";
import { parseMatrixMarket } from "../io/parse.js";
import { fromTriplets } from "../sparse/create.js";
import type { SparseMatrix } from "../sparse/matrix.js";
import { readBytes } from "./files.js";

const SINGULAR_FIX = "Check the file for a missing equation or unknown.";

async function requireSquareAndFinite(A: SparseMatrix): Promise<void> {
  const [rows, columns] = A.shape;
  if (rows !== columns) {
    throw new Error(
      `the matrix is not square: it is ${rows}×${columns}. Give as many equations as unknowns, ` +
        "or find a least-squares solution with the library's gels.",
    );
  }
  if (rows === 0) throw new Error("the matrix is empty.");
  // A short file may claim millions of rows, so this comes before any vector is made.
  if (A.values.size < rows) {
    throw new Error(`the matrix is singular: some of its rows are all zeros. ${SINGULAR_FIX}`);
  }
  if ((await A.values.read()).every(Number.isFinite)) return;
  const { rowPtr, colInd, values } = await A.toCsr();
  const stray = values.findIndex((value) => !Number.isFinite(value));
  const at = Math.floor(stray / partsOf(A.values.dtype));
  const place = `(${rowPtr.findIndex((start) => start > at)}, ${colInd[at] + 1})`;
  throw new Error(
    `the matrix has an entry that is ${values[stray]}, at ${place}. Every entry must be a finite number.`,
  );
}

/** A square matrix of finite numbers, in f64 or c128. */
export async function readMatrix(path: string): Promise<SparseMatrix> {
  const bytes = await readBytes(path);
  if (hasAt(bytes, 0, MAGIC)) {
    throw new Error("the matrix must be in Matrix Market format. Save it with scipy.io.mmwrite.");
  }
  const A = parseMatrixMarket(bytes);
  await requireSquareAndFinite(A);
  return A;
}

/** The five-point Laplacian on a square grid. */
export function poisson(side: number): SparseMatrix {
  const rows: number[] = [];
  const cols: number[] = [];
  const values: number[] = [];
  function link(point: number, other: number, value: number): void {
    rows.push(point);
    cols.push(other);
    values.push(value);
  }
  const size = side * side;
  for (let point = 0; point < size; point++) {
    if (point >= side) link(point, point - side, -1);
    if (point % side > 0) link(point, point - 1, -1);
    link(point, point, 4);
    if (point % side < side - 1) link(point, point + 1, -1);
    if (point + side < size) link(point, point + side, -1);
  }
  return fromTriplets({ shape: [size, size], rows, cols, values, dtype: "f64" });
}
