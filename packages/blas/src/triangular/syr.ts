// Updates of one triangle by vectors: a formula of each element's row and column.
import { assign, math, type Operand, type Operation, type Tensor } from "@flow/gpu";
import { isZeroNumber, named, remember, takeInRange, withWorkspace } from "@flow/gpu/internal";
import { asColumn } from "../level2/vectors.js";
import { apartFrom, depthBelowDiagonal, realWhere } from "./blocks.js";
import type { SymmetricOptions } from "./checks.js";
import { placesIn, reversed } from "./packed.js";

/** A triangle as the output of a formula. */
interface Elements {
  readonly out: Tensor;
  /** Flags. */
  readonly isStored: Operand;
  readonly isDiagonal: Operand;
  /** Spread a vector over the elements. */
  readonly byRow: (x: Tensor) => Operand;
  readonly byColumn: (x: Tensor) => Operand;
}

function inFull(A: Tensor, upper: boolean): Elements {
  const below = depthBelowDiagonal(A.shape[0]);
  const isStored = (upper ? math.le : math.ge)(below, 0);
  return { out: A, isStored, isDiagonal: math.eq(below, 0), byRow: asColumn, byColumn: (x) => x };
}

function inPacked(A: Tensor, upper: boolean): Elements {
  const upright = (t: Tensor): Tensor => (upper ? t : reversed(t));
  const [row, column] = placesIn(A);
  return {
    out: upright(A),
    isStored: 1,
    isDiagonal: math.eq(row, column),
    byRow: (x) => takeInRange(upright(x), row),
    byColumn: (x) => takeInRange(upright(x), column),
  };
}

/**
 * A ← alpha·x·xᵀ + A, or with two vectors A ← alpha·x·yᵀ + alpha·y·xᵀ + A, for checked arguments. An A
 * with one axis is packed.
 */
export function updateByVectors(
  name: string,
  alpha: Operand,
  vectors: readonly Tensor[],
  A: Tensor,
  { upper, hermitian }: Required<SymmetricOptions>,
): Operation {
  if (isZeroNumber(alpha) || A.size === 0) return named(name);
  const { out, isStored, isDiagonal, byRow, byColumn } = (A.shape.length === 1 ? inPacked : inFull)(
    A,
    upper,
  );
  const mirrored = (value: Operand): Operand => (hermitian ? math.conj(value) : value);
  const made = withWorkspace(name, (workspace) => {
    const copies = vectors.map((vector) => apartFrom(A, vector, workspace));
    const [x, y] = copies.map(([vector]) => vector);
    const terms = [math.mul(byRow(x), math.mul(alpha, mirrored(byColumn(y ?? x))))];
    if (y) terms.push(math.mul(byRow(y), mirrored(math.mul(alpha, byColumn(x)))));
    const sum = math.add(out, ...terms);
    const value = hermitian ? realWhere(isDiagonal, sum, A.dtype) : sum;
    const changes = math.and(isStored, math.ne(alpha, 0));
    return [copies.map(([, copying]) => copying), assign(out, math.where(changes, value, out))];
  });
  return remember(made, updateByVectors, arguments);
}
