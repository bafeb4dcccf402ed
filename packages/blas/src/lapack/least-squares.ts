import { assign, math, type Operation, type Tensor } from "@flow/gpu";
import { formatShape, remember, requireOptions, sameShape, warnOfExtras } from "@flow/gpu/internal";
import { requireSameType, shapeMismatch } from "../checks.js";
import { asColumn } from "../level2/vectors.js";
import { blockOf, transposeOf } from "../triangular/blocks.js";
import { BLAS_TYPES, requireBatch, requireEnding } from "../triangular/checks.js";
import { trsm } from "../triangular/trsm.js";
import { byColumns } from "./blocking.js";
import { batchOf, checkedInfo, requireOutputs, sizesOf } from "./checks.js";
import { geqrf, ormqr } from "./qr.js";
import { diagonalOf, noteFirst, withStatus } from "./status.js";

function requireConformable(A: Tensor, B: Tensor, X: Tensor): void {
  const [rows, columns] = sizesOf("gels", ["A", A]);
  const isVector = B.shape.length === 1;
  requireEnding("gels", ["A", A], ["B", B], isVector ? [rows] : [rows, undefined]);
  const ending = isVector ? [columns] : [columns, B.shape.at(-1)!];
  if (!sameShape(X.shape.slice(-ending.length), ending)) {
    const [a, b, x] = [A, B, X].map(({ shape }) => formatShape(shape));
    const wanted = formatShape(ending);
    throw shapeMismatch("gels", `A is ${a} and B is ${b}, so X must be ${wanted}, but it is ${x}.`);
  }
  requireBatch("gels", ["A", A], ["X", X], [2, isVector ? 1 : 2]);
  requireBatch("gels", ["B", B], ["X", X]);
}

/**
 * X ← what makes ‖A·X − B‖ least, or for a wide A, the shortest solution. A must have full rank. A and B
 * stay as they are. `info` gets 0, or the place of the first exact zero on R's diagonal, counted from 1;
 * without it, that fails the run with `SINGULAR`.
 */
export function gels(A: Tensor, B: Tensor, X: Tensor, options: { info?: Tensor } = {}): Operation {
  warnOfExtras("gels", arguments, 4);
  const dtype = requireSameType("gels", { A, B, X }, BLAS_TYPES);
  requireConformable(A, B, X);
  requireOptions("gels", options, ["info"]);
  const info = checkedInfo("gels", A, options.info);
  requireOutputs("gels", { X, info });

  const isWide = A.shape.at(-2)! < A.shape.at(-1)!;
  const tall = isWide ? transposeOf(A) : A;
  const [long, short] = tall.shape.slice(-2);
  const [sides, solutions] = [B, X].map((t) => (B.shape.length === 1 ? asColumn(t) : t));
  const line = isWide ? "row" : "column";
  const describe = (matrix: string, place: number): string =>
    `${matrix} does not have full rank: ${line} ${place - 1} is zero, or depends on those before it. ` +
    `Remove that ${line}.`;
  const made = withStatus("gels", { A, info, code: "SINGULAR", describe }, (status, workspace) => {
    if (A.size === 0) return assign(X, 0);
    const [QR, tau] = [byColumns(workspace, tall), workspace(dtype, [...batchOf(A), short])];
    const R = blockOf(QR, [0, short], null);
    const work = workspace(dtype, solutions.shape.with(-2, long));
    const top = blockOf(work, [0, short], null);
    const factoring = [
      assign(QR, isWide ? math.conj(tall) : tall),
      geqrf(QR, tau),
      noteFirst(status, math.eq(diagonalOf(R), 0), short, workspace),
    ];
    const solving = isWide
      ? [
          assign(work, 0),
          assign(top, sides),
          trsm(1, transposeOf(R), top, { conjA: true }),
          ormqr(QR, tau, work),
        ]
      : [
          assign(work, sides),
          ormqr(QR, tau, work, { adjoint: true }),
          trsm(1, R, top, { upper: true }),
        ];
    return [factoring, solving, assign(solutions, isWide ? work : top)];
  });
  return remember(made, gels, arguments);
}
