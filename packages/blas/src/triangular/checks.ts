// What the symmetric and triangular routines ask of their arguments.
import type { DType, Tensor } from "@flow/gpu";
import {
  broadcastsTo,
  formatShape,
  isComplex,
  requireOptional,
  requireOptions,
  sameShape,
} from "@flow/gpu/internal";
import { shapeMismatch } from "../checks.js";

export const BLAS_TYPES: readonly DType[] = ["f32", "f64", "c64", "c128"];

export interface SymmetricOptions {
  /** The upper triangle stands for the matrix, not the lower. The other one is never used. */
  upper?: boolean;
  /** The matrix is its own conjugate transpose, so its diagonal counts as real. */
  hermitian?: boolean;
}

export interface TriangularOptions {
  /** A is upper triangular, not lower. The other triangle is never used. */
  upper?: boolean;
  /** Takes A's diagonal to be all ones, whatever it holds. */
  unit?: boolean;
  /** Uses the complex conjugate of A. With `A.T`, that is its conjugate transpose. */
  conjA?: boolean;
}

/** Checks options that are all flags, and gives a copy with none left out. */
export function checkedFlags<Name extends string>(
  caller: string,
  options: Partial<Record<Name, boolean>>,
  names: readonly Name[],
): Record<Name, boolean> {
  requireOptions(caller, options, names);
  for (const name of names) requireOptional(caller, name, options[name], "boolean");
  const entries = names.map((name) => [name, options[name] ?? false]);
  return Object.fromEntries(entries);
}

/** A real matrix is not called Hermitian. */
export function checkedSymmetry(
  caller: string,
  options: SymmetricOptions,
  dtype: DType,
): Required<SymmetricOptions> {
  const { upper, hermitian } = checkedFlags(caller, options, ["upper", "hermitian"]);
  return { upper, hermitian: hermitian && isComplex(dtype) };
}

/** Gives the order of the matrices. */
export function orderOf(caller: string, name: string, { shape }: Tensor): number {
  const [rows, columns] = shape.slice(-2);
  if (shape.length >= 2 && rows === columns) return rows;
  throw shapeMismatch(
    caller,
    `${name} is ${formatShape(shape)} but must be a square matrix, or a batch of them. Use slice or reshape.`,
  );
}

type Named = readonly [name: string, tensor: Tensor];

const clauseOf = ([name, { shape }]: Named): string => `${name} is ${formatShape(shape)}`;

/** Checks that `operand` ends in the axes `wanted`, as `reason` demands. Undefined is any length. */
export function requireEnding(
  caller: string,
  reason: Named,
  operand: Named,
  wanted: readonly (number | undefined)[],
): void {
  const [name, { shape }] = operand;
  const ending = shape.slice(-wanted.length);
  const fits = (lengths: readonly number[]): boolean =>
    sameShape(
      lengths,
      wanted.map((length, axis) => length ?? lengths[axis]),
    );
  if (shape.length >= wanted.length && fits(ending)) return;
  const [first, second] = wanted;
  const demand =
    wanted.length === 1
      ? `have length ${first}`
      : second === undefined
        ? `be a matrix of ${first} rows`
        : `be ${first}×${second}`;
  const isVectorForEach =
    second === undefined && sameShape(shape, [...reason[1].shape.slice(0, -2), first!]);
  const hint = isVectorForEach
    ? ` For a vector beside each matrix, pass ${name}.reshape([${shape.join(", ")}, 1]).`
    : shape.length === 2 && fits(ending.toReversed())
      ? ` Did you mean ${name}.T?`
      : "";
  throw shapeMismatch(
    caller,
    `${clauseOf(reason)} but ${clauseOf(operand)}; ${name} must ${demand}.${hint}`,
  );
}

/** @param axes how many of each one's last axes are not its batch */
export function requireBatch(
  caller: string,
  input: Named,
  out: Named,
  [inputAxes, outAxes] = [2, 2],
): void {
  if (broadcastsTo(input[1].shape.slice(0, -inputAxes), out[1].shape.slice(0, -outAxes))) return;
  throw shapeMismatch(
    caller,
    `${clauseOf(input)} but ${clauseOf(out)}; the leading axes of ${input[0]} must broadcast to those of ${out[0]}.`,
  );
}

/** Checks a vector, or a batch of them, beside the square matrices of A. */
export function requireVector(caller: string, A: Tensor, vector: Named): void {
  requireEnding(caller, ["A", A], vector, [orderOf(caller, "A", A)]);
}
