// From views to what cuBLAS takes. Here a view has three axes, and the first is the batch.
import type { Lowering } from "../../../compiler/lowering.js";
import type { Routine } from "../../../compiler/statement.js";
import { type Complex, type DType, realTypeOf } from "../../../tensor/dtype.js";
import { broadcast, mergeAxes } from "../../../tensor/layout.js";
import type { View } from "../../../tensor/storage.js";
import type { Argument } from "../vendor-library.js";

/** One call of cuBLAS, short of its handle. */
export interface Request extends Pick<Routine, "operands"> {
  readonly name: string;
  readonly args: readonly Argument[];
}

/** What the names of routines call each type. */
export const LETTERS: Partial<Record<DType, string>> = { f32: "S", f64: "D", c64: "C", c128: "Z" };

/** A cublasOperation_t. */
export const [PLAIN, TRANSPOSED, ADJOINT] = [0, 1, 2];

/** Deeper sums of singles lose digits, unless they are split as our own kernels do. */
const DEEPEST_IN_SINGLE = 2 ** 17;

export function isTooDeep({ storage, shape }: View): boolean {
  return realTypeOf(storage.dtype) !== "f64" && shape.at(-1)! > DEEPEST_IN_SINGLE;
}

/** Where a real number is wanted, the second part goes unread. */
export function scalarOf(dtype: DType, { re, im }: Complex): Argument {
  return (realTypeOf(dtype) === "f64" ? Float64Array : Float32Array).of(re, im);
}

export function transposed(view: View): View {
  const swapped = ([batch, a, b]: readonly number[]): number[] => [batch, b, a];
  return { ...view, shape: swapped(view.shape), strides: swapped(view.strides) };
}

/** What cuBLAS takes: packed columns that do not overlap. */
export function isColumnMajor({ shape, strides }: View): boolean {
  return strides[1] === 1 && strides[2] >= shape[1];
}

/** The views with one batch axis, if theirs merge into one that runs forwards. */
export function withOneBatchAxis(views: readonly View[]): View[] | undefined {
  const batch = views.at(-1)!.shape.slice(0, -2);
  const whole = views.map((view) => broadcast(view, [...batch, ...view.shape.slice(-2)]));
  const { shape, strides } = mergeAxes(batch, whole);
  if (shape.length > 1 || strides.some(([stride]) => stride < 0)) return undefined;
  return views.map((view, i) => ({
    ...view,
    shape: [shape[0], ...view.shape.slice(-2)],
    strides: [strides[i][0], ...view.strides.slice(-2)],
  }));
}

/** A matrix as cuBLAS is told of it. */
export interface Matrix {
  readonly view: View;
  readonly form: number;
  readonly leading: number;
}

/** The matrix by columns or by rows: itself, or a copy if it lies otherwise. cuBLAS conjugates only by rows. */
export function arranged(
  into: Lowering,
  given: View,
  conjugate: boolean,
  byColumns = isColumnMajor(given) && !conjugate,
): Matrix {
  const asRows = (view: View): View => (byColumns ? transposed(view) : view);
  let rows = asRows(given);
  if (!isColumnMajor(transposed(rows))) {
    const shape = rows.strides[0] === 0 ? rows.shape.with(0, 1) : rows.shape;
    const copy = into.temporary(rows.storage.dtype, shape);
    into.copy({ ...rows, shape }, copy);
    rows = { ...copy, ...broadcast(copy, rows.shape) };
  }
  const form = byColumns ? PLAIN : conjugate ? ADJOINT : TRANSPOSED;
  return { view: asRows(rows), form, leading: rows.strides[1] };
}
