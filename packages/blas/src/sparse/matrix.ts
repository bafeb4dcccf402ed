import type { DType, Tensor } from "@flow/gpu";
import {
  adopt,
  allocateHost,
  type DataOf,
  disposeSymbol,
  invalid,
  isComplex,
  markAsAnchor,
  partsOf,
  requireOneOf,
  requireShape,
  typeMismatch,
  viewOf,
  warnOfExtras,
} from "@flow/gpu/internal";
import { added, type Assembled, assemble, entriesOf } from "./assemble.js";
import { checkedSize } from "./checks.js";
import type { Entries } from "./sort.js";
import { type Contents, Stored } from "./stored.js";
import { type Size, slotCountOf, SPARSE_TYPES, type SparseType } from "./structure.js";

/** A matrix of dense blocks, stored by block rows. Its structure is fixed; its values may change. */
export interface SparseMatrix<T extends DType = DType> {
  /** In elements. It need not be a multiple of `block`. */
  readonly shape: readonly [rows: number, columns: number];
  readonly block: readonly [rows: number, columns: number];
  /** The elements of every block. Products use them as they are when they run. */
  readonly values: Tensor<T>;
  /** A snapshot in blocks of another size, filled up with zeros. */
  toBlocks(block: readonly [rows: number, columns: number]): Promise<SparseMatrix<T>>;
  /** A snapshot of the transpose, not conjugated. Its blocks are transposed too. */
  transpose(): Promise<SparseMatrix<T>>;
  /** A snapshot with every element. */
  toDense(): Promise<Tensor<T>>;
  /** A snapshot in compressed sparse rows, counted from 0, with columns rising and repeats added up. */
  toCsr(): Promise<{
    shape: readonly [rows: number, columns: number];
    rowPtr: Uint32Array;
    colInd: Uint32Array;
    /** Complex values are interleaved. */
    values: DataOf<T>;
  }>;
  /** A snapshot in another type, with the same blocks. A complex matrix stays complex. */
  astype<To extends "f32" | "f64" | "c64" | "c128">(dtype: To): Promise<SparseMatrix<To>>;
  /** Frees the matrix, and its values unless they were given as a tensor. */
  dispose(): void;
  [Symbol.dispose](): void;
}

class BlockSparseMatrix<T extends DType> implements SparseMatrix<T> {
  readonly shape: Size;
  readonly block: Size;
  readonly values: Tensor<T>;
  readonly #stored: Stored;

  constructor(contents: Contents) {
    this.#stored = new Stored(contents);
    this.shape = Object.freeze(contents.structure.shape);
    this.block = Object.freeze(contents.structure.block);
    this.values = contents.values as Tensor<T>;
    markAsAnchor(this, viewOf(this.values).storage);
    // A new `shape` would pass the checks and read out of bounds; new `values` would be ignored.
    Object.freeze(this);
  }

  static storedOf(matrix: BlockSparseMatrix<DType>): Stored {
    return matrix.#stored;
  }

  get [Symbol.toStringTag](): string {
    return "SparseMatrix";
  }

  [Symbol.toPrimitive](hint: string): string {
    if (hint !== "number") return "[object SparseMatrix]";
    throw new TypeError(
      "A sparse matrix is not a number. Multiply with gebsrmv or gebsrmm, or use math on A.values.",
    );
  }

  async toBlocks(size: Size): Promise<SparseMatrix<T>> {
    warnOfExtras("matrix.toBlocks", arguments, 1);
    const block = checkedSize("toBlocks", "block", size, 1);
    const { dtype } = this.#stored;
    const entries = await this.#entries("toBlocks");
    return matrixFrom(dtype, assemble("toBlocks", { shape: this.shape, block, dtype }, entries));
  }

  async transpose(): Promise<SparseMatrix<T>> {
    warnOfExtras("matrix.transpose", arguments, 0);
    const { rows: cols, cols: rows, values } = await this.#entries("transpose");
    const { dtype } = this.#stored;
    const [shape, block] = [this.shape, this.block].map(([a, b]): Size => [b, a]);
    const entries = { rows, cols, values };
    return matrixFrom(dtype, assemble("transpose", { shape, block, dtype }, entries));
  }

  async toDense(): Promise<Tensor<T>> {
    warnOfExtras("matrix.toDense", arguments, 0);
    const { shape } = this;
    requireShape("toDense", shape);
    const { rows, cols, values } = await this.#entries("toDense");
    const { dtype } = this.#stored;
    const [dense, parts] = [allocateHost(dtype, shape[0] * shape[1]), partsOf(dtype)];
    for (let entry = 0; entry < rows.length; entry++) {
      const at = (rows[entry] * shape[1] + cols[entry]) * parts;
      for (let part = 0; part < parts; part++) {
        dense[at + part] = added(dense[at + part], values[entry * parts + part]);
      }
    }
    return adopt(dtype, shape, dense);
  }

  async toCsr(): ReturnType<SparseMatrix<T>["toCsr"]> {
    warnOfExtras("matrix.toCsr", arguments, 0);
    const { shape } = this;
    const form = { shape, block: [1, 1], dtype: this.#stored.dtype } as const;
    const { structure, values } = assemble("toCsr", form, await this.#entries("toCsr"));
    const { rowPtr, colInd } = structure;
    return { shape, rowPtr, colInd, values: values as DataOf<T> };
  }

  async astype<To extends SparseType>(dtype: To): Promise<SparseMatrix<To>> {
    warnOfExtras("matrix.astype", arguments, 1);
    requireOneOf("astype", "dtype", dtype, SPARSE_TYPES);
    const from = this.#stored.dtype;
    if (isComplex(from) && !isComplex(dtype)) {
      throw typeMismatch(
        "astype",
        `${from} to ${dtype} would drop the imaginary part. For the real part alone, give ` +
          "every other number of the values from await A.toCsr() to csr.",
      );
    }
    const { structure, values: given } = await this.#stored.snapshot("astype");
    const values = allocateHost(dtype, slotCountOf(structure));
    if (values.length === given.length) values.set(given);
    else for (let slot = 0; slot < given.length; slot++) values[2 * slot] = given[slot];
    return matrixFrom(dtype, { structure, values });
  }

  dispose(): void {
    warnOfExtras("matrix.dispose", arguments, 0);
    this.#stored.dispose();
  }

  [disposeSymbol](): void {
    this.dispose();
  }

  async #entries(caller: string): Promise<Entries> {
    return entriesOf(this.#stored.dtype, await this.#stored.snapshot(caller));
  }
}

export function matrixOver<T extends DType>(contents: Contents): SparseMatrix<T> {
  return new BlockSparseMatrix<T>(contents);
}

/** A matrix that takes the arrays as its own. */
export function matrixFrom<T extends DType>(
  dtype: SparseType,
  { structure, values }: Assembled,
): SparseMatrix<T> {
  return matrixOver({ structure, values: adopt(dtype, [slotCountOf(structure)], values) });
}

export function isSparseMatrix(value: unknown): value is SparseMatrix {
  return value instanceof BlockSparseMatrix;
}

/** Checks that `A` is a sparse matrix that has not been disposed. */
export function storedOf(caller: string, A: unknown): Stored {
  if (!(A instanceof BlockSparseMatrix)) {
    throw invalid(caller, "A", "a sparse matrix, as made by gebsr, csr or fromTriplets", A);
  }
  const stored = BlockSparseMatrix.storedOf(A);
  stored.requireAlive(caller);
  return stored;
}
