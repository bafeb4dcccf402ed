import {
  assign,
  math,
  type Operation,
  type Operations,
  reduce,
  sort,
  type Tensor,
} from "@flow/gpu";
import {
  realTypeOf,
  remember,
  requireOptions,
  routine,
  type View,
  viewOf,
  warnOfExtras,
  type Workspace,
} from "@flow/gpu/internal";
import { requireSameType } from "../checks.js";
import { asColumn } from "../level2/vectors.js";
import { blockOf, depthBelowDiagonal, transposeOf } from "../triangular/blocks.js";
import { BLAS_TYPES, checkedSymmetry, orderOf } from "../triangular/checks.js";
import { wholeOf } from "../triangular/symm.js";
import { batchOf, checkedInfo, requireCompanion, requireOutputs } from "./checks.js";
import { qlOnGpu } from "./gpu/ql.js";
import { qlOnHost } from "./host/ql.js";
import type { QlProblem } from "./ql.js";
import { applyQ } from "./reflectors.js";
import { withStatus } from "./status.js";
import { type Tridiagonal, tridiagonalOf } from "./tridiagonal.js";

/** A matrix whose largest element is further from 1 is scaled, to keep clear of underflow and overflow. */
const MODERATE = { f32: 2 ** 20, f64: 2 ** 400 };

function diagonalise(
  { diagonal, beside }: Tridiagonal,
  { values, status, vectors }: { values: Tensor; status: Tensor; vectors?: Tensor },
): Operation {
  const n = diagonal.shape.at(-1)!;
  const problemOf = (views: readonly View[]): QlProblem => ({
    dtype: diagonal.dtype as "f32" | "f64",
    count: status.size,
    n,
    diagonal: views[0].storage,
    beside: views[1].storage,
    values: views[2].storage,
    status: views[3].storage,
    vectors: views.at(4)?.storage,
  });
  return routine("QL", {
    kind: "QL",
    operands: [
      ...[diagonal, beside].map((t) => ({ view: viewOf(t), access: "read" as const })),
      ...[values, status].map((t) => ({ view: viewOf(t), access: "overwrite" as const })),
      ...(vectors ? [{ view: viewOf(vectors), access: "update" as const }] : []),
    ],
    flops: 30 * n * (vectors ?? values).size,
    host: (views) => () => qlOnHost(problemOf(views)),
    gpu: (views, context) => qlOnGpu(context, problemOf(views)),
  });
}

/** The eigenvalues of T, in rising order, and if they are wanted its eigenvectors. T is used up. */
function decompose(
  T: Tensor,
  { values, status, vectors }: { values: Tensor; status: Tensor; vectors?: Tensor },
  workspace: Workspace,
): Operations {
  const tridiagonal = tridiagonalOf(T, workspace);
  if (!vectors) {
    return [tridiagonal.reducing, diagonalise(tridiagonal, { values, status }), sort(values)];
  }
  const n = T.shape.at(-1)!;
  const [rows, order] = [workspace(values.dtype, T.shape), workspace("i32", values.shape)];
  const orders = order.reshape([-1, n]);
  const sortedRows = math.take(rows.reshape([-1, n]), order);
  return [
    tridiagonal.reducing,
    assign(rows, math.cast(math.eq(depthBelowDiagonal(n), 0), rows.dtype)),
    diagonalise(tridiagonal, { values, status, vectors: rows }),
    sort(values, { indices: order }),
    assign(orders, math.add(orders, math.mul(math.iota([status.size, 1], 0), n))),
    assign(transposeOf(vectors), math.cast(sortedRows, T.dtype)),
    applyQ(tridiagonal.reflectors, blockOf(vectors, [1, n], null), { adjoint: false }, workspace),
  ];
}

/**
 * The eigenvalues of a symmetric or Hermitian matrix, in rising order. `values` is real, and `vectors`
 * gets orthonormal eigenvectors in its columns. A stays as it is, and leading axes are a batch. `info` gets
 * 0 if the method converged; without it, the opposite fails the run with `NOT_CONVERGED`.
 */
export function syev(
  A: Tensor,
  values: Tensor,
  options: { vectors?: Tensor; upper?: boolean; info?: Tensor } = {},
): Operation {
  warnOfExtras("syev", arguments, 3);
  const dtype = requireSameType("syev", { A }, BLAS_TYPES);
  const [n, real] = [orderOf("syev", "A", A), realTypeOf(dtype) as "f32" | "f64"];
  requireCompanion("syev", ["A", A], ["values", values], { dtype: real, each: [n] });
  requireOptions("syev", options, ["vectors", "upper", "info"]);
  const { vectors, upper } = options;
  const symmetry = checkedSymmetry("syev", { upper, hermitian: true }, dtype);
  if (vectors !== undefined) {
    requireCompanion("syev", ["A", A], ["vectors", vectors], { dtype, each: [n, n] });
  }
  const info = checkedInfo("syev", A, options.info);
  requireOutputs("syev", { values, vectors, info });

  const describe = (matrix: string): string =>
    `the eigenvalues of ${matrix} did not converge. Look for NaN or infinity in it.`;
  const made = withStatus(
    "syev",
    { A, info, code: "NOT_CONVERGED", describe },
    (status, workspace) => {
      if (A.size === 0) return [];
      const [T, scaled] = [workspace(dtype, A.shape), workspace(real, values.shape)];
      const scale = workspace(real, [...batchOf(A), 1]);
      const scaleOfT = asColumn(scale);
      const isModerate = math.and(
        math.le(scale, MODERATE[real]),
        math.ge(scale, 1 / MODERATE[real]),
      );
      return [
        assign(T, wholeOf(A, symmetry)),
        reduce(scaleOfT, "max", math.max(math.abs(math.re(T)), math.abs(math.im(T)))),
        assign(scale, math.where(math.or(isModerate, math.eq(scale, 0)), 1, scale)),
        assign(T, math.div(T, scaleOfT)),
        decompose(T, { values: scaled, status, vectors }, workspace),
        assign(values, math.mul(scaled, scale)),
        // The method has nothing to do on a diagonal matrix, so it would not notice NaN there.
        assign(status, math.where(math.lt(scale.reshape(status.shape), Infinity), status, n)),
      ];
    },
  );
  return remember(made, syev, arguments);
}
