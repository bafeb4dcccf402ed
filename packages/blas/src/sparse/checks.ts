// Checks of what a sparse matrix is made from and used with. Each error names the argument.
import type { DType, Tensor } from "@flow/gpu";
import {
  allocateHost,
  copyAdvice,
  invalid,
  isComplex,
  isTensor,
  MAX_ELEMENTS,
  requireAttached,
  requireTensor,
  typeMismatch,
} from "@flow/gpu/internal";
import { requireSizes, shapeMismatch } from "../checks.js";
import type { Size } from "./structure.js";

export function checkedSize(caller: string, name: string, value: unknown, least: number): Size {
  if (!Array.isArray(value) || value.length !== 2) {
    throw invalid(caller, name, "[rows, columns]", value);
  }
  const [rows, columns] = value as number[];
  // `rowPtr` has one element more than there are rows.
  const range = { least, most: MAX_ELEMENTS - 1 };
  requireSizes(caller, { [`${name}[0]`]: rows, [`${name}[1]`]: columns }, range);
  return Object.freeze([rows, columns] as const);
}

export function requireList(
  caller: string,
  name: string,
  value: unknown,
): asserts value is ArrayLike<number> {
  if (Array.isArray(value)) return;
  if (isTensor(value)) throw invalid(caller, name, `an array, as from await ${name}.read()`, value);
  if (!ArrayBuffer.isView(value) || !("length" in value)) {
    throw invalid(caller, name, "an array or a typed array", value);
  }
  requireAttached(caller, name, value.buffer);
  if (!Object.prototype.toString.call(value).includes(" Big")) return;
  throw invalid(caller, name, `numbers, as from Float64Array.from(${name}, Number)`, value);
}

/** The indices `first` to `first + count - 1` of some `things`. */
export interface IndexRange {
  readonly first: number;
  readonly count: number;
  readonly things: string;
}

export function requireIndices(
  caller: string,
  name: string,
  indices: unknown,
  { first, count, things }: IndexRange,
): asserts indices is ArrayLike<number> {
  requireList(caller, name, indices);
  for (let i = 0; i < indices.length; i++) {
    const index = indices[i];
    if (Number.isInteger(index) && index >= first && index < first + count) continue;
    const wanted =
      count > 0
        ? `an integer from ${first} to ${first + count - 1}, one of the matrix's ${things}`
        : `left out, as the matrix has no ${things}`;
    throw invalid(caller, `${name}[${i}]`, wanted, index);
  }
}

/** `rows` are those that `rowPtr` divides the `stored` blocks among. */
export function requireRowPtr(
  caller: string,
  rowPtr: unknown,
  { first, count, things }: IndexRange,
  stored: number,
): asserts rowPtr is ArrayLike<number> {
  requireList(caller, "rowPtr", rowPtr);
  if (rowPtr.length !== count + 1) {
    throw shapeMismatch(
      caller,
      `rowPtr has ${rowPtr.length} elements but must have ${count + 1}, one more than the matrix has ${things}.`,
    );
  }
  if (rowPtr[0] !== first)
    throw invalid(caller, "rowPtr[0]", `${first}, the index base`, rowPtr[0]);
  for (let i = 1; i <= count; i++) {
    if (Number.isInteger(rowPtr[i]) && rowPtr[i] >= rowPtr[i - 1]) continue;
    const wanted = `an integer of ${rowPtr[i - 1]} or more, as rowPtr never falls`;
    throw invalid(caller, `rowPtr[${i}]`, wanted, rowPtr[i]);
  }
  if (rowPtr[count] === first + stored) return;
  const wanted = `${first + stored}, as colInd has ${stored} elements`;
  throw invalid(caller, `rowPtr[${count}]`, wanted, rowPtr[count]);
}

/** The dense `operands` must have the type of A. The last is the output. */
export function requireTypeOfMatrix(
  caller: string,
  dtype: DType,
  operands: Record<string, Tensor>,
): void {
  const entries = Object.entries(operands);
  for (const [name, tensor] of entries) requireTensor(caller, name, tensor);
  const stranger = entries.find(([, tensor]) => tensor.dtype !== dtype);
  if (!stranger) return;
  const [name, { dtype: given }] = stranger;
  const problem = `A is ${dtype} but ${name} is ${given}; they must have one type.`;
  if (stranger === entries.at(-1)) {
    throw typeMismatch(caller, `${problem} Make ${name} with { dtype: "${dtype}" }.`);
  }
  const fix =
    isComplex(given) && !isComplex(dtype)
      ? `In place of A, pass await A.astype("${given}"). Or assign ` +
        `math.re(${name}) and math.im(${name}) to real tensors, and multiply each by A.`
      : copyAdvice(name, given, dtype);
  throw typeMismatch(caller, `${problem} ${fix}`);
}

/** A copy of checked indices that counts from 0. */
export function rebased(indices: ArrayLike<number>, base: number): Uint32Array {
  const copy = allocateHost("u32", indices.length);
  copy.set(indices);
  if (base !== 0) for (let i = 0; i < copy.length; i++) copy[i] -= base;
  return copy;
}
