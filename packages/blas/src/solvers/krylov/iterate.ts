// A whole solve as one operation. When a recurrence claims to be done, the true residual is measured,
// and if that falls short another round starts from it.
import {
  assign,
  math,
  type Operand,
  type Operations,
  reduce,
  repeat,
  type Tensor,
} from "@flow/gpu";
import { failWhere, isTensor } from "@flow/gpu/internal";
import { rowSizes } from "../../sparse/row-sizes.js";
import { isMatrix } from "../operator.js";
import type { Matrix } from "../setup/snapshot.js";
import { explainFault, iterationsText, type KrylovMethod, short } from "./faults.js";
import { DEEPEST_REDUCTION, FAULT, type Recurrence, type Round } from "./round.js";

const { abs, add, cast, div, eq, ge, gt, isNaN, le, lt, max, mul, not, or, sqrt, sub, where } =
  math;

export interface Aim {
  readonly method: KrylovMethod;
  readonly b: Tensor;
  readonly x: Tensor;
  readonly tolerance: number;
  readonly maxIterations: number;
  readonly iterations?: Tensor;
  readonly residual?: Tensor;
  readonly info?: Tensor;
}

const orOne = (size: Operand): Operand => where(gt(size, 0), size, 1);

function measureRows(A: Matrix, sizes: Tensor): Operations {
  const largest = isTensor(A) ? reduce(sizes.reshape([-1, 1]), "max", abs(A)) : rowSizes(A, sizes);
  return [largest, assign(sizes, orOne(sizes))];
}

function explain({ method, tolerance }: Aim, info: number, [count, error]: readonly number[]) {
  if (info < 0) {
    return { code: "BREAKDOWN", message: `${method}: ${explainFault(method, info, count)}` };
  }
  const message =
    `${method}: after ${iterationsText(count)} the residual is still ${short(error)}, above the ` +
    `tolerance of ${tolerance}. Raise maxIterations or the tolerance, or use a stronger preconditioner.`;
  return { code: "NOT_CONVERGED", message };
}

export function iterate(round: Round, { start, step }: Recurrence, aim: Aim): Operations {
  const { b, x, tolerance, maxIterations } = aim;
  const { r, weights, unit, estimate, goal, count, limit, fault, realType, workspace } = round;
  const { A } = round.setting;
  const [bNorm, scaledBNorm, rNorm, scaledRNorm, sizeOfA] = round.reals(5);
  const [residual, error, reach, scale] = round.reals(4);
  const sizes = workspace(realType, weights.shape);

  const prepare = [
    isMatrix(A) ? measureRows(A, sizes) : assign(sizes, 1),
    reduce(bNorm, "norm", b),
    reduce(scaledBNorm, "norm", div(b, sizes)),
    assign(x, where(eq(bNorm, 0), 0, x)),
    assign(round.x, div(b, orOne(bNorm))),
    round.multiply(round.x, r),
    reduce(sizeOfA, "norm", r),
    assign(unit, div(1, orOne(sizeOfA))),
    [assign(count, 0), assign(limit, maxIterations), assign(fault, 0)],
  ];

  const measure = [
    round.multiply(x, r),
    assign(r, sub(b, r)),
    reduce(rNorm, "norm", r),
    reduce(scaledRNorm, "norm", div(r, sizes)),
    assign(residual, div(rNorm, orOne(bNorm))),
    assign(error, max(residual, div(scaledRNorm, orOne(scaledBNorm)))),
    assign(fault, where(lt(error, Infinity), fault, FAULT.notFinite)),
  ];

  const rowWeight = max(div(scale, bNorm), div(div(scale, sizes), scaledBNorm));
  const correct = [
    assign(scale, mul(rNorm, sqrt(sqrt(unit)))),
    assign(r, div(r, scale)),
    assign(weights, div(rowWeight, error)),
    // A later round aims below the tolerance, lest it fall just short again.
    assign(reach, div(where(count, cast(tolerance / 2, realType), tolerance), error)),
    assign(reach, max(reach, DEEPEST_REDUCTION[round.dtype])),
    [assign(goal, mul(reach, reach)), assign(estimate, 1), assign(fault, 0)],
    start,
    repeat(step, { until: round.isOver, max: maxIterations }),
    assign(fault, where(or(lt(fault, 0), lt(estimate, Infinity)), fault, FAULT.notFinite)),
    assign(
      x,
      where(or(isNaN(estimate), eq(fault, FAULT.notFinite)), x, add(x, mul(scale, round.x))),
    ),
  ];

  const hasConverged = le(error, tolerance);
  const isFinished = or(hasConverged, or(lt(fault, 0), ge(count, limit)));
  const info = where(lt(fault, 0), mul(fault, not(hasConverged)), not(hasConverged));
  const set = (out: Tensor | undefined, value: Operand): Operations =>
    out ? assign(out, cast(value, out.dtype)) : [];

  return [
    prepare,
    measure,
    repeat([correct, measure], { until: isFinished, max: maxIterations }),
    set(aim.iterations, count),
    set(aim.residual, residual),
    aim.info
      ? set(aim.info, info)
      : failWhere(aim.method, info, ({ detail, notes }) => explain(aim, detail, notes), [
          count,
          error,
        ]),
  ];
}
