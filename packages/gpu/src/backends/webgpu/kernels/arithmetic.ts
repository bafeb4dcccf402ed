// Sums of products of whole elements, so that one generator of a product serves every type.
import { numberTypeOf } from "../../../compiler/value.js";
import { type DType, isComplex } from "../../../tensor/dtype.js";
import { applyOperator } from "../numbers/index.js";
import { elementFrom, elementTypeOf, partOf } from "./elements.js";

/** WGSL expressions. Operands may be repeated in them, so pass names. */
export interface Arithmetic {
  readonly type: string;
  readonly zero: string;
  add(a: string, b: string): string;
  /** a·b + sum */
  multiplyAdd(a: string, b: string, sum: string): string;
  conjugate(a: string): string;
}

export function arithmeticOf(dtype: DType): Arithmetic {
  const [type, real] = [elementTypeOf(dtype), numberTypeOf(dtype)];
  const add = (a: string, b: string): string => applyOperator("add", real, [a, b]);
  const negate = (a: string): string =>
    real === "f32" ? `-${a}` : applyOperator("neg", real, [a]);
  const multiplyAdd = (a: string, b: string, sum: string): string =>
    real === "f32" ? `fma(${a}, ${b}, ${sum})` : add(applyOperator("mul", real, [a, b]), sum);
  const zero = `${type}()`;
  if (!isComplex(dtype)) return { type, zero, add, multiplyAdd, conjugate: (a) => a };

  const re = (a: string): string => partOf(dtype, a, 0);
  const im = (a: string): string => partOf(dtype, a, 1);
  return {
    type,
    zero,
    add: (a, b) => elementFrom(dtype, [add(re(a), re(b)), add(im(a), im(b))]),
    multiplyAdd: (a, b, sum) =>
      elementFrom(dtype, [
        multiplyAdd(negate(im(a)), im(b), multiplyAdd(re(a), re(b), re(sum))),
        multiplyAdd(im(a), re(b), multiplyAdd(re(a), im(b), im(sum))),
      ]),
    conjugate: (a) => elementFrom(dtype, [re(a), negate(im(a))]),
  };
}
