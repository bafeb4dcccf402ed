// Restarted GMRES, preconditioned on the right. A step is one whole cycle. The basis is that of the
// weighted residual, so it minimises the very norm that is tested.
import { assign, math, type Operations, reduce, type Tensor, when } from "@flow/gpu";
import { assignTogether, range } from "@flow/gpu/internal";
import { gemv } from "../../level2/gemv.js";
import { trsm } from "../../triangular/trsm.js";
import { FAULT, realDot, type Recurrence, type Round } from "./round.js";

const { add, cast, conj, div, eq, iota, lt, mul, not, re, sqrt, sub, where } = math;

export const USUAL_RESTART = 30;

/** Where less than this share of a vector's square survives Gram–Schmidt, that is done once more. */
const LEAST_SURVIVING = 0.01;

export function generalisedMinimalResiduals(
  round: Round,
  { restart = USUAL_RESTART } = {},
): Recurrence {
  const { x, r, weights, estimate, fault, dtype, size, workspace } = round;
  const m = Math.min(restart, size);
  // The rows of V are the basis. Q is the product of the rotations so far, which turn each column h
  // of Arnoldi's Hessenberg matrix into a column of the triangle R.
  const V = workspace(dtype, [m, size]);
  const [Q, Rt] = range(2).map(() => workspace(dtype, [m + 1, m + 1]));
  const [h, again, column, y] = range(4).map(() => workspace(dtype, [m + 1]));
  const [w, u, z] = round.vectors(3);
  const [firstLength, length, squareBefore, square, pivot, sine] = round.reals(6);
  const [cosine] = round.scalars(1);
  const [columns, isRepeated] = range(2).map(() => workspace("i32", []));
  const identity = cast(eq(iota(Q.shape, 0), iota(Q.shape, 1)), dtype);

  // Classical Gram–Schmidt: finds w's parts along the rows of V up to j, and takes them away.
  const project = (j: number, parts: Tensor): Operations =>
    gemv(1, V.slice([0, j + 1]), w, 0, parts.slice([0, j + 1]), { conjA: true });
  const subtract = (j: number, parts: Tensor): Operations => [
    gemv(1, V.slice([0, j + 1]).T, parts.slice([0, j + 1]), 0, u),
    realDot(w, w, squareBefore),
    assign(w, sub(w, u)),
    realDot(w, w, square),
  ];

  const begin = [
    assign(w, mul(weights, r)),
    [firstLength, length].map((each) => assign(each, sqrt(estimate))),
    [Q, Rt].map((each) => assign(each, identity)),
    [h, again, columns].map((each) => assign(each, 0)),
  ];

  const arnoldi = (j: number): Operations => [
    assign(V.at(j), mul(div(1, length), w)),
    round.setting.preconditioner
      ? [assign(u, div(V.at(j), weights)), round.precondition(u, z)]
      : assign(z, mul(div(round.unit, weights), V.at(j))),
    round.multiply(z, w),
    assign(w, mul(weights, w)),
    project(j, h),
    subtract(j, h),
    assign(isRepeated, lt(square, mul(LEAST_SURVIVING, squareBefore))),
    when(isRepeated, project(j, again)),
    // It comes before the last sum of squares, whose total can then share the rotation's kernel.
    reduce(column.reshape([m + 1, 1]), "sum", mul(Q, add(h, where(isRepeated, again, 0)))),
    when(isRepeated, subtract(j, again)),
  ];

  function rotate(j: number): Operations {
    const [corner, upper, lower] = [column.at(j), Q.at(j), Q.at(j + 1)];
    const diagonal = cast(where(fault, 1, pivot), dtype);
    return [
      assign(length, sqrt(square)),
      assign(pivot, sqrt(add(re(mul(conj(corner), corner)), square))),
      assign(fault, where(eq(pivot, 0), FAULT.stuck, 0)),
      assign(cosine, where(fault, 0, div(corner, pivot))),
      assign(sine, where(fault, 1, div(length, pivot))),
      assign(estimate, mul(estimate, sine, sine)),
      assign(columns, add(columns, not(fault))),
      round.countIteration(),
      assign(Rt.at(j), where(eq(iota(h.shape), j), diagonal, column)),
      assignTogether(
        "gmres",
        [upper, add(mul(conj(cosine), upper), mul(sine, lower))],
        [lower, sub(mul(cosine, lower), mul(sine, upper))],
      ),
    ];
  }

  // Rows of V that this cycle did not reach may hold anything, so they are left out, not multiplied by 0.
  const terms = mul(y.slice([0, m]).reshape([m, 1]), V);
  const finish = [
    assign(y, where(lt(iota(y.shape), columns), mul(firstLength, Q.at(null, 0)), 0)),
    trsm(1, Rt.T, y, { upper: true }),
    reduce(u.reshape([1, size]), "sum", where(lt(iota([m, 1], 0), columns), terms, 0)),
    assign(u, div(u, weights)),
    round.precondition(u, z),
    assign(x, add(x, z)),
    round.multiply(z, w),
    assign(r, sub(r, w)),
    round.measure(),
  ];

  const steps = range(m).map((j) => when(not(round.isOver), [arnoldi(j), rotate(j)]));
  return { start: [assign(x, 0), round.measure()], step: [begin, steps, finish] };
}
