import type { Operation, Operations, Tensor } from "@flow/gpu";
import { remember, warnOfExtras, withWorkspace, type Workspace } from "@flow/gpu/internal";
import { requireSameType } from "../checks.js";
import { apartFrom, blockOf } from "../triangular/blocks.js";
import { BLAS_TYPES, checkedFlags } from "../triangular/checks.js";
import {
  byHalves,
  factorPanel,
  inColumns,
  offeredFactorisation,
  type PanelMethod,
  widthFor,
} from "./blocking.js";
import { checkedSides, requireCompanion, requireOutputs, sizesOf } from "./checks.js";
import { householderCode } from "./gpu/householder.js";
import { householderOnHost } from "./host/methods.js";
import { applyQ, reflectorsOf } from "./reflectors.js";

const HOUSEHOLDER: PanelMethod = {
  kind: "QR panel",
  isTriangle: false,
  host: householderOnHost,
  gpu: householderCode,
};

function factorQr(A: Tensor, tau: Tensor, workspace: Workspace): Operations {
  const rows = A.shape.at(-2)!;
  const reflect = reflectorsOf(A, tau, A, workspace);
  return byHalves(A, {
    widthAt: (column) => widthFor(rows - column),
    factor: (columns) => factorPanel(HOUSEHOLDER, { A, steps: tau }, columns),
    update: (left, right) => reflect(left, blockOf(A, [left[0], rows], right), { adjoint: true }),
  });
}

function requireScales(caller: string, matrix: [string, Tensor], tau: Tensor): void {
  const each = [Math.min(...sizesOf(caller, matrix))];
  requireCompanion(caller, matrix, ["tau", tau], { dtype: matrix[1].dtype, each });
}

/**
 * A = Q·R, in place: R on and above the diagonal, and Q as Householder's reflectors, with their
 * vectors below it and their scales in `tau`. Leading axes are a batch.
 */
export function geqrf(A: Tensor, tau: Tensor): Operation {
  warnOfExtras("geqrf", arguments, 2);
  requireSameType("geqrf", { A }, BLAS_TYPES);
  requireScales("geqrf", ["A", A], tau);
  requireOutputs("geqrf", { A, tau });
  const made = withWorkspace("geqrf", (workspace) =>
    offeredFactorisation("geqrf", [A, tau], () =>
      inColumns(A, workspace, (matrix) => factorQr(matrix, tau, workspace)),
    ),
  );
  return remember(made, geqrf, arguments);
}

/** B ← Q·B, or with `adjoint`, Qᴴ·B, for the square Q that `geqrf` left. A B with one axis is a vector. */
export function ormqr(
  QR: Tensor,
  tau: Tensor,
  B: Tensor,
  options: { adjoint?: boolean } = {},
): Operation {
  warnOfExtras("ormqr", arguments, 4);
  requireSameType("ormqr", { QR, B }, BLAS_TYPES);
  requireScales("ormqr", ["QR", QR], tau);
  const sides = checkedSides("ormqr", ["QR", QR], B);
  const how = checkedFlags("ormqr", options, ["adjoint"]);
  const made = withWorkspace("ormqr", (workspace) => {
    const [vectors, copyingVectors] = apartFrom(B, QR, workspace);
    const [scales, copyingScales] = apartFrom(B, tau, workspace);
    return [copyingVectors, copyingScales, applyQ([vectors, scales], sides, how, workspace)];
  });
  return remember(made, ormqr, arguments);
}
