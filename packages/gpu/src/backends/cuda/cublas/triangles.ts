// cuBLAS's routines for triangles. They take no batch, and give undefined where they cannot serve.
import type { RankUpdate, TriangularSolve } from "../../../compiler/kinds.js";
import type { Lowering } from "../../../compiler/lowering.js";
import type { Routine } from "../../../compiler/statement.js";
import { type DType, isComplex } from "../../../tensor/dtype.js";
import type { View } from "../../../tensor/storage.js";
import {
  arranged,
  isColumnMajor,
  isTooDeep,
  LETTERS,
  PLAIN,
  type Request,
  scalarOf,
  transposed,
  withOneBatchAxis,
} from "./matrices.js";

/** A smaller result is one gemm, which shares out a long sum where cuBLAS's syrk does not. */
const LEAST_UPDATED_ORDER = 513;

const [LOWER, UPPER] = [0, 1];
const [LEFT, RIGHT] = [0, 1];
const [NON_UNIT, UNIT] = [0, 1];

const nameOf = (dtype: DType, routine: string): string => `cublas${LETTERS[dtype]}${routine}_v2`;

function singleMatricesOf({ operands }: Routine): View[] | undefined {
  const views = withOneBatchAxis(operands.map(({ view }) => view));
  return views?.[0].shape[0] === 1 ? views : undefined;
}

export function solveRequest(into: Lowering, solve: TriangularSolve): Request | undefined {
  const views = singleMatricesOf(solve);
  if (!views) return undefined;
  const { dtype } = views[1].storage;
  const isVector = views[1].shape[2] === 1 && views[1].strides[1] > 0;
  // By rows, A·X = B is Xᵀ·Aᵀ = Bᵀ by columns.
  const onLeft = isVector || isColumnMajor(views[1]);
  const [triangle, B] = onLeft ? views : views.map(transposed);
  if (!isVector && !isColumnMajor(B)) return undefined;
  const A = arranged(into, triangle, solve.conjA && isComplex(dtype));
  const isStoredAsGiven = onLeft === (A.form === PLAIN);
  const shape = [
    solve.upper === isStoredAsGiven ? UPPER : LOWER,
    A.form,
    solve.unit ? UNIT : NON_UNIT,
  ];
  const [, rows, columns] = B.shape;
  const one = scalarOf(dtype, { re: 1, im: 0 });
  return {
    name: nameOf(dtype, isVector ? "trsv" : "trsm"),
    args: isVector
      ? [...shape, rows, A.view, A.leading, B, B.strides[1]]
      : [onLeft ? LEFT : RIGHT, ...shape, rows, columns, one, A.view, A.leading, B, B.strides[2]],
    operands: [
      { view: A.view, access: "read" },
      { view: B, access: "update" },
    ],
  };
}

export function updateRequest(into: Lowering, update: RankUpdate): Request | undefined {
  const views = singleMatricesOf(update);
  if (!views) return undefined;
  const [given, out] = [views.slice(0, -1), views.at(-1)!];
  const isAsGiven = isColumnMajor(out);
  const C = isAsGiven ? out : transposed(out);
  const [, order, depth] = given[0].shape;
  if (!isColumnMajor(C) || order < LEAST_UPDATED_ORDER || isTooDeep(given[0])) return undefined;
  const { hermitian, factors } = update;
  // The transpose of a Hermitian matrix is its conjugate.
  const conjugates = hermitian && update.conjugated === isAsGiven;
  const alpha =
    hermitian && !isAsGiven ? { ...factors.alpha, im: -factors.alpha.im } : factors.alpha;
  const byColumns = hermitian ? !conjugates : isColumnMajor(given[0]);
  const inputs = given.map((view) => arranged(into, view, conjugates, byColumns));
  const { dtype } = C.storage;
  return {
    name: nameOf(dtype, `${hermitian ? "her" : "syr"}${inputs.length > 1 ? "2k" : "k"}`),
    args: [
      [update.upper === isAsGiven ? UPPER : LOWER, inputs[0].form, order, depth],
      [scalarOf(dtype, alpha), ...inputs.flatMap(({ view, leading }) => [view, leading])],
      [scalarOf(dtype, factors.beta), C, C.strides[2]],
    ].flat(),
    operands: [
      ...inputs.map(({ view }) => ({ view, access: "read" as const })),
      { view: C, access: "update" },
    ],
  };
}
