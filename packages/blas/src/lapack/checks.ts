// What the factorisations ask of their arguments.
import { FlowError } from "@flow/core";
import type { DType, Tensor } from "@flow/gpu";
import {
  formatShape,
  overlapOf,
  requireOutput,
  requireTensor,
  sameShape,
  type Shape,
  typeMismatch,
  viewOf,
} from "@flow/gpu/internal";
import { shapeMismatch } from "../checks.js";
import { asColumn } from "../level2/vectors.js";
import { requireBatch, requireEnding } from "../triangular/checks.js";

type Named = readonly [name: string, tensor: Tensor];

export function batchOf(matrix: Tensor): Shape {
  return matrix.shape.slice(0, -2);
}

/** Gives the rows and the columns. */
export function sizesOf(caller: string, [name, { shape }]: Named): [number, number] {
  if (shape.length >= 2) return [shape.at(-2)!, shape.at(-1)!];
  const problem = `${name} is ${formatShape(shape)} but must be a matrix, or a batch of them.`;
  throw shapeMismatch(caller, `${problem} Use reshape.`);
}

/** Checks a tensor that has one item of the shape `each` for every matrix of a batch. */
export function requireCompanion(
  caller: string,
  [matrixName, matrix]: Named,
  [name, tensor]: Named,
  { dtype, each }: { dtype: DType; each: Shape },
): void {
  const shape = [...batchOf(matrix), ...each];
  const example = `zeros([${shape.join(", ")}], { dtype: "${dtype}" })`;
  requireTensor(caller, name, tensor, example);
  const fix = `Make it with ${example}.`;
  if (tensor.dtype !== dtype) {
    const demand = `${matrixName} is ${matrix.dtype}, so ${name} must be ${dtype}`;
    const problem = dtype === "i32" ? `${name} must be i32` : demand;
    throw typeMismatch(caller, `${problem}, but it is ${tensor.dtype}. ${fix}`);
  }
  if (sameShape(tensor.shape, shape) || (shape.length === 0 && tensor.size === 1)) return;
  throw shapeMismatch(
    caller,
    `${matrixName} is ${formatShape(matrix.shape)}, so ${name} must be ${formatShape(shape)}, ` +
      `but it is ${formatShape(tensor.shape)}. ${fix}`,
  );
}

/** Gives `info` in the shape of A's batch. */
export function checkedInfo(caller: string, A: Tensor, info?: Tensor): Tensor | undefined {
  if (info === undefined) return undefined;
  requireCompanion(caller, ["A", A], ["info", info], { dtype: "i32", each: [] });
  return info.shape.length === batchOf(A).length ? info : info.reshape([]);
}

/** Checks that no element is written twice. */
export function requireOutputs(caller: string, outputs: Record<string, Tensor | undefined>): void {
  const given = Object.entries(outputs).filter((entry) => entry[1] !== undefined) as Named[];
  for (const [index, [name, tensor]] of given.entries()) {
    requireOutput(caller, name, tensor);
    for (const [earlierName, earlier] of given.slice(0, index)) {
      const shareStorage = viewOf(earlier).storage === viewOf(tensor).storage;
      if (!shareStorage || overlapOf(earlier, tensor) !== "yes") continue;
      throw new FlowError(
        "OVERLAPPING_OUTPUT",
        `${caller}: ${earlierName} and ${name} share elements. Give each its own.`,
      );
    }
  }
}

/** Checks right-hand sides that are solved for in place, and gives them as a matrix. */
export function checkedSides(caller: string, matrix: Named, B: Tensor): Tensor {
  const [rows] = sizesOf(caller, matrix);
  requireEnding(caller, matrix, ["B", B], B.shape.length === 1 ? [rows] : [rows, undefined]);
  requireBatch(caller, matrix, ["B", B]);
  requireOutput(caller, "B", B);
  return B.shape.length === 1 ? asColumn(B) : B;
}
