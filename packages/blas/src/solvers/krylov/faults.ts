import { FAULT } from "./round.js";

export type KrylovMethod = "cg" | "minres" | "bicgstab" | "gmres";

export const short = (value: number): string => value.toExponential(2);

export const iterationsText = (count: number): string =>
  `${count} iteration${count === 1 ? "" : "s"}`;

/** The cause of a breakdown, and what to try. */
export function explainFault(method: KrylovMethod, fault: number, iterations: number): string {
  const when = `at iteration ${iterations + 1}`;
  switch (fault) {
    case FAULT.indefinite:
      return (
        `A is not positive definite: p·Ap ≤ 0 ${when}. It may be singular. ` +
        "Use minres if it is symmetric, and otherwise gmres or the direct method."
      );
    case FAULT.indefinitePreconditioner:
      return (
        `the preconditioner is not positive definite: r·M⁻¹r ≤ 0 ${when}. ` +
        "One that is made from A is so only if A is. Leave it out, or use gmres."
      );
    case FAULT.stuck:
      return method === "bicgstab"
        ? `the recurrence would divide by zero ${when}. Use gmres or the direct method.`
        : `A or the preconditioner is singular: a vector became zero ${when}. ` +
            "Look for an equation that is repeated, or a boundary condition that is missing.";
    default:
      return (
        `the numbers became NaN or infinite ${when}. Look for such a number in A, b, x or the ` +
        "preconditioner. If there is none, A may be singular or badly scaled."
      );
  }
}
