// The tensor operations of MIOpen and cuDNN, on any strides.
import { assign, math, type Operand, type Operation, type Tensor } from "@flow/gpu";
import {
  broadcastsTo,
  checkedScalar,
  formatShape,
  isComplex,
  named,
  requireOneOf,
  requireOutput,
  typeMismatch,
  warnOfExtras,
  weightedSum,
} from "@flow/gpu/internal";
import { requireAlike, requireSameType, shapeMismatch } from "../checks.js";

/** C ← op(alpha1·A, alpha2·B) + beta·C. A and B broadcast to C. With beta 0, the old C is not used. */
export function opTensor(
  op: "add" | "mul" | "min" | "max",
  alpha1: Operand,
  A: Tensor,
  alpha2: Operand,
  B: Tensor,
  beta: Operand,
  C: Tensor,
): Operation {
  warnOfExtras("opTensor", arguments, 7);
  requireOneOf("opTensor", "op", op, ["add", "mul", "min", "max"]);
  const dtype = requireSameType("opTensor", { A, B, C });
  requireOutput("opTensor", "C", C);
  if (isComplex(dtype) && (op === "min" || op === "max")) {
    throw typeMismatch("opTensor", `complex numbers have no order, so op cannot be "${op}".`);
  }
  for (const [name, { shape }] of Object.entries({ A, B })) {
    if (broadcastsTo(shape, C.shape)) continue;
    throw shapeMismatch(
      "opTensor",
      `${name} is ${formatShape(shape)} and does not broadcast to C, which is ${formatShape(C.shape)}. ` +
        "Reshape it, with size 1 on the axes to repeat.",
    );
  }
  const combined = math[op](
    math.mul(checkedScalar("opTensor", "alpha1", alpha1, dtype), A),
    math.mul(checkedScalar("opTensor", "alpha2", alpha2, dtype), B),
  );
  const kept = checkedScalar("opTensor", "beta", beta, dtype);
  return named("opTensor", assign(C, weightedSum([1, combined], [kept, C])));
}

/** y ← alpha */
export function setTensor(y: Tensor, alpha: Operand): Operation {
  warnOfExtras("setTensor", arguments, 2);
  requireOutput("setTensor", "y", y);
  const value = checkedScalar("setTensor", "alpha", alpha, y.dtype);
  return named("setTensor", assign(y, math.cast(value, y.dtype)));
}

/** y ← alpha·y. It multiplies by 0 too, so NaN and infinity give NaN. */
export function scaleTensor(y: Tensor, alpha: Operand): Operation {
  warnOfExtras("scaleTensor", arguments, 2);
  requireOutput("scaleTensor", "y", y);
  const factor = checkedScalar("scaleTensor", "alpha", alpha, y.dtype);
  return named("scaleTensor", assign(y, math.mul(factor, y)));
}

/** y ← alpha·x + beta·y, between any two layouts of one shape. With beta 0, the old y is not used. */
export function transformTensor(alpha: Operand, x: Tensor, beta: Operand, y: Tensor): Operation {
  warnOfExtras("transformTensor", arguments, 4);
  requireAlike("transformTensor", x, y);
  requireOutput("transformTensor", "y", y);
  const factor = checkedScalar("transformTensor", "alpha", alpha, y.dtype);
  const kept = checkedScalar("transformTensor", "beta", beta, y.dtype);
  const scaled = factor === 1 ? x : math.mul(factor, x);
  return named("transformTensor", assign(y, weightedSum([1, scaled], [kept, y])));
}
