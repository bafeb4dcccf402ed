// Van der Vorst's BiCGSTAB, preconditioned on the right, so that r is the system's own residual.
import { assign, math } from "@flow/gpu";
import { dotc } from "../../level1/reductions.js";
import { FAULT, realDot, type Recurrence, type Round } from "./round.js";

const { add, div, eq, mul, or, sub, where } = math;

export function stabilisedBiconjugateGradients(round: Round): Recurrence {
  const { x, r, fault } = round;
  const [shadow, p, y, v, z, t] = round.vectors(6);
  const [rho, nextRho, sigma, tr, alpha, beta, omega] = round.scalars(7);
  const [tt] = round.reals(1);
  const isFirst = round.workspace("i32", []);

  const start = [
    assign(x, 0),
    assign(shadow, r),
    assign(p, r),
    round.precondition(p, y),
    dotc(shadow, r, rho),
    assign(isFirst, 1),
  ];

  const step = [
    round.multiply(y, v),
    dotc(shadow, v, sigma),

    assign(alpha, where(eq(sigma, 0), 0, div(rho, sigma))),
    assign(r, sub(r, mul(alpha, v))),
    round.precondition(r, z),

    round.multiply(z, t),
    dotc(t, r, tr),
    realDot(t, t, tt),

    assign(omega, where(eq(tt, 0), 0, div(tr, tt))),
    assign(x, add(x, mul(alpha, y), mul(omega, z))),
    assign(r, sub(r, mul(omega, t))),
    dotc(shadow, r, nextRho),
    round.measure(),

    assign(fault, where(or(eq(alpha, 0), or(eq(omega, 0), eq(nextRho, 0))), FAULT.restart, 0)),
    assign(fault, where(mul(isFirst, eq(alpha, 0), eq(omega, 0)), FAULT.stuck, fault)),
    assign(isFirst, 0),
    assign(beta, mul(div(nextRho, rho), div(alpha, omega))),
    assign(rho, nextRho),
    round.countIteration(),
    assign(p, add(r, mul(beta, sub(p, mul(omega, v))))),
    round.precondition(p, y),
  ];

  return { start, step };
}
