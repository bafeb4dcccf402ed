// gemm on one triangle of its result. The blocks of one size are one batch, so a few gemms do it all:
//
//   ┌──┐            The blocks on the diagonal (d) are computed whole in a workspace, and only their
//   │d └──┐         own halves are stored. They are small enough to waste little.
//   │1  d └──┐
//   │2  2  d └──┐
//   │2  2  1  d │
//   └───────────┘
import { assign, math, type Operand, type Operations, type Tensor } from "@flow/gpu";
import { isZeroNumber, roundUp, weightedSum, type Workspace } from "@flow/gpu/internal";
import { uncheckedGemm } from "../level3/gemm.js";
import type { Conjugation } from "../level3/multiplication.js";
import { blocksOf, depthBelowDiagonal, realWhere, transposeOf } from "./blocks.js";

/** Smaller blocks would leave a GPU idle. */
const LEAST_EDGE = 512;
const MOST_DIAGONAL_BLOCKS = 16;
/** Blocks start where gemm's tiles do. */
const TILE_EDGE = 128;

/** `count` blocks of one shape, each `step` rows and columns after the last. */
interface Series {
  readonly count: number;
  readonly step: number;
  readonly row: number;
  readonly column: number;
  readonly rows: number;
  readonly columns: number;
}

/** Cuts the diagonal into squares of `step`, and takes the same block of each, as far as it has one. */
function seriesOf(n: number, step: number, row: number, columns: number): Series[] {
  const [count, rest] = [Math.floor(n / step), n % step];
  const last = { row: n - rest + row, column: n - rest, rows: rest - row };
  return [
    { count, step, row, column: 0, rows: step - row, columns },
    { count: 1, step, ...last, columns: Math.min(columns, rest) },
  ].filter((series) => series.count > 0 && series.rows > 0);
}

function belowDiagonal(n: number, edge: number): Series[] {
  return edge >= n ? [] : [...belowDiagonal(n, 2 * edge), ...seriesOf(n, 2 * edge, edge, edge)];
}

export interface TriangleGemm extends Conjugation {
  readonly upper?: boolean;
  /** A flag. Where it is set, the diagonal's imaginary parts become 0, whatever they were. */
  readonly realDiagonal?: Operand;
  /** Of the blocks on the diagonal, for tests. */
  readonly edge?: number;
}

/**
 * C ← alpha·A·B + beta·C on the lower triangle of C, or the upper. The arguments have been checked,
 * and none of them overlaps C.
 */
export function triangleGemm(
  alpha: Operand,
  A: Tensor,
  B: Tensor,
  beta: Operand,
  C: Tensor,
  how: TriangleGemm,
  workspace: Workspace,
): Operations {
  if (C.size === 0) return [];
  if (how.upper) {
    const turned = { ...how, upper: false, conjA: how.conjB, conjB: how.conjA };
    return triangleGemm(
      alpha,
      transposeOf(B),
      transposeOf(A),
      beta,
      transposeOf(C),
      turned,
      workspace,
    );
  }
  const [n, depth] = A.shape.slice(-2);
  const conjugation = { conjA: how.conjA, conjB: how.conjB };
  const hasProduct = depth > 0 && !isZeroNumber(alpha);
  const partOfC = ({ count, step, row, column, rows, columns }: Series): Tensor =>
    blocksOf(C, { count, shape: [rows, columns], corner: [row, column], step: [step, step] });
  const factorsOf = ({ count, step, row, column, rows, columns }: Series): [Tensor, Tensor] => [
    blocksOf(A, { count, shape: [rows, depth], corner: [row, 0], step: [step, 0] }),
    blocksOf(B, { count, shape: [depth, columns], corner: [0, column], step: [0, step] }),
  ];

  function whole(series: Series): Operations {
    const out = partOfC(series);
    if (!hasProduct) return assign(out, weightedSum([beta, out]));
    return uncheckedGemm(alpha, ...factorsOf(series), beta, out, conjugation);
  }

  function lowerHalf(series: Series): Operations {
    const out = partOfC(series);
    const products = workspace(C.dtype, out.shape);
    const below = depthBelowDiagonal(series.rows);
    const sum = weightedSum([hasProduct ? alpha : 0, products], [beta, out]);
    const value = how.realDiagonal
      ? realWhere(math.and(how.realDiagonal, math.eq(below, 0)), sum, C.dtype)
      : sum;
    return [
      hasProduct ? uncheckedGemm(1, ...factorsOf(series), 0, products, conjugation) : [],
      assign(out, math.where(math.ge(below, 0), value, out)),
    ];
  }

  const { edge = Math.max(LEAST_EDGE, roundUp(n / MOST_DIAGONAL_BLOCKS, TILE_EDGE)) } = how;
  return [belowDiagonal(n, edge).map(whole), seriesOf(n, edge, 0, edge).map(lowerHalf)];
}
