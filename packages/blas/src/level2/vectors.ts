// What the level 2 routines ask of their matrix and their vectors.
import type { Tensor } from "@flow/gpu";
import { formatShape, sameShape } from "@flow/gpu/internal";
import { shapeMismatch } from "../checks.js";

export function requireMatrix(caller: string, name: string, { shape }: Tensor): void {
  if (shape.length === 2) return;
  throw shapeMismatch(
    caller,
    `${name} is ${formatShape(shape)} but must have two axes. Use reshape or at().`,
  );
}

/** @param matrix a clause that says where the lengths come from, such as `A is 4×3` */
export function requireLengths(
  caller: string,
  matrix: string,
  wanted: Record<"x" | "y", readonly [vector: Tensor, length: number]>,
  hintIfSwapped: string,
): void {
  const [[x, xLength], [y, yLength]] = [wanted.x, wanted.y];
  const fitsSwapped = sameShape(x.shape, [yLength]) && sameShape(y.shape, [xLength]);
  for (const [name, [{ shape }, length]] of Object.entries(wanted)) {
    if (sameShape(shape, [length])) continue;
    const problem = `${matrix} but ${name} is ${formatShape(shape)}; ${name} must be [${length}].`;
    throw shapeMismatch(caller, fitsSwapped ? `${problem} ${hintIfSwapped}` : problem);
  }
}

/** A vector, or each of a batch, as a matrix of one column. */
export function asColumn(x: Tensor): Tensor {
  return x.view({ shape: [...x.shape, 1], strides: [...x.strides, 1], offset: x.offset });
}
