import type { Operand, Operation, Tensor } from "@flow/gpu";
import {
  checkedScalar,
  formatShape,
  isComplex,
  type ProductDefinition,
  remember,
  requireOptional,
  requireOptions,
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
import type { SparseProductOptions, Stored } from "./stored.js";
import { type Size, slotCountOf } from "./structure.js";
import { multiplyOnGpu, type Operands } from "./gpu/multiply.js";
import { narrowIndicesOf } from "./gpu/narrow.js";
import { multiplyInWasm } from "./wasm/multiply.js";

/** A copy, so that the operation does not follow later changes to the options. */
function checkedOptions(caller: string, options: SparseProductOptions): SparseProductOptions {
  requireOptions(caller, options, ["transpose", "conjA"]);
  const { transpose, conjA } = options;
  requireOptional(caller, "transpose", transpose, "boolean");
  requireOptional(caller, "conjA", conjA, "boolean");
  return { transpose, conjA };
}

/** The left factor's shape, and how errors name it. */
function factorOf({ shape }: SparseMatrix, { transpose }: SparseProductOptions): [Size, string] {
  return transpose ? [[shape[1], shape[0]], "the transpose of A"] : [shape, "A"];
}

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
function productOf(
  stored: Stored,
  dense: Tensor,
  out: Tensor,
  options: SparseProductOptions,
): ProductDefinition | undefined {
  const { structure, inputs: values } = stored.arranged(options);
  if (structure.colInd.length === 0) return undefined;
  const columns = dense.shape[1] ?? 1;
  const { cuts } = rowPlanOf(structure);
  // The pieces of long rows do not know their row.
  const narrow = columns === 1 && !cuts ? narrowIndicesOf(structure) : undefined;
  const isNarrow = narrow !== undefined;
  const indices = [
    structure.rowPtr,
    narrow ?? structure.colInd,
    ...(cuts ? [cuts.firstPieces, cuts.bounds] : []),
  ].map((array) => stored.viewOf(array));
  const valuesAt = 1 + indices.length;
  return {
    kind: "gebsrmm",
    inputs: [viewOf(dense), ...indices, ...values],
    flops: (isComplex(stored.dtype) ? 8 : 2) * slotCountOf(structure) * columns,
    bindings: cuts ? 6 : 4,
    reducible: columns === 1,
    host: (inputs) =>
      multiplyOnHost(stored.arranged(options).structure, inputs[valuesAt], asMatrix(inputs[0])),
    wasm(inputs, result) {
      const [B, rowPtr, colInd] = inputs;
      const { structure } = stored.arranged(options);
      const arrays = { rowPtr, colInd, values: inputs[valuesAt], B: asMatrix(B) };
      return multiplyInWasm({ structure, isNarrow, ...arrays }, result);
    },
    gpu(inputs, context) {
      const [B, rowPtr, colInd, firstPieces, bounds] = inputs;
      const { structure } = stored.arranged(options);
      const { rows, cuts } = rowPlanOf(structure);
      multiplyOnGpu(context, {
        structure,
        rowPtr,
        colInd,
        isNarrow,
        values: inputs[valuesAt],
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
  options: SparseProductOptions = {},
): Operation {
  warnOfExtras("gebsrmv", arguments, 6);
  const form = checkedOptions("gebsrmv", options);
  const stored = storedOf("gebsrmv", A);
  requireTypeOfMatrix("gebsrmv", stored.dtype, { x, y });
  requireOutput("gebsrmv", "y", y);
  const [[rows, inner], factor] = factorOf(A, form);
  for (const [name, { shape }, length] of [
    ["x", x, inner],
    ["y", y, rows],
  ] as const) {
    if (sameShape(shape, [length])) continue;
    throw shapeMismatch(
      "gebsrmv",
      `${factor} is ${formatShape([rows, inner])}, so ${name} must be [${length}], but it is ${formatShape(shape)}.` +
        (x.shape.length === 2 && y.shape.length === 2 ? " For a matrix, use gebsrmm." : ""),
    );
  }
  const made = multiplication("gebsrmv", productOf(stored, x, y, form), { alpha, beta, out: y });
  return remember(made, gebsrmv, arguments);
}

function requireProductShapes([size, factor]: [Size, string], B: Tensor, C: Tensor): void {
  const [a, b, c] = [size, B.shape, C.shape].map((shape) => formatShape(shape));
  if (B.shape.length !== 2) {
    const fix = B.shape.length === 1 ? "For a vector, use gebsrmv." : "Reshape it first.";
    throw shapeMismatch("gebsrmm", `B is ${b} but must be a matrix. ${fix}`);
  }
  if (B.shape[0] !== size[1]) {
    const fits = B.shape[1] === size[1] && sameShape(C.shape, [size[0], B.shape[0]]);
    const hint = fits ? " Did you mean B.T?" : "";
    throw shapeMismatch(
      "gebsrmm",
      `${factor} is ${a} but B is ${b}; their inner sizes must match.${hint}`,
    );
  }
  const wanted = [size[0], B.shape[1]];
  if (sameShape(C.shape, wanted)) return;
  throw shapeMismatch(
    "gebsrmm",
    `${factor} is ${a} and B is ${b}, so C must be ${formatShape(wanted)}, but it is ${c}.`,
  );
}

/** C ← alpha·A·B + beta·C. B and C may be any views, so either may be transposed. */
export function gebsrmm(
  alpha: Operand,
  A: SparseMatrix,
  B: Tensor,
  beta: Operand,
  C: Tensor,
  options: SparseProductOptions = {},
): Operation {
  warnOfExtras("gebsrmm", arguments, 6);
  const form = checkedOptions("gebsrmm", options);
  const stored = storedOf("gebsrmm", A);
  requireTypeOfMatrix("gebsrmm", stored.dtype, { B, C });
  requireOutput("gebsrmm", "C", C);
  requireProductShapes(factorOf(A, form), B, C);
  const made = multiplication("gebsrmm", productOf(stored, B, C, form), { alpha, beta, out: C });
  return remember(made, gebsrmm, arguments);
}
