import { math, type Operation, type Operations, type Tensor } from "@flow/gpu";
import {
  failWhere,
  remember,
  requireOptions,
  warnOfExtras,
  withWorkspace,
} from "@flow/gpu/internal";
import { requireSameType } from "../checks.js";
import { gemm } from "../level3/gemm.js";
import { apartFrom, blockOf, type Span, transposeOf } from "../triangular/blocks.js";
import { BLAS_TYPES, checkedFlags, orderOf } from "../triangular/checks.js";
import { trsm } from "../triangular/trsm.js";
import {
  byHalves,
  factorPanel,
  inColumns,
  offeredFactorisation,
  type PanelMethod,
  partOf,
  widthFor,
} from "./blocking.js";
import { checkedInfo, checkedSides, requireCompanion, requireOutputs, sizesOf } from "./checks.js";
import { eliminationCode } from "./gpu/methods.js";
import { eliminationOnHost } from "./host/methods.js";
import { interchange } from "./interchange.js";
import { subscriptOf, withStatus } from "./status.js";

const ELIMINATION: PanelMethod = {
  kind: "LU panel",
  isTriangle: false,
  host: eliminationOnHost,
  gpu: eliminationCode,
};

function factorLu(A: Tensor, pivots: Tensor, status: Tensor): Operations {
  const rows = A.shape.at(-2)!;
  return byHalves(A, {
    widthAt: (column) => widthFor(rows - column),
    factor: (columns) => [
      factorPanel(ELIMINATION, { A, steps: pivots, status }, columns),
      // Swapping whole rows at once keeps the updates that are still to come in step.
      interchange(partOf(pivots, columns), A, { first: columns[0], skipped: columns }),
    ],
    update(left, right) {
      const below: Span = [left[1], rows];
      const U = blockOf(A, left, right);
      return [
        trsm(1, blockOf(A, left, left), U, { unit: true }),
        gemm(-1, blockOf(A, below, left), U, 1, blockOf(A, below, right)),
      ];
    },
  });
}

/**
 * A = P·L·U with partial pivoting, in place. L's diagonal of ones is not stored. Row i was swapped
 * with row `pivots[i]`, counted from 0. Leading axes are a batch. `info` gets 0, or the place of the
 * first pivot that is exactly zero, counted from 1; without it, that fails the run with `SINGULAR`.
 */
export function getrf(A: Tensor, pivots: Tensor, options: { info?: Tensor } = {}): Operation {
  warnOfExtras("getrf", arguments, 3);
  requireSameType("getrf", { A }, BLAS_TYPES);
  const each = [Math.min(...sizesOf("getrf", ["A", A]))];
  requireCompanion("getrf", ["A", A], ["pivots", pivots], { dtype: "i32", each });
  requireOptions("getrf", options, ["info"]);
  const info = checkedInfo("getrf", A, options.info);
  requireOutputs("getrf", { A, pivots, info });
  const describe = (matrix: string, place: number): string =>
    `${matrix} is singular: column ${place - 1} has no pivot but zero. ` +
    "Remove the columns that depend on others.";
  const made = withStatus("getrf", { A, info, code: "SINGULAR", describe }, (status, workspace) =>
    offeredFactorisation("getrf", [A, pivots, status], () =>
      inColumns(A, workspace, (matrix) => factorLu(matrix, pivots, status)),
    ),
  );
  return remember(made, getrf, arguments);
}

function requireInRange(pivots: Tensor): Operation {
  const n = pivots.shape.at(-1)!;
  const isOutside = math.or(math.lt(pivots, 0), math.ge(pivots, n));
  return failWhere("getrs", math.where(isOutside, pivots, 0), ({ position, detail }) => ({
    code: "INDEX_OUT_OF_RANGE",
    message:
      `getrs: pivots${subscriptOf(pivots.shape, position)} is ${detail}, but must be from 0 to ` +
      `${n - 1}. Pass those that getrf gave; LAPACK's count from 1.`,
  }));
}

/**
 * B ← A⁻¹·B, given what `getrf` made of A. `transpose` and `conjA` solve with Aᵀ and with the
 * conjugate of A, and together with Aᴴ. A B with one axis is a vector.
 */
export function getrs(
  LU: Tensor,
  pivots: Tensor,
  B: Tensor,
  options: { transpose?: boolean; conjA?: boolean } = {},
): Operation {
  warnOfExtras("getrs", arguments, 4);
  requireSameType("getrs", { LU, B }, BLAS_TYPES);
  const each = [orderOf("getrs", "LU", LU)];
  requireCompanion("getrs", ["LU", LU], ["pivots", pivots], { dtype: "i32", each });
  const sides = checkedSides("getrs", ["LU", LU], B);
  const { transpose, conjA } = checkedFlags("getrs", options, ["transpose", "conjA"]);
  const made = withWorkspace("getrs", (workspace) => {
    const [factors, copying] = apartFrom(B, LU, workspace);
    const triangles = transpose ? transposeOf(factors) : factors;
    const steps = [
      interchange(pivots, sides, { backwards: transpose }),
      trsm(1, triangles, sides, { upper: transpose, unit: true, conjA }),
      trsm(1, triangles, sides, { upper: !transpose, conjA }),
    ];
    return [requireInRange(pivots), copying, transpose ? steps.toReversed() : steps];
  });
  return remember(made, getrs, arguments);
}
