// Scalar arguments, beyond what every operation asks of them.
import { type DType, math, type Operand, type Tensor } from "@flow/gpu";
import { checkedScalar, invalid, isComplex, isComplexNumber, realTypeOf } from "@flow/gpu/internal";

/** A factor that must be real, though the tensors of `dtype` may be complex. */
export function checkedReal(caller: string, name: string, value: Operand, dtype: DType): Operand {
  const factor = checkedScalar(caller, name, value, dtype);
  if (isComplexNumber(factor) && factor.im === 0) return factor.re;
  if (isComplexNumber(factor) || isComplex((factor as Partial<Tensor>).dtype)) {
    const wanted = `a real number or an ${realTypeOf(dtype)} scalar`;
    throw invalid(caller, name, wanted, value);
  }
  return factor;
}

/** Of a checked factor. A plain number stays one, so that 0 and 1 are still special. */
export function conjugateOf(factor: Operand): Operand {
  if (isComplexNumber(factor)) return { re: factor.re, im: -factor.im };
  return typeof factor === "number" ? factor : math.conj(factor);
}
