import type { Operation, Operations, Tensor } from "@flow/gpu";
import {
  remember,
  requireOptional,
  requireOptions,
  warnOfExtras,
  withWorkspace,
} from "@flow/gpu/internal";
import { requireSameType } from "../checks.js";
import { gemm } from "../level3/gemm.js";
import { apartFrom, blockOf, type Span, transposeOf } from "../triangular/blocks.js";
import { BLAS_TYPES, checkedFlags, orderOf } from "../triangular/checks.js";
import { syrk } from "../triangular/syrk.js";
import { trsm } from "../triangular/trsm.js";
import { byHalves, factorPanel, offeredFactorisation, type PanelMethod } from "./blocking.js";
import { checkedInfo, checkedSides, requireOutputs } from "./checks.js";
import { choleskyCode } from "./gpu/methods.js";
import { choleskyOnHost } from "./host/methods.js";
import { WIDEST_PANEL } from "./panel.js";
import { withStatus } from "./status.js";

const CHOLESKY: PanelMethod = {
  kind: "Cholesky panel",
  isTriangle: true,
  host: choleskyOnHost,
  gpu: choleskyCode,
};

function factorLower(A: Tensor, status: Tensor): Operations {
  const below = ([, end]: Span): Span => [end, A.shape.at(-1)!];
  return byHalves(A, {
    widthAt: () => WIDEST_PANEL,
    factor: (columns) => [
      factorPanel(CHOLESKY, { A, status }, columns),
      trsm(1, blockOf(A, columns, columns), transposeOf(blockOf(A, below(columns), columns)), {
        conjA: true,
      }),
    ],
    update(left, right) {
      const [upper, lower] = [right, below(right)].map((rows) => blockOf(A, rows, left));
      return [
        syrk(-1, upper, 1, blockOf(A, right, right), { hermitian: true }),
        gemm(-1, lower, transposeOf(upper), 1, blockOf(A, below(right), right), { conjB: true }),
      ];
    },
  });
}

/**
 * Cholesky's factorisation of a positive definite matrix, in place: A = L·Lᴴ, or with `upper`, Uᴴ·U.
 * Leading axes are a batch. `info` gets 0, or the order of the first leading minor that is not
 * positive; without it, such a matrix fails the run with `NOT_POSITIVE_DEFINITE`.
 */
export function potrf(A: Tensor, options: { upper?: boolean; info?: Tensor } = {}): Operation {
  warnOfExtras("potrf", arguments, 2);
  requireSameType("potrf", { A }, BLAS_TYPES);
  orderOf("potrf", "A", A);
  requireOptions("potrf", options, ["upper", "info"]);
  requireOptional("potrf", "upper", options.upper, "boolean");
  const info = checkedInfo("potrf", A, options.info);
  requireOutputs("potrf", { A, info });
  // Uᵀ is the lower factor of Aᵀ.
  const lower = options.upper ? transposeOf(A) : A;
  const describe = (matrix: string, order: number): string =>
    `${matrix} is not positive definite: its leading minor of order ${order} is not positive. ` +
    "Add to its diagonal, or use getrf.";
  const made = withStatus("potrf", { A, info, code: "NOT_POSITIVE_DEFINITE", describe }, (status) =>
    offeredFactorisation("potrf", [lower, status], () => factorLower(lower, status)),
  );
  return remember(made, potrf, arguments);
}

/** B ← A⁻¹·B, given the factor of A that `potrf` left. A B with one axis is a vector. */
export function potrs(L: Tensor, B: Tensor, options: { upper?: boolean } = {}): Operation {
  warnOfExtras("potrs", arguments, 3);
  requireSameType("potrs", { L, B }, BLAS_TYPES);
  orderOf("potrs", "L", L);
  const sides = checkedSides("potrs", ["L", L], B);
  const { upper } = checkedFlags("potrs", options, ["upper"]);
  const made = withWorkspace("potrs", (workspace) => {
    const [factor, copying] = apartFrom(B, L, workspace);
    const solves = [
      trsm(1, factor, sides, { upper }),
      trsm(1, transposeOf(factor), sides, { upper: !upper, conjA: true }),
    ];
    return [copying, upper ? solves.toReversed() : solves];
  });
  return remember(made, potrs, arguments);
}
