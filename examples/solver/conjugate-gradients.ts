// Jacobi-preconditioned conjugate gradients, as plain BLAS calls. Flow fuses an iteration, with its
// stopping test, into three kernels, and loops on the device.
import { axpy, copy, dot, gebsrmv, nrm2, type SparseMatrix } from "@flow/blas";
import { assign, math, type Operand, type Operations, scalar, type Tensor, zeros } from "@flow/gpu";

const { add, div, gt, le, mul, neg, not, or, where } = math;

export type Real = "f32" | "f64";

export interface ConjugateGradients {
  /** Sets out to solve A·x = b from x = 0, until the residual's norm is `target` or less. */
  readonly start: (b: Operand, target: Operand) => Operations;
  readonly iteration: Operations;
  readonly x: Tensor<Real>;
  /** ‖b − A·x‖ as the recurrence has it. Rounding makes it drift from the true one. */
  readonly residualNorm: Tensor<Real>;
  /** pᵀ·A·p, which is positive for every direction p if A is positive definite. */
  readonly curvature: Tensor<Real>;
  /** Not zero once the target is reached or the curvature is not positive. */
  readonly stop: Tensor<"i32">;
}

export function conjugateGradients(
  A: SparseMatrix<Real>,
  inverseDiagonal: Tensor<Real>,
): ConjugateGradients {
  const { dtype } = A.values;
  const vector = (name: string): Tensor<Real> => zeros([A.shape[0]], { dtype, name });
  const number = (name: string): Tensor<Real> => scalar(0, { dtype, name });
  const [x, r, z, p, Ap] = ["x", "r", "z", "p", "Ap"].map(vector);
  const [rz, nextRz, alpha, minusAlpha, beta] = ["r·z", "next r·z", "α", "−α", "β"].map(number);
  const [curvature, residualNorm, targetNorm] = ["p·Ap", "‖r‖", "target"].map(number);
  const stop = scalar(0, { dtype: "i32", name: "stop" });
  const definite = gt(curvature, 0);

  const start = (b: Operand, target: Operand): Operations => [
    assign(x, 0),
    assign(r, b),
    assign(p, mul(inverseDiagonal, r)),
    dot(r, p, rz),
    assign(targetNorm, target),
    assign(stop, 0),
  ];

  const iteration = [
    gebsrmv(1, A, p, 0, Ap),
    dot(p, Ap, curvature),

    assign(alpha, where(definite, div(rz, curvature), 0)),
    assign(minusAlpha, neg(alpha)),
    axpy(alpha, p, x),
    axpy(minusAlpha, Ap, r),
    assign(z, mul(inverseDiagonal, r)),
    dot(r, z, nextRz),
    nrm2(r, residualNorm),

    assign(beta, div(nextRz, rz)),
    copy(nextRz, rz),
    assign(stop, or(le(residualNorm, targetNorm), not(definite))),
    assign(p, add(z, mul(beta, p))),
  ];

  return { start, iteration, x, residualNorm, curvature, stop };
}
