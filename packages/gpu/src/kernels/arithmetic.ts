// Sums of products of whole elements, so that one generator of a product serves every type.
import { numberTypeOf } from "../compiler/value.js";
import { type DType, isComplex } from "../tensor/dtype.js";
import { type Dialect, elementFrom } from "./dialect.js";

/** Operands may be repeated in these expressions, so pass names. */
export interface Arithmetic {
  readonly type: string;
  readonly zero: string;
  readonly add: (a: string, b: string) => string;
  /** a·b + sum */
  readonly multiplyAdd: (a: string, b: string, sum: string) => string;
  readonly negate: (a: string) => string;
  readonly conjugate: (a: string) => string;
}

export function arithmeticOf(dialect: Dialect, dtype: DType): Arithmetic {
  const [type, real] = [dialect.typeOf(dtype), numberTypeOf(dtype)];
  const add = (a: string, b: string): string => dialect.apply("add", real, [a, b]);
  // A plain minus costs nothing inside a multiply-add.
  const negate = (a: string): string =>
    real === "f32" ? `-${a}` : dialect.apply("neg", real, [a]);
  const multiplyAdd = (a: string, b: string, sum: string): string =>
    dialect.multiplyAdd(real, a, b, sum);
  const zero = `${type}()`;
  if (!isComplex(dtype)) return { type, zero, add, multiplyAdd, negate, conjugate: (a) => a };

  const re = (a: string): string => dialect.partOf(dtype, a, 0);
  const im = (a: string): string => dialect.partOf(dtype, a, 1);
  const complex = (...parts: string[]): string => elementFrom(dialect, dtype, parts);
  return {
    type,
    zero,
    add: (a, b) => complex(add(re(a), re(b)), add(im(a), im(b))),
    multiplyAdd: (a, b, sum) =>
      complex(
        multiplyAdd(negate(im(a)), im(b), multiplyAdd(re(a), re(b), re(sum))),
        multiplyAdd(im(a), re(b), multiplyAdd(re(a), im(b), im(sum))),
      ),
    negate: (a) => complex(negate(re(a)), negate(im(a))),
    conjugate: (a) => complex(re(a), negate(im(a))),
  };
}
