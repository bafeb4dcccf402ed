// Between a factorisation's operands and cuSOLVER's, which lie by columns and count pivots from 1.
import type { Factorisation } from "../../../compiler/kinds.js";
import type { Lowering } from "../../../compiler/lowering.js";
import { apply, constant, isZero, POSITIONS, type Value } from "../../../compiler/value.js";
import { MAX_ELEMENTS, type Shape } from "../../../tensor/layout.js";
import type { View } from "../../../tensor/storage.js";

export interface Results {
  readonly A: View;
  /** The pivots or tau. */
  readonly steps: View;
  readonly info: View;
}

/** A triangle is copied in strips of so many columns, which spares most of the other one. */
const STRIP = 1024;

/** Without the axes of a batch of one. */
function operandOf({ operands }: Factorisation, index: number, axes: number): View {
  const { view } = operands.at(index)!;
  const first = view.shape.length - axes;
  return { ...view, shape: view.shape.slice(first), strides: view.strides.slice(first) };
}

function blockOf(A: View, [row, column]: Shape, shape: Shape): View {
  return { ...A, shape, offset: A.offset + row * A.strides[0] + column * A.strides[1] };
}

function positions(shape: Shape, axis: number): View {
  return { storage: POSITIONS, shape, strides: shape.map((_, i) => +(i === axis)), offset: 0 };
}

/** The matrix itself, or a place for a copy. */
export function byColumns(into: Lowering, routine: Factorisation): View {
  const A = operandOf(routine, 0, 2);
  const [rows] = A.shape;
  if (A.strides[0] === 1 && A.strides[1] >= rows) return A;
  return { ...into.temporary(A.storage.dtype, A.shape), strides: [1, rows] };
}

function copyLowerTriangle(
  into: Lowering,
  from: View,
  to: View,
  { exactly }: { exactly: boolean },
) {
  const [n] = from.shape;
  for (let first = 0; first < n; first += STRIP) {
    const width = Math.min(STRIP, n - first);
    const top = exactly ? first + width : first;
    into.copy(
      ...([from, to].map((A) => blockOf(A, [top, first], [n - top, width])) as [View, View]),
    );
    if (!exactly) continue;
    const [source, target] = [from, to].map((A) => blockOf(A, [first, first], [width, width]));
    into.assign([target], (loader) => {
      const [row, column] = [0, 1].map((axis) => loader(positions(target.shape, axis))[0]);
      const isAbove = apply("lt", row, column);
      return [loader(source).map((part, i) => apply("where", isAbove, loader(target)[i], part))];
    });
  }
}

export function copyIn(into: Lowering, routine: Factorisation, A: View): void {
  const given = operandOf(routine, 0, 2);
  if (given.storage === A.storage) return;
  if (routine.kind === "potrf") copyLowerTriangle(into, given, A, { exactly: false });
  else into.copy(given, A);
}

/** LAPACK stops at a NaN on the diagonal too, which cuSOLVER does not promise. */
function reportCholesky(into: Lowering, { A, info }: Results, status: View): void {
  const shape = [A.shape[0]];
  const diagonal = { ...A, shape, strides: [A.strides[0] + A.strides[1]] };
  const [none, first] = [constant("i32", MAX_ELEMENTS), into.scalar("i32")];
  into.reduce(first, "min", shape, (loader) => {
    const [[root], [position]] = [loader(diagonal), loader(positions(shape, 0))];
    const isPositive = apply("lt", constant(root.type, 0), root);
    return [apply("where", isPositive, none, apply("add", position, constant("i32", 1)))];
  });
  into.assign([status], (loader) => {
    const [[theirs], [ours]] = [loader(info), loader(first)];
    const orZero: Value = apply("where", apply("eq", ours, none), constant("i32", 0), ours);
    return [[apply("where", isZero(theirs), orZero, theirs)]];
  });
}

export function copyResults(into: Lowering, routine: Factorisation, results: Results): void {
  const { A, steps } = results;
  const [given, info] = [operandOf(routine, 0, 2), { ...results.info, shape: [], strides: [] }];
  const isCopy = given.storage !== A.storage;
  if (routine.kind === "potrf") {
    reportCholesky(into, { ...results, info }, operandOf(routine, 1, 0));
    if (isCopy) copyLowerTriangle(into, A, given, { exactly: true });
    return;
  }
  if (isCopy) into.copy(A, given);
  if (routine.kind === "geqrf") return into.copy(steps, operandOf(routine, 1, 1));
  into.assign([operandOf(routine, 1, 1)], (loader) => [
    [apply("sub", loader(steps)[0], constant("i32", 1))],
  ]);
  into.copy(info, operandOf(routine, 2, 0));
}
