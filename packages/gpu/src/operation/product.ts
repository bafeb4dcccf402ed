import type { Factors, Finish, Lowering } from "../compiler/lowering.js";
import type { ProductDefinition } from "../kernels/definitions.js";
import type { Complex } from "../tensor/dtype.js";
import { type Tensor, viewOf } from "../tensor/tensor.js";
import { assignTogether, typedAs } from "./assign.js";
import { type Operand, Typed } from "./expression.js";
import { type Operation, operation } from "./operation.js";
import { isNumber, isZeroNumber, weightedSum } from "./scaling.js";

export interface Scaling {
  readonly alpha: Operand;
  readonly beta: Operand;
  readonly out: Tensor;
}

function complexOf(factor: number | Complex): Complex {
  return typeof factor === "number" ? { re: factor, im: 0 } : factor;
}

/** Both as data, if they are plain numbers. */
export function factorsOf(alpha: Operand, beta: Operand): Factors | undefined {
  if (!isNumber(alpha) || !isNumber(beta)) return undefined;
  return { alpha: complexOf(alpha), beta: complexOf(beta) };
}

/** A product's epilogue has room for little code, so a formula is computed before it. */
function computedFirst(factor: Operand, into: Lowering): Operand {
  if (!(factor instanceof Typed)) return factor;
  const result = into.scalar(factor.dtype === "f16" ? "f32" : factor.dtype);
  into.assign([result], (loader) => [factor.partsWith(loader)]);
  return new Typed(factor.dtype, [], [], (_, loader) => loader(result));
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
  const factors = factorsOf(alpha, beta);
  return operation(name, (into) => {
    const [a, b] = [alpha, beta].map((factor) => computedFirst(factor, into));
    const compute: Finish["compute"] = (parts, loader) => {
      const result = new Typed(out.dtype, out.shape, [], () => parts);
      return typedAs(name, out.dtype, weightedSum([a, result], [b, out])).partsWith(loader);
    };
    into.product(product, viewOf(out), { compute, factors });
  });
}
