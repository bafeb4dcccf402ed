// Symmetric and triangular bands, stored as for gbmv: a row of `band` for each diagonal.
import {
  assign,
  math,
  type Operand,
  type Operation,
  type Operations,
  type Tensor,
} from "@flow/gpu";
import {
  isZeroNumber,
  named,
  remember,
  type View,
  weightedSum,
  withWorkspace,
} from "@flow/gpu/internal";
import { bandAsMatrix, gbmv, type GbmvOptions } from "../level2/gbmv.js";
import { asColumn } from "../level2/vectors.js";
import { apartFrom, heldScalar } from "./blocks.js";
import type { SymmetricOptions, TriangularOptions } from "./checks.js";
import { substitution } from "./substitution.js";

/** `upper` is said of the matrix as it is stored. */
export interface StoredOptions extends Required<TriangularOptions> {
  readonly transpose: boolean;
}

type Form = Pick<StoredOptions, "upper" | "transpose" | "conjA">;

function asGeneral(
  { shape: [diagonals, n] }: Tensor,
  { upper, transpose, conjA }: Form,
): GbmvOptions {
  const [kl, ku] = upper ? [0, diagonals - 1] : [diagonals - 1, 0];
  return { rows: n, kl, ku, transpose, conjA };
}

/** y ← alpha·A·x + y without A's diagonal. What is left is a band of one order less. */
function addOffDiagonal(alpha: Operand, [band, x, y]: readonly Tensor[], form: Form): Operation[] {
  if (band.shape.some((length) => length <= 1)) return [];
  const [early, late] = [(t: Tensor) => t.slice([0, -1]), (t: Tensor) => t.slice([1, null])];
  const rest = form.upper ? band.slice([0, -1], [1, null]) : band.slice([1, null], [0, -1]);
  const [from, to] = form.upper === form.transpose ? [early, late] : [late, early];
  return [gbmv(alpha, rest, from(x), 1, to(y), asGeneral(rest, form))];
}

export function bandSymv(
  name: string,
  [givenAlpha, beta]: readonly Operand[],
  [givenBand, givenX, y]: readonly Tensor[],
  { upper, hermitian }: Required<SymmetricOptions>,
): Operation {
  if (isZeroNumber(givenAlpha)) return named(name, assign(y, weightedSum([beta, y])));
  const made = withWorkspace(name, (workspace): Operations => {
    const [band, copyingBand] = apartFrom(y, givenBand, workspace);
    const [x, copyingX] = apartFrom(y, givenX, workspace);
    const [alpha, holding] = heldScalar(givenAlpha, workspace);
    const diagonal = band.at(upper ? -1 : 0);
    const term = math.mul(hermitian ? math.re(diagonal) : diagonal, x);
    return [
      [copyingBand, copyingX, holding],
      assign(y, weightedSum([alpha, term], [beta, y])),
      addOffDiagonal(alpha, [band, x, y], { upper, transpose: false, conjA: false }),
      addOffDiagonal(alpha, [band, x, y], { upper, transpose: true, conjA: hermitian }),
    ];
  });
  return remember(made, bandSymv, arguments);
}

export function bandTrmv(name: string, band: Tensor, x: Tensor, options: StoredOptions): Operation {
  if (options.unit) return named(name, ...addOffDiagonal(1, [band, x, x], options));
  return named(name, gbmv(1, band, x, 0, x, asGeneral(band, options)));
}

export function bandTrsv(name: string, band: Tensor, x: Tensor, options: StoredOptions): Operation {
  const matrixOf = (stored: View): View => bandAsMatrix(stored, asGeneral(band, options));
  const made = substitution(name, band, asColumn(x), {
    ...options,
    upper: options.upper !== options.transpose,
    solves: true,
    band: { reach: band.shape[0] - 1, matrixOf },
  });
  return remember(made, bandTrsv, arguments);
}
