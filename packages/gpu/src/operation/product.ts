import type { Product } from "../compiler/statement.js";
import { type Tensor, viewOf } from "../tensor/tensor.js";
import { assignTogether, typedAs } from "./assign.js";
import { type Scalar, Typed } from "./expression.js";
import { type Operation, operation } from "./operation.js";
import { isZeroNumber, weightedSum } from "./scaling.js";

export interface Scaling {
  readonly alpha: Scalar;
  readonly beta: Scalar;
  readonly out: Tensor;
}

/**
 * out ← alpha·P + beta·out, where `product` computes P in out's shape; undefined stands for a
 * product with no terms. The caller has checked the arguments, the factors with `checkedScalar`.
 */
export function scaledProduct(
  name: string,
  product: Product | undefined,
  { alpha, beta, out }: Scaling,
): Operation {
  if (!product || isZeroNumber(alpha)) return assignTogether(name, [out, weightedSum([beta, out])]);
  return operation(name, (into) => {
    into.product(product, viewOf(out), (parts, loader) => {
      const result = new Typed(out.dtype, out.shape, [], () => parts);
      return typedAs(name, out.dtype, weightedSum([alpha, result], [beta, out])).partsWith(loader);
    });
  });
}
