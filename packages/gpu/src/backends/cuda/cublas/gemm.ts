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

/** From this size on, `math: "fast"` on our own kernels beats cuBLAS's f32. */
const LEAST_FAST_EDGE = 2048;

const DATA_TYPES: Partial<Record<DType, number>> = { f32: 0, f64: 1, f16: 2, c64: 4, c128: 5 };
const [COMPUTE_F32, COMPUTE_F64, DEFAULT_ALGORITHM] = [68, 70, -1];

export function suitsCublas(
  { inputs: [A], fast }: Gemm,
  out: View,
  hasMatrixUnits: boolean,
): boolean {
  const edge = Math.min(...out.shape.slice(-2));
  if (edge === 1 || isTooDeep(A)) return false;
  const isLarge = Math.min(edge, A.shape.at(-1)!) >= LEAST_FAST_EDGE;
  return !(fast && A.storage.dtype === "f32" && hasMatrixUnits && isLarge);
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
