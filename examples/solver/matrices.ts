// Where the solver's matrix comes from: a file, or a grid.
import { readFile } from "node:fs/promises";
import { gunzipSync } from "node:zlib";
import { fromTriplets, type SparseMatrix } from "@flow/blas";
import { parseMatrixMarket } from "@flow/blas/io";
import { FlowError } from "@flow/core";
import type { Real } from "./conjugate-gradients.js";
import { fileProblem } from "./files.js";

/** Gives the matrix in either type. */
export type MatrixSource = <T extends Real>(dtype: T) => SparseMatrix<T>;

/** When memory runs out, a large allocation throws, while many small ones end the process. */
const GUNZIP_CHUNK_BYTES = 2 ** 26;

function unpack(compressed: Uint8Array): Uint8Array {
  try {
    return gunzipSync(compressed, { chunkSize: GUNZIP_CHUNK_BYTES });
  } catch (error) {
    throw new Error(
      error instanceof RangeError
        ? "the gzip data unpacks to more than memory can hold."
        : `the gzip data is damaged or cut off (${(error as Error).message}).`,
    );
  }
}

async function readBytes(path: string): Promise<Uint8Array> {
  const bytes = await readFile(path).catch((error: unknown) => {
    throw new Error(fileProblem(error, path));
  });
  return bytes[0] === 0x1f && bytes[1] === 0x8b ? unpack(bytes) : bytes;
}

export async function matrixFile(path: string): Promise<MatrixSource> {
  const bytes = await readBytes(path);
  return (dtype) => {
    try {
      return parseMatrixMarket(bytes, { dtype });
    } catch (error) {
      if (!(error instanceof FlowError)) throw error;
      throw new Error(
        error.code === "TYPE_MISMATCH"
          ? "the matrix is complex, and this solver takes real ones."
          : error.message.replace("parseMatrixMarket: ", ""),
      );
    }
  };
}

/** The five-point Laplacian on a square grid. */
export function poisson(side: number): MatrixSource {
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
  return (dtype) => fromTriplets({ shape: [size, size], rows, cols, values, dtype });
}
