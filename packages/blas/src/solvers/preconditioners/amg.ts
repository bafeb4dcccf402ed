import { FlowError } from "@flow/core";
import type { Tensor } from "@flow/gpu";
import {
  adopt,
  allocateHost,
  formatShape,
  invalid,
  isComplex,
  partsOf,
  realTypeOf,
  requireOptions,
  typeMismatch,
  warnOfExtras,
} from "@flow/gpu/internal";
import { requireSameType, shapeMismatch } from "../../checks.js";
import { matrixFrom, type SparseMatrix } from "../../sparse/matrix.js";
import { SPARSE_TYPES, type SparseType } from "../../sparse/structure.js";
import { cycle } from "../multigrid/cycle.js";
import { hierarchyOf, type Level } from "../multigrid/hierarchy.js";
import { constantModes, type Modes } from "../multigrid/modes.js";
import type { Coarsening } from "../multigrid/transfer.js";
import type { MatrixPreconditioner } from "../preconditioner.js";
import { inPieces, type Paced } from "../setup/pacing.js";
import { rowCountOf, type Rows } from "../setup/rows.js";
import {
  blockSizeOf,
  type Matrix,
  requireSquareMatrix,
  rounded,
  rowsOf,
} from "../setup/snapshot.js";
import { type Circumstances, type Method, prepare, type Write } from "./prepared.js";

export interface AmgOptions {
  /**
   * Vectors that A nearly takes to zero, as columns: for elasticity, the rigid motions. By default, a
   * constant for each row of A's blocks.
   */
  nearNullSpace?: Tensor;
}

/** By the precision of A's entries: the share of a diagonal that may be their rounding errors. */
const NOISE = { single: 3e-8, double: 1e-14 };

type Piece = Rows | Float64Array;

function* install(piece: Piece, dtype: SparseType): Paced<SparseMatrix | Tensor> {
  if (piece instanceof Float64Array) {
    return adopt(
      dtype,
      [piece.length / partsOf(dtype)],
      yield* rounded("amg", dtype, piece),
      "amg's weights",
    );
  }
  const { rowPtr, colInd } = piece;
  const form = {
    shape: [rowCountOf(piece), piece.columns],
    block: [1, 1],
    direction: "row",
  } as const;
  // Whatever overflows in a matrix shows in some level's weights, which are quicker to check.
  const values =
    realTypeOf(dtype) === "f64" ? piece.values : yield* rounded("amg", dtype, piece.values);
  return matrixFrom(dtype, { structure: { ...form, rowPtr, colInd }, values });
}

function* setUp(A: Rows, dtype: SparseType, modes: Modes): Paced<Method> {
  const noise = realTypeOf(dtype) === "f32" ? NOISE.single : NOISE.double;
  const hierarchy = yield* hierarchyOf(A, modes, noise);
  const levels: Level<SparseMatrix, Tensor>[] = [];
  for (const level of hierarchy.levels) {
    const installed: Record<string, unknown> = {};
    for (const [name, piece] of Object.entries(level))
      installed[name] = yield* install(piece, dtype);
    levels.push(installed as Level<SparseMatrix, Tensor>);
  }
  return methodOf(levels, dtype, hierarchy.coarsenings, noise);
}

/** Apart from `setUp`, so that it keeps none of that one's arrays alive. */
function methodOf(
  levels: Level<SparseMatrix, Tensor>[],
  dtype: SparseType,
  coarsenings: readonly Coarsening[],
  noise: number,
): Method {
  const owned = levels.flatMap((level) => Object.values(level));
  return {
    apply: (r, z, workspace) => cycle(levels, r, z, workspace),
    *follow(A) {
      const hierarchy = yield* hierarchyOf(A, coarsenings, noise);
      const writes: Write[] = [];
      for (const piece of hierarchy.levels.flatMap((level): Piece[] => Object.values(level))) {
        const target = owned[writes.length];
        const data = yield* rounded(
          "amg",
          dtype,
          piece instanceof Float64Array ? piece : piece.values,
        );
        writes.push(["values" in target ? target.values : target, data]);
      }
      return writes;
    },
    owned,
  };
}

function requireModes(A: Matrix, nearNullSpace: Tensor): void {
  const dtype = requireSquareMatrix("amg", A);
  if (isComplex(requireSameType("amg", { nearNullSpace }, SPARSE_TYPES)) && !isComplex(dtype)) {
    throw typeMismatch("amg", `nearNullSpace is complex but A is ${dtype}. Give real vectors.`);
  }
  const { shape } = nearNullSpace;
  if (shape[0] === A.shape[0] && shape.length <= 2 && shape[1] !== 0) return;
  throw shapeMismatch(
    "amg",
    `nearNullSpace is ${formatShape(shape)}, but must have A's ${A.shape[0]} rows, and a column for each vector.` +
      (shape[1] === A.shape[0] ? " Did you mean nearNullSpace.T?" : ""),
  );
}

/** The numbers of `nearNullSpace`, as elements of A's kind. */
function* givenModes(
  A: Rows,
  block: number,
  nearNullSpace: Tensor,
  data: ArrayLike<number>,
): Paced<Modes> {
  const [count, parts] = [nearNullSpace.shape[1] ?? 1, partsOf(nearNullSpace.dtype)];
  const values = allocateHost("f64", nearNullSpace.size * A.parts);
  const isUsed = new Uint8Array(count);
  yield* inPieces(
    data.length,
    (from, to) => {
      for (let i = from; i < to; i++) {
        const at = Math.floor(i / parts);
        if (!Number.isFinite(data[i])) {
          throw invalid(
            "amg",
            `nearNullSpace[${Math.floor(at / count)}, ${at % count}]`,
            "finite",
            data[i],
          );
        }
        if (data[i] !== 0) isUsed[at % count] = 1;
        values[(i * A.parts) / parts] = data[i];
      }
    },
    4,
  );
  if (A.columns === 0 || !isUsed.includes(0)) return { block, count, values };
  const problem = `column ${isUsed.indexOf(0)} of nearNullSpace is all zeros. Fill it, or leave it out.`;
  throw new FlowError("INVALID_ARGUMENT", `amg: ${problem}`);
}

export async function prepareAmg(
  A: Matrix,
  { nearNullSpace, ...circumstances }: AmgOptions & Circumstances = {},
): Promise<MatrixPreconditioner> {
  if (nearNullSpace !== undefined) requireModes(A, nearNullSpace);
  const [rows, data] = await Promise.all([
    circumstances.rows ?? rowsOf("amg", A, circumstances.signal),
    nearNullSpace?.read(),
  ]);
  function* withModes(_: Rows, dtype: SparseType): Paced<Method> {
    const modes = data
      ? givenModes(rows, blockSizeOf(A), nearNullSpace!, data)
      : constantModes(rows.parts, rows.columns, blockSizeOf(A));
    return yield* setUp(rows, dtype, yield* modes);
  }
  return prepare("amg", A, withModes, { ...circumstances, rows });
}

/** One cycle of smoothed-aggregation multigrid, for a matrix that is definite, or nearly so. */
export async function amg(A: Matrix, options: AmgOptions = {}): Promise<MatrixPreconditioner> {
  warnOfExtras("amg", arguments, 2);
  requireOptions("amg", options, ["nearNullSpace"]);
  return prepareAmg(A, options);
}
