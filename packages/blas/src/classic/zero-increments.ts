// What reference BLAS's level 1 loops leave behind when an output's increment is 0, so that every
// step lands on one element. The vectors here have two elements or more.
import { FlowError } from "@flow/core";
import { assign, math, type Operand, type Operation, reduce, scalar, type Tensor } from "@flow/gpu";
import {
  checkedScalar,
  isZeroNumber,
  named,
  overlapOf,
  viewOf,
  weightedSum,
} from "@flow/gpu/internal";
import { requireAlike } from "../checks.js";
import { swap } from "../level1/updates.js";

/** y[0] ← y[0] + Σ alpha·x */
export function axpyOntoOne(alpha: Operand, x: Tensor, y: Tensor): Operation {
  requireAlike("axpy", x, y);
  const factor = checkedScalar("axpy", "alpha", alpha, y.dtype);
  if (isZeroNumber(factor)) return named("axpy");
  const [first, sum] = [y.at(0), scalar(0, { dtype: y.dtype })];
  return named(
    "axpy",
    reduce(sum, "sum", weightedSum([factor, x])),
    assign(first, math.add(first, sum)),
  );
}

/** The lone element goes to the front of the other vector, whose last element takes its place. */
export function swapThroughOne(x: Tensor, y: Tensor): Operation {
  requireAlike("swap", x, y);
  const [one, many] = x.strides[0] === 0 ? [x.at(0), y] : [y.at(0), x];
  if (many.strides[0] === 0) return x.size % 2 === 1 ? swap(one, many.at(0)) : named("swap");
  if (viewOf(one).storage === viewOf(many).storage && overlapOf(one, many) !== "no") {
    throw new FlowError(
      "OVERLAPPING_OUTPUT",
      "swap: x and y overlap, so an element would get two values. Swap views that share nothing.",
    );
  }
  const last = scalar(0, { dtype: x.dtype });
  return named(
    "swap",
    assign(last, many.at(-1)),
    assign(many.slice([1, null]), many.slice([0, -1])),
    assign(many.at(0), one),
    assign(one, last),
  );
}
