import { assign, math } from "@flow/gpu";
import { adopt, type HostArray, warnOfExtras } from "@flow/gpu/internal";
import { matrixOver } from "../../sparse/matrix.js";
import { gebsrmv } from "../../sparse/products.js";
import type { SparseType, Structure } from "../../sparse/structure.js";
import type { MatrixPreconditioner } from "../preconditioner.js";
import { isZero, setInverse, setReal, setScaled } from "../setup/elements.js";
import { singularBlock, zeroDiagonal } from "../setup/errors.js";
import { invert } from "../setup/inverse.js";
import { inPieces, inRows, type Paced } from "../setup/pacing.js";
import { allocateElements, diagonalOf, type Rows } from "../setup/rows.js";
import { blockSizeOf, type Matrix, rounded } from "../setup/snapshot.js";
import { type Circumstances, type Method, prepare } from "./prepared.js";

function* inverseDiagonal(A: Rows): Paced<Float64Array> {
  const diagonal = yield* diagonalOf(A);
  yield* inPieces(A.columns, (from, to) => {
    for (let row = from; row < to; row++) {
      if (isZero(A.parts, diagonal, row)) throw zeroDiagonal("jacobi", row);
      setInverse(A.parts, diagonal, row, diagonal, row);
    }
  });
  return diagonal;
}

function* inverseBlocks(A: Rows, block: number): Paced<Float64Array> {
  const { parts, columns: size, rowPtr, colInd, values } = A;
  const padded = Math.ceil(size / block) * block;
  const blocks = allocateElements(parts, padded * block);
  yield* inRows(rowPtr, (from, to) => {
    for (let row = from; row < to; row++) {
      for (let at = rowPtr[row], first = row - (row % block); at < rowPtr[row + 1]; at++) {
        const column = colInd[at] - first;
        if (column >= 0 && column < block)
          setScaled(parts, blocks, row * block + column, values, at);
      }
    }
  });
  for (let row = size; row < padded; row++) setReal(parts, blocks, row * block + (row % block), 1);
  for (let first = 0; first < size; first += block) {
    if (yield* invert(parts, blocks.subarray(first * block * parts), block)) continue;
    throw singularBlock("jacobi", first, Math.min(first + block, size) - 1);
  }
  return blocks;
}

function* blockDiagonal(size: number, block: number): Paced<Structure> {
  const rowPtr = new Uint32Array(Math.ceil(size / block) + 1);
  yield* inPieces(rowPtr.length, (from, to) => {
    for (let i = from; i < to; i++) rowPtr[i] = i;
  });
  const colInd = rowPtr.slice(0, -1);
  return { shape: [size, size], block: [block, block], direction: "row", rowPtr, colInd };
}

function* setUp(A: Rows, dtype: SparseType, block: number): Paced<Method> {
  function* inversesOf(rows: Rows): Paced<HostArray> {
    const inverses = yield* block === 1 ? inverseDiagonal(rows) : inverseBlocks(rows, block);
    return yield* rounded("jacobi", dtype, inverses);
  }
  const data = yield* inversesOf(A);
  const values = adopt(dtype, [data.length / A.parts], data, "jacobi's inverses");
  const D = block > 1 && matrixOver({ structure: yield* blockDiagonal(A.columns, block), values });
  return {
    apply: (r, z) => (D ? gebsrmv(1, D, r, 0, z) : assign(z, math.mul(values, r))),
    *follow(rows) {
      return [[values, yield* inversesOf(rows)]];
    },
    owned: [D || values],
  };
}

export function prepareJacobi(
  A: Matrix,
  circumstances: Circumstances = {},
): Promise<MatrixPreconditioner> {
  return prepare("jacobi", A, (rows, dtype) => setUp(rows, dtype, blockSizeOf(A)), circumstances);
}

/** The inverse of the blocks on A's diagonal if they are square, and else of the diagonal. */
export async function jacobi(A: Matrix): Promise<MatrixPreconditioner> {
  warnOfExtras("jacobi", arguments, 1, "For blocks, pass await A.toBlocks([3, 3]).");
  return prepareJacobi(A);
}
