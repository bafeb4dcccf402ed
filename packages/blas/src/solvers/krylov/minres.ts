// MINRES, after Paige and Saunders: Lanczos's recurrence, and a QR factorisation of its tridiagonal
// matrix by rotations. For a Hermitian A, all of its scalars are real.
import { assign, math } from "@flow/gpu";
import { assignTogether } from "@flow/gpu/internal";
import { FAULT, realDot, type Recurrence, type Round } from "./round.js";

const { add, div, eq, le, lt, mul, neg, sqrt, sub, where } = math;

export function minimalResiduals(round: Round): Recurrence {
  const { x, r, fault } = round;
  // q is the latest Lanczos vector and u is beta times the next; v and z are M⁻¹ times those.
  const [q, u, v, z, Av, w, olderW] = round.vectors(7);
  const [alpha, beta, betaSquared, cosine, sine, phi, phiBar] = round.reals(7);
  const [gamma, gammaBar, delta, deltaBar, epsilon, nextEpsilon] = round.reals(6);

  const start = [
    [x, q, w, olderW, sine, deltaBar, nextEpsilon].map((each) => assign(each, 0)),
    assign(cosine, -1),
    assign(u, r),
    round.precondition(u, z),
    realDot(u, z, betaSquared),
    assign(fault, where(le(betaSquared, 0), FAULT.indefinitePreconditioner, 0)),
    assign(beta, sqrt(betaSquared)),
    assign(phiBar, beta),
    assign(v, div(z, beta)),
  ];

  const lanczos = [
    round.multiply(v, Av),
    assign(Av, sub(Av, mul(beta, q))),
    realDot(v, Av, alpha),
    assign(q, div(u, beta)),
    assign(u, sub(Av, mul(alpha, q))),
    round.precondition(u, z),
    realDot(u, z, betaSquared),
    assign(beta, sqrt(betaSquared)),
  ];

  const rotate = [
    assign(delta, add(mul(cosine, deltaBar), mul(sine, alpha))),
    assign(gammaBar, sub(mul(sine, deltaBar), mul(cosine, alpha))),
    assign(epsilon, nextEpsilon),
    assign(nextEpsilon, mul(sine, beta)),
    assign(deltaBar, neg(mul(cosine, beta))),
    assign(gamma, sqrt(add(mul(gammaBar, gammaBar), betaSquared))),
    assign(fault, where(eq(gamma, 0), FAULT.stuck, 0)),
    assign(fault, where(lt(betaSquared, 0), FAULT.indefinitePreconditioner, fault)),
    assign(cosine, div(gammaBar, gamma)),
    assign(sine, div(beta, gamma)),
    assign(phi, mul(cosine, phiBar)),
    assign(phiBar, mul(sine, phiBar)),
  ];

  const nextW = mul(div(1, gamma), sub(v, add(mul(delta, w), mul(epsilon, olderW))));
  const update = [
    assignTogether("minres", [w, nextW], [olderW, w]),
    assign(x, where(fault, x, add(x, mul(phi, w)))),
    assign(v, mul(div(1, beta), z)),
    // phiBar is the residual in the preconditioner's norm, and the test needs another.
    assign(r, sub(mul(sine, sine, r), mul(div(phi, gamma), u))),
    round.measure(),
    round.countIteration(),
  ];

  return { start, step: [lanczos, rotate, update] };
}
