import type { Operand, Operation, Tensor } from "@flow/gpu";
import {
  checkedScalar,
  formatShape,
  isComplex,
  type ProductDefinition,
  requireOutput,
  sameShape,
  scaledProduct,
  type View,
  viewOf,
  warnOfExtras,
} from "@flow/gpu/internal";
import { shapeMismatch } from "../checks.js";
import { requireTypeOfMatrix } from "./checks.js";
import { multiplyOnHost } from "./host.js";
import { rowPlanOf } from "./long-rows.js";
import { type SparseMatrix, storedOf } from "./matrix.js";
import type { Stored } from "./stored.js";
import { slotCountOf } from "./structure.js";
import { valueInputsOf, type ValueSource, valueSourceOf } from "./values.js";
import { multiplyOnGpu, type Operands } from "./gpu/multiply.js";

export const TO_TRANSPOSE =
  "To multiply by the transpose, pass await A.transpose(), which is a copy, in place of A.";

function asMatrix(view: View): View {
  if (view.shape.length === 2) return view;
  return { ...view, shape: [view.shape[0], 1], strides: [view.strides[0], 0] };
}

function layoutOf({ shape, strides }: Tensor): Operands["output"] {
  if (shape.length === 1) return "vector";
  return Math.abs(strides[0]) < Math.abs(strides[1]) ? "column-major" : "row-major";
}

/**
 * A·B, where B is a matrix or a vector. `out` only tells in which order it is best stored. It reaches
 * the structure through `stored` alone, so that an operation that is kept holds no disposed matrix.
 */
function productOf(stored: Stored, dense: Tensor, out: Tensor): ProductDefinition | undefined {
  const { structure, dtype } = stored;
  if (structure.colInd.length === 0) return undefined;
  const columns = dense.shape[1] ?? 1;
  const { cuts } = rowPlanOf(structure);
  const indices = [
    structure.rowPtr,
    structure.colInd,
    ...(cuts ? [cuts.firstPieces, cuts.bounds] : []),
  ].map((array) => stored.viewOf(array));
  const sourceAmong = (inputs: readonly View[]): ValueSource =>
    valueSourceOf(inputs.slice(1 + indices.length));
  return {
    kind: "gebsrmm",
    inputs: [viewOf(dense), ...indices, ...valueInputsOf(stored)],
    flops: (isComplex(dtype) ? 8 : 2) * slotCountOf(structure) * columns,
    bindings: cuts ? 6 : 4,
    reducible: columns === 1,
    host: (inputs) => multiplyOnHost(stored.structure, sourceAmong(inputs), asMatrix(inputs[0])),
    gpu(inputs, context) {
      const [B, rowPtr, colInd, firstPieces, bounds] = inputs;
      const { rows, cuts } = rowPlanOf(stored.structure);
      multiplyOnGpu(context, {
        structure: stored.structure,
        rowPtr,
        colInd,
        source: sourceAmong(inputs),
        rows,
        cuts: cuts && { ...cuts, firstPieces, bounds },
        B: asMatrix(B),
        output: layoutOf(out),
      });
    },
  };
}

function multiplication(
  caller: string,
  product: ProductDefinition | undefined,
  { alpha, beta, out }: { alpha: Operand; beta: Operand; out: Tensor },
): Operation {
  return scaledProduct(caller, product, {
    alpha: checkedScalar(caller, "alpha", alpha, out.dtype),
    beta: checkedScalar(caller, "beta", beta, out.dtype),
    out,
  });
}

/** y ← alpha·A·x + beta·y */
export function gebsrmv(
  alpha: Operand,
  A: SparseMatrix,
  x: Tensor,
  beta: Operand,
  y: Tensor,
): Operation {
  warnOfExtras("gebsrmv", arguments, 5, TO_TRANSPOSE);
  const stored = storedOf("gebsrmv", A);
  requireTypeOfMatrix("gebsrmv", stored.dtype, { x, y });
  requireOutput("gebsrmv", "y", y);
  const [rows, inner] = A.shape;
  for (const [name, { shape }, length] of [
    ["x", x, inner],
    ["y", y, rows],
  ] as const) {
    if (sameShape(shape, [length])) continue;
    throw shapeMismatch(
      "gebsrmv",
      `A is ${formatShape(A.shape)}, so ${name} must be [${length}], but it is ${formatShape(shape)}.` +
        (x.shape.length === 2 && y.shape.length === 2 ? " For a matrix, use gebsrmm." : ""),
    );
  }
  return multiplication("gebsrmv", productOf(stored, x, y), { alpha, beta, out: y });
}

function requireProductShapes(A: SparseMatrix, B: Tensor, C: Tensor): void {
  const [a, b, c] = [A, B, C].map(({ shape }) => formatShape(shape));
  if (B.shape.length !== 2) {
    const fix = B.shape.length === 1 ? "For a vector, use gebsrmv." : "Reshape it first.";
    throw shapeMismatch("gebsrmm", `B is ${b} but must be a matrix. ${fix}`);
  }
  if (B.shape[0] !== A.shape[1]) {
    const fits = B.shape[1] === A.shape[1] && sameShape(C.shape, [A.shape[0], B.shape[0]]);
    const hint = fits ? " Did you mean B.T?" : "";
    throw shapeMismatch("gebsrmm", `A is ${a} but B is ${b}; their inner sizes must match.${hint}`);
  }
  const wanted = [A.shape[0], B.shape[1]];
  if (sameShape(C.shape, wanted)) return;
  throw shapeMismatch(
    "gebsrmm",
    `A is ${a} and B is ${b}, so C must be ${formatShape(wanted)}, but it is ${c}.`,
  );
}

/** C ← alpha·A·B + beta·C. B and C may be any views, so either may be transposed. */
export function gebsrmm(
  alpha: Operand,
  A: SparseMatrix,
  B: Tensor,
  beta: Operand,
  C: Tensor,
): Operation {
  warnOfExtras("gebsrmm", arguments, 5, TO_TRANSPOSE);
  const stored = storedOf("gebsrmm", A);
  requireTypeOfMatrix("gebsrmm", stored.dtype, { B, C });
  requireOutput("gebsrmm", "C", C);
  requireProductShapes(A, B, C);
  return multiplication("gebsrmm", productOf(stored, B, C), { alpha, beta, out: C });
}
