// Preconditioned conjugate gradients. With a diagonal preconditioner or none, an iteration and its
// stopping test fuse into three kernels: one for each paragraph.
import { assign, math, type Operations, type Tensor } from "@flow/gpu";
import { assignTogether } from "@flow/gpu/internal";
import { FAULT, realDot, type Recurrence, type Round } from "./round.js";

const { add, div, ge, le, mul, sub, where } = math;

export function conjugateGradients(round: Round): Recurrence {
  const { x, r, fault } = round;
  const [p, Ap] = round.vectors(2);
  const [rho, nextRho, curvature, alpha, beta] = round.reals(5);
  const hasWrongSign = round.setting.isNegative ? ge : le;

  // With no preconditioner z is a multiple of r, which needs no memory.
  const stored = round.setting.preconditioner && round.vectors(1)[0];
  const z = stored ?? mul(round.unit, r);
  const precondition = (rz: Tensor): Operations =>
    stored
      ? [round.precondition(r, stored), realDot(r, stored, rz)]
      : [realDot(r, r, rz), assign(rz, mul(round.unit, rz))];

  const start = [assign(x, 0), precondition(rho), assign(p, z)];

  const step = [
    round.multiply(p, Ap),
    realDot(p, Ap, curvature),

    assign(fault, where(hasWrongSign(curvature, 0), FAULT.indefinite, 0)),
    assign(fault, where(hasWrongSign(rho, 0), FAULT.indefinitePreconditioner, fault)),
    assign(alpha, where(fault, 0, div(rho, curvature))),
    assign(r, sub(r, mul(alpha, Ap))),
    precondition(nextRho),
    round.measure(),

    assign(beta, div(nextRho, rho)),
    assign(rho, nextRho),
    round.countIteration(),
    // As one statement, which reads p once.
    assignTogether("cg", [x, add(x, mul(alpha, p))], [p, add(z, mul(beta, p))]),
  ];

  return { start, step };
}
