// The three ways to make a sparse matrix. Each checks the whole structure, and copies its arrays.
import type { Complex, DType, Tensor } from "@flow/gpu";
import {
  allocateHost,
  copyAdvice,
  defaultTypeOf,
  type HostArray,
  isComplex,
  isTensor,
  parseData,
  partsOf,
  requireOneOf,
  requireOptions,
  requireTensor,
  typeMismatch,
  warnOfExtras,
} from "@flow/gpu/internal";
import { shapeMismatch } from "../checks.js";
import { assemble } from "./assemble.js";
import { checkedSize, rebased, requireIndices, requireList, requireRowPtr } from "./checks.js";
import { unlessInOrder } from "./gathering.js";
import { matrixFrom, matrixOver, type SparseMatrix } from "./matrix.js";
import { sortPositions } from "./sort.js";
import { gridOf, type Size, slotCountOf, SPARSE_TYPES, type SparseType } from "./structure.js";

type Values = ArrayLike<number> | readonly Complex[] | Tensor;

type TypeOf<V> =
  V extends Tensor<infer T>
    ? T
    : V extends Float64Array
      ? "f64"
      : V extends readonly never[]
        ? "f32"
        : V extends readonly Complex[]
          ? "c64"
          : "f32";

interface Options<V, T> {
  /** [rows, columns], in elements. */
  shape: readonly number[];
  /** An array is copied. A tensor becomes `A.values` itself. */
  values: V;
  /** By default a tensor's or a typed array's own, else f32. Complex numbers may be interleaved. */
  dtype?: T;
}

interface CsrOptions<V, T> extends Options<V, T> {
  /** Where each (block) row starts in `colInd`, and where the last one ends. */
  rowPtr: ArrayLike<number>;
  /** Each block's column. They need not be sorted, and repeated ones add up. */
  colInd: ArrayLike<number>;
}

interface GebsrOptions<V, T> extends CsrOptions<V, T> {
  /** [rows, columns] of each block. */
  block: readonly number[];
  /** Whether a block's values go row by row, which is the default, or column by column. */
  direction?: "row" | "column";
  /** What `rowPtr` and `colInd` count from; 0 by default. */
  indexBase?: 0 | 1;
}

interface TripletOptions<V, T> extends Options<V, T> {
  rows: ArrayLike<number>;
  cols: ArrayLike<number>;
}

function checkedType(caller: string, { values, dtype }: Options<Values, DType>): SparseType {
  if (isTensor(values)) requireTensor(caller, "values", values);
  else requireList(caller, "values", values);
  const own = isTensor(values) ? values.dtype : defaultTypeOf(values);
  const type = SPARSE_TYPES.find((each) => each === own);
  if (dtype !== undefined) {
    requireOneOf(caller, "dtype", dtype, SPARSE_TYPES);
    if (dtype === own || !isTensor(values)) return dtype;
    const fix = type ? "Leave dtype out." : copyAdvice("values", own, dtype);
    throw typeMismatch(caller, `values is ${own} but dtype is ${dtype}. ${fix}`);
  }
  if (type) return type;
  const fix = isTensor(values) ? copyAdvice("values", own, "f32") : 'Pass a dtype, such as "f32".';
  throw typeMismatch(
    caller,
    `values is ${own}, but must be one of ${SPARSE_TYPES.join(", ")}. ${fix}`,
  );
}

/** A tensor as it is; an array in the type's own kind, which may be the user's array itself. */
function checkedValues(
  caller: string,
  options: Options<Values, DType>,
  wanted: { count: number; reason: string },
): { dtype: SparseType; values: Tensor | HostArray } {
  const dtype = checkedType(caller, options);
  const given = options.values;
  const values = isTensor(given) ? given : parseData(caller, given, dtype, "values").values;
  const count = isTensor(values) ? values.size : values.length / partsOf(dtype);
  if (count === wanted.count) return { dtype, values };
  const looksComplex = count === 2 * wanted.count && !isComplex(dtype) && !isTensor(values);
  throw shapeMismatch(
    caller,
    `values has ${count} ${dtype} elements but must have ${wanted.count}, ${wanted.reason}.` +
      (looksComplex ? ' If they are complex, pass dtype: "c64" or "c128".' : ""),
  );
}

function fromBlockRows<T extends DType>(
  caller: string,
  options: GebsrOptions<Values, DType>,
): SparseMatrix<T> {
  const { rowPtr, colInd, direction = "row", indexBase: first = 0 } = options;
  const shape = checkedSize(caller, "shape", options.shape, 0);
  const block = checkedSize(caller, "block", options.block, 1);
  requireOneOf(caller, "direction", direction, ["row", "column"] as const);
  requireOneOf(caller, "indexBase", first, [0, 1]);
  const [blockRows, blockColumns] = gridOf(shape, block);
  const kind = block[0] * block[1] > 1 ? "block " : "";
  requireList(caller, "colInd", colInd);
  requireRowPtr(caller, rowPtr, { first, count: blockRows, things: `${kind}rows` }, colInd.length);
  requireIndices(caller, "colInd", colInd, {
    first,
    count: blockColumns,
    things: `${kind}columns`,
  });
  const indices = { rowPtr: rebased(rowPtr, first), colInd: rebased(colInd, first) };
  const structure = { shape, block, direction, ...indices };
  const count = slotCountOf(structure);
  const reason = `${kind ? `a ${block.join("×")} block` : "one"} for each element of colInd`;
  const { dtype, values } = checkedValues(caller, options, { count, reason });
  if (isTensor(values)) return matrixOver({ structure, values, borrowed: true });
  if (values !== options.values) return matrixFrom(dtype, { structure, values });
  const copy = allocateHost(dtype, count);
  copy.set(values);
  return matrixFrom(dtype, { structure, values: copy });
}

/** A matrix in general block sparse rows: `rowPtr` and `colInd` count blocks. */
export function gebsr<V extends Values, T extends DType = TypeOf<V>>(
  options: GebsrOptions<V, T>,
): SparseMatrix<NoInfer<T>> {
  warnOfExtras("gebsr", arguments, 1);
  const known = ["shape", "block", "rowPtr", "colInd", "values", "direction", "indexBase", "dtype"];
  requireOptions("gebsr", options, known);
  return fromBlockRows("gebsr", options);
}

/** A matrix in compressed sparse rows, which is `gebsr` with 1×1 blocks. */
export function csr<V extends Values, T extends DType = TypeOf<V>>(
  options: CsrOptions<V, T>,
): SparseMatrix<NoInfer<T>> {
  warnOfExtras("csr", arguments, 1);
  requireOptions("csr", options, ["shape", "rowPtr", "colInd", "values", "dtype"]);
  const { shape, rowPtr, colInd, values, dtype } = options;
  return fromBlockRows("csr", { shape, block: [1, 1], rowPtr, colInd, values, dtype });
}

/** A matrix with `values[i]` at (`rows[i]`, `cols[i]`), in any order. Repeated entries add up. */
export function fromTriplets<V extends Values, T extends DType = TypeOf<V>>(
  options: TripletOptions<V, T>,
): SparseMatrix<NoInfer<T>> {
  warnOfExtras("fromTriplets", arguments, 1);
  const caller = "fromTriplets";
  requireOptions(caller, options, ["shape", "rows", "cols", "values", "dtype"]);
  const { rows, cols } = options;
  const shape = checkedSize(caller, "shape", options.shape, 0);
  requireIndices(caller, "rows", rows, { first: 0, count: shape[0], things: "rows" });
  requireIndices(caller, "cols", cols, { first: 0, count: shape[1], things: "columns" });
  if (rows.length !== cols.length) {
    const problem = `rows has ${rows.length} elements but cols has ${cols.length}; they must match.`;
    throw shapeMismatch(caller, problem);
  }
  const wanted = { count: rows.length, reason: "like rows and cols" };
  const { dtype, values } = checkedValues(caller, options, wanted);
  const block: Size = [1, 1];
  if (!isTensor(values)) {
    return matrixFrom(dtype, assemble(caller, { shape, block, dtype }, { rows, cols, values }));
  }
  const { order, ...indices } = sortPositions(shape[0], rows, cols);
  return matrixOver({
    structure: { shape, block, direction: "row", ...indices },
    values,
    borrowed: true,
    order: unlessInOrder(order),
  });
}
