// BLAS's rule for alpha and beta: a factor of zero, on the host or the device, drops its term, so
// that NaN there vanishes.
import { FlowError } from "@flow/core";
import { invalid } from "../arguments.js";
import {
  type Complex,
  conversionOf,
  type DType,
  fitsInteger,
  isComplex,
  isComplexNumber,
  isInteger,
  realTypeOf,
} from "../tensor/dtype.js";
import { formatShape, sizeOf } from "../tensor/layout.js";
import { isTensor } from "../tensor/tensor.js";
import {
  formulaOf,
  isFormula,
  type Operand,
  typedBeside,
  typeMismatch,
  withoutAxes,
} from "./expression.js";
import { math } from "./math.js";

/** A number that is too small for the tensors' precision is a zero, as it would be in a tensor. */
function zeroIfTooSmall(value: number, dtype: DType): number {
  const single = Math.fround(value);
  return single === 0 && realTypeOf(dtype) !== "f64" ? single : value;
}

/** Checks a factor of `dtype` tensors, and gives it with no axes, so that it broadcasts to any shape. */
export function checkedScalar(caller: string, name: string, value: unknown, dtype: DType): Operand {
  if (isComplexNumber(value)) {
    if (isComplex(dtype))
      return { re: zeroIfTooSmall(value.re, dtype), im: zeroIfTooSmall(value.im, dtype) };
    throw typeMismatch(caller, `${name} is complex but the tensors are ${dtype}. Pass a number.`);
  }
  if (typeof value === "number") {
    if (!isInteger(dtype) || fitsInteger(value, dtype)) return zeroIfTooSmall(value, dtype);
    throw invalid(caller, name, `an integer that fits ${dtype}, like the tensors`, value);
  }
  if (!isTensor(value) && !isFormula(value)) {
    throw invalid(
      caller,
      name,
      "a number, { re, im }, a scalar tensor or a formula of those",
      value,
    );
  }
  const factor = typedBeside(formulaOf(caller, name, value), dtype, caller);
  if (sizeOf(factor.shape) !== 1) {
    throw new FlowError(
      "SHAPE_MISMATCH",
      `${caller}: ${name} is ${formatShape(factor.shape)} but must have one element. Pick one with at().`,
    );
  }
  if (factor.dtype === dtype || factor.dtype === realTypeOf(dtype)) {
    return isTensor(value) ? value.reshape([]) : withoutAxes(factor);
  }
  const fix = isTensor(value)
    ? `Make it with { dtype: "${dtype}" }`
    : `Convert it with ${conversionOf(name, factor.dtype, dtype)}`;
  throw typeMismatch(caller, `${name} is ${factor.dtype} but the tensors are ${dtype}. ${fix}.`);
}

/** Whether a factor is known now, rather than on the device. */
export function isNumber(factor: Operand): factor is number | Complex {
  return typeof factor === "number" || isComplexNumber(factor);
}

function equals(factor: Operand, real: number): boolean {
  return isComplexNumber(factor) ? factor.re === real && factor.im === 0 : factor === real;
}

export function isZeroNumber(factor: Operand): boolean {
  return equals(factor, 0);
}

function scaled(factor: Operand, x: Operand, zero: number): Operand {
  if (!isNumber(factor)) return math.where(math.eq(factor, 0), zero, math.mul(factor, x));
  return equals(factor, 1) ? x : math.mul(factor, x);
}

/** The sum of factor·x over the terms whose factor is not zero. */
export function weightedSum(...terms: (readonly [factor: Operand, x: Operand])[]): Operand {
  const kept = terms.filter(([factor]) => !isZeroNumber(factor));
  // Adding -0 changes nothing, not even a -0. The last term gives +0 when all are dropped.
  const [first = 0, ...rest] = kept.map(([factor, x], index) =>
    scaled(factor, x, index === kept.length - 1 ? 0 : -0),
  );
  return rest.length > 0 ? math.add(first, ...rest) : first;
}
