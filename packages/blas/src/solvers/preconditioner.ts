import type { Operations, Tensor } from "@flow/gpu";

/** Something cheap to apply that is near A⁻¹. */
export interface Preconditioner {
  /** z ← M⁻¹·r */
  apply(r: Tensor, z: Tensor): Operations;
}

/** What `jacobi`, `ilu`, `amg` and `lu` give. It keeps the values that A had when it was set up. */
export interface MatrixPreconditioner extends Preconditioner {
  /** Follows the present `A.values`, in place, so that captures stay valid. A failure changes nothing. */
  update(): Promise<void>;
  dispose(): void;
  [Symbol.dispose](): void;
}
