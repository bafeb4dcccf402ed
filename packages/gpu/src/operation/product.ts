import type { Finish } from "../compiler/lowering.js";
import type { ProductDefinition } from "../kernels/definitions.js";
import type { Complex } from "../tensor/dtype.js";
import { isTensor, type Tensor, viewOf } from "../tensor/tensor.js";
import { assignTogether, typedAs } from "./assign.js";
import { type Scalar, Typed } from "./expression.js";
import { type Operation, operation } from "./operation.js";
import { isZeroNumber, weightedSum } from "./scaling.js";

export interface Scaling {
  readonly alpha: Scalar;
  readonly beta: Scalar;
  readonly out: Tensor;
}

function complexOf(factor: number | Complex): Complex {
  return typeof factor === "number" ? { re: factor, im: 0 } : factor;
}

/**
 * out ← alpha·P + beta·out, where `product` computes P in out's shape; undefined stands for a
 * product with no terms. The caller has checked the arguments, the factors with `checkedScalar`.
 */
export function scaledProduct(
  name: string,
  product: ProductDefinition | undefined,
  { alpha, beta, out }: Scaling,
): Operation {
  if (!product || isZeroNumber(alpha)) return assignTogether(name, [out, weightedSum([beta, out])]);
  const areNumbers = !isTensor(alpha) && !isTensor(beta);
  const finish: Finish = {
    compute(parts, loader) {
      const result = new Typed(out.dtype, out.shape, [], () => parts);
      return typedAs(name, out.dtype, weightedSum([alpha, result], [beta, out])).partsWith(loader);
    },
    factors: areNumbers ? { alpha: complexOf(alpha), beta: complexOf(beta) } : undefined,
  };
  return operation(name, (into) => into.product(product, viewOf(out), finish));
}
