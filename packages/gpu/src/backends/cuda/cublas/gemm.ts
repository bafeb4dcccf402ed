import type { Gemm } from "../../../compiler/kinds.js";
import type { Factors, Lowering } from "../../../compiler/lowering.js";
import { type DType, isComplex, realTypeOf } from "../../../tensor/dtype.js";
import type { View } from "../../../tensor/storage.js";
import type { Argument } from "../vendor-library.js";
import {
  arranged,
  isColumnMajor,
  isTooDeep,
  type Matrix,
  type Request,
  scalarOf,
  transposed,
  withOneBatchAxis,
} from "./matrices.js";

/** In f32, our own kernels are quicker at small products, and at deep ones with few results. */
const LEAST_SINGLE_FLOPS = 2 ** 26;
const MOST_DEPTH_FOR_EDGE = 512;
/** From this size on, `math: "fast"` on our own kernels beats cuBLAS's f32. */
const LEAST_FAST_EDGE = 2048;

const DATA_TYPES: Partial<Record<DType, number>> = { f32: 0, f64: 1, f16: 2, c64: 4, c128: 5 };
const [COMPUTE_F32, COMPUTE_F64, DEFAULT_ALGORITHM] = [68, 70, -1];

export function suitsCublas(
  { inputs: [A], fast, flops }: Gemm,
  out: View,
  hasMatrixUnits: boolean,
): boolean {
  const edge = Math.min(...out.shape.slice(-2));
  if (edge === 1 || isTooDeep(A)) return false;
  if (A.storage.dtype !== "f32") return true;
  const depth = A.shape.at(-1)!;
  if (flops < LEAST_SINGLE_FLOPS || depth >= MOST_DEPTH_FOR_EDGE * Math.max(...out.shape.slice(-2)))
    return false;
  return !(fast && hasMatrixUnits && Math.min(edge, depth) >= LEAST_FAST_EDGE);
}

/** Undefined if cuBLAS cannot take the views. */
export function gemmRequest(
  into: Lowering,
  product: Gemm,
  out: View,
  { alpha, beta }: Factors,
): Request | undefined {
  const views = withOneBatchAxis([...product.inputs, out]);
  if (!views) return undefined;
  // A result by rows is the transposed product of the transposes, by columns.
  const byColumns = isColumnMajor(views[2]);
  const [left, right, C] = byColumns ? views : [views[1], views[0], views[2]].map(transposed);
  if (!isColumnMajor(C)) return undefined;
  const { dtype } = C.storage;
  const conjugates = byColumns ? [product.conjA, product.conjB] : [product.conjB, product.conjA];
  const [A, B] = [left, right].map((view, i) =>
    arranged(into, view, conjugates[i] && isComplex(dtype)),
  );
  const [count, rows, columns] = C.shape;
  const ifBatched = (value: Argument): Argument[] => (count > 1 ? [value] : []);
  const described = ({ view, leading }: Omit<Matrix, "form">): Argument[] => [
    view,
    DATA_TYPES[dtype]!,
    leading,
    ...ifBatched(BigInt(view.strides[0])),
  ];
  return {
    name: count > 1 ? "cublasGemmStridedBatchedEx" : "cublasGemmEx",
    args: [
      [A.form, B.form, rows, columns, left.shape[2]],
      [scalarOf(dtype, alpha), ...described(A), ...described(B)],
      [
        scalarOf(dtype, beta),
        ...described({ view: C, leading: C.strides[2] }),
        ...ifBatched(count),
      ],
      [realTypeOf(dtype) === "f64" ? COMPUTE_F64 : COMPUTE_F32, DEFAULT_ALGORITHM],
    ].flat(),
    operands: [
      { view: A.view, access: "read" },
      { view: B.view, access: "read" },
      { view: C, access: beta.re === 0 && beta.im === 0 ? "overwrite" : "update" },
    ],
  };
}
