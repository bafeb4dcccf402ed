// The level 1 routines that change a vector. They take tensors of any rank.
import { FlowError } from "@flow/core";
import { assign, math, type Operand, type Operation, type Tensor } from "@flow/gpu";
import {
  assignTogether,
  checkedScalar,
  isZeroNumber,
  named,
  overlapOf,
  requireOutput,
  viewOf,
  warnOfExtras,
  weightedSum,
} from "@flow/gpu/internal";
import { requireAlike } from "../checks.js";

/** y ← alpha·x + y. With alpha 0, x is not used. */
export function axpy(alpha: Operand, x: Tensor, y: Tensor): Operation {
  warnOfExtras("axpy", arguments, 3);
  requireAlike("axpy", x, y);
  requireOutput("axpy", "y", y);
  const factor = checkedScalar("axpy", "alpha", alpha, y.dtype);
  if (isZeroNumber(factor)) return named("axpy");
  return named("axpy", assign(y, weightedSum([factor, x], [1, y])));
}

/** x ← alpha·x. It multiplies by 0 too, so NaN and infinity give NaN. */
export function scal(alpha: Operand, x: Tensor): Operation {
  warnOfExtras("scal", arguments, 2);
  requireOutput("scal", "x", x);
  return named("scal", assign(x, math.mul(checkedScalar("scal", "alpha", alpha, x.dtype), x)));
}

/** y ← x */
export function copy(x: Tensor, y: Tensor): Operation {
  warnOfExtras("copy", arguments, 2);
  requireAlike("copy", x, y);
  requireOutput("copy", "y", y);
  return named("copy", assign(y, x));
}

/** x ↔ y. They may be the same view, but may not overlap otherwise. */
export function swap(x: Tensor, y: Tensor): Operation {
  warnOfExtras("swap", arguments, 2);
  requireAlike("swap", x, y);
  requireOutput("swap", "x", x);
  requireOutput("swap", "y", y);
  if (viewOf(x).storage !== viewOf(y).storage || overlapOf(x, y) === "no") {
    return assignTogether("swap", [x, y], [y, x]);
  }
  const stepsAlike = x.strides.every(
    (stride, axis) => stride === y.strides[axis] || x.shape[axis] === 1,
  );
  if (x.offset === y.offset && stepsAlike) return named("swap");
  throw new FlowError(
    "OVERLAPPING_OUTPUT",
    "swap: x and y overlap, so an element would get two values. Swap views that share nothing.",
  );
}
