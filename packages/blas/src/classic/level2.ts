import type { Operand, Operation, Tensor } from "@flow/gpu";
import { named, warnOfExtras } from "@flow/gpu/internal";
import { FLOATS, requireSameType, requireSizes } from "../checks.js";
import { gbmv as gbmvOnViews } from "../level2/gbmv.js";
import { gemv as gemvOnViews } from "../level2/gemv.js";
import {
  matrix,
  outputVector,
  requireTranspose,
  type Size,
  type Transpose,
  vector,
} from "./views.js";

/** The lengths of x and y beside an m×n matrix. */
function lengthsFor(trans: Transpose, m: number, n: number): { x: Size; y: Size } {
  return trans === "N" ? { x: ["n", n], y: ["m", m] } : { x: ["m", m], y: ["n", n] };
}

/** As in Netlib's BLAS, an empty matrix leaves y as it is, whatever beta is. */
function unlessEmpty(m: number, n: number, product: Operation): Operation {
  return m === 0 || n === 0 ? named(product.name) : product;
}

/** y ← alpha·op(A)·x + beta·y, where A is m×n. */
export function gemv(
  trans: Transpose,
  m: number,
  n: number,
  alpha: Operand,
  A: Tensor,
  lda: number,
  x: Tensor,
  incx: number,
  beta: Operand,
  y: Tensor,
  incy: number,
): Operation {
  warnOfExtras("classic.gemv", arguments, 11);
  requireTranspose("gemv", "trans", trans);
  requireSizes("gemv", { m, n });
  const stored = matrix("gemv", "A", A, ["m", m], ["n", n], lda);
  const lengths = lengthsFor(trans, m, n);
  const product = gemvOnViews(
    alpha,
    trans === "N" ? stored : stored.T,
    vector("gemv", "x", x, lengths.x, incx),
    beta,
    outputVector("gemv", "y", y, lengths.y, incy),
    { conjA: trans === "C" },
  );
  return unlessEmpty(m, n, product);
}

/** y ← alpha·op(A)·x + beta·y, where the m×n band matrix has (i, j) at `A[ku + i − j + j·lda]`. */
export function gbmv(
  trans: Transpose,
  m: number,
  n: number,
  kl: number,
  ku: number,
  alpha: Operand,
  A: Tensor,
  lda: number,
  x: Tensor,
  incx: number,
  beta: Operand,
  y: Tensor,
  incy: number,
): Operation {
  warnOfExtras("classic.gbmv", arguments, 13);
  requireTranspose("gbmv", "trans", trans);
  requireSizes("gbmv", { m, n, kl, ku });
  requireSameType("gbmv", { A, x, y }, FLOATS);
  const lengths = lengthsFor(trans, m, n);
  const product = gbmvOnViews(
    alpha,
    matrix("gbmv", "A", A, ["kl + ku + 1", kl + ku + 1], ["n", n], lda),
    vector("gbmv", "x", x, lengths.x, incx),
    beta,
    outputVector("gbmv", "y", y, lengths.y, incy),
    { rows: m, kl, ku, transpose: trans !== "N", conjA: trans === "C" },
  );
  return unlessEmpty(m, n, product);
}
