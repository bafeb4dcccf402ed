// The implicit QL method with Wilkinson's shift, which makes real tridiagonal matrices diagonal.
import type { Storage } from "@flow/gpu/internal";

/** An eigenvalue takes about two. Only NaN has been seen to use them up. */
export const MOST_ITERATIONS = 100;

export const ROUNDOFF = { f32: 2 ** -24, f64: 2 ** -53 };

/**
 * The storages are packed, with the matrices along their first axis. An element beside the diagonal is
 * negligible below a roundoff of its neighbours, or a squared roundoff of the largest element.
 */
export interface QlProblem {
  readonly dtype: "f32" | "f64";
  readonly count: number;
  readonly n: number;
  readonly diagonal: Storage;
  /** n for each matrix, of which the last is not used. */
  readonly beside: Storage;
  /** Gets the eigenvalues, in no order. */
  readonly values: Storage;
  /** Gets 0, or how many elements beside the diagonal were left. */
  readonly status: Storage;
  /** Its rows are rotated: from the identity into the eigenvectors. */
  readonly vectors?: Storage;
}
