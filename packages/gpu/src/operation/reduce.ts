import { FlowError } from "@flow/core";
import { requireOneOf, warnOfExtras } from "../arguments.js";
import { givesPosition } from "../compiler/operators.js";
import type { Lowering } from "../compiler/lowering.js";
import { apply, constant } from "../compiler/value.js";
import { type DType, isComplex, isInteger, realTypeOf } from "../tensor/dtype.js";
import { broadcastsTo, formatShape, MAX_ELEMENTS, sizeOf } from "../tensor/layout.js";
import { requireOutput, type Tensor, viewOf } from "../tensor/tensor.js";
import { typedAs } from "./assign.js";
import { formulaOf, type Operand, type Typed, typeMismatch } from "./expression.js";
import { type Operation, operation } from "./operation.js";
import { remember } from "./recipe.js";

const REDUCTIONS = ["sum", "mean", "norm", "min", "max", "argmin", "argmax"] as const;
type Reduction = (typeof REDUCTIONS)[number];

function resultTypeOf(reducer: Reduction, dtype: DType): DType {
  if (givesPosition(reducer)) return "i32";
  return reducer === "norm" ? realTypeOf(dtype) : dtype;
}

function requireReducible(name: string, reducer: Reduction, dtype: DType): void {
  const needsFloats = reducer === "mean" || reducer === "norm";
  if (needsFloats && isInteger(dtype)) {
    throw typeMismatch(
      name,
      `the ${reducer} of ${dtype} is no integer. Convert with math.cast(expression, "f32").`,
    );
  }
  if (isComplex(dtype) && !needsFloats && reducer !== "sum") {
    throw typeMismatch(
      name,
      `complex numbers have no order, so no ${reducer}. Use math.abs first.`,
    );
  }
}

/** The sum stays in f32 for f16, where it would overflow long before the mean. */
function lowerMean(into: Lowering, out: Tensor, source: Typed): void {
  const dtype = out.dtype === "f16" ? "f32" : out.dtype;
  const sum = out.size === 1 ? into.scalar(dtype) : into.temporary(dtype, out.shape);
  const count = sizeOf(source.shape) / out.size;
  into.reduce(sum, "sum", source.shape, (loader) => source.partsWith(loader));
  into.assign([viewOf(out)], (loader) => [
    loader(sum).map((part) => apply("div", part, constant(part.type, count))),
  ]);
}

/** `reduce` under another name. */
export function reduction(
  name: string,
  out: Tensor,
  reducer: Reduction,
  operand: Operand,
): Operation {
  requireOutput(name, "out", out);
  // Plain numbers take the type of `out`, unless that is a position.
  const { dtype = givesPosition(reducer) ? "f32" : out.dtype } = formulaOf(
    name,
    "expression",
    operand,
  );
  const source = typedAs(name, dtype, operand);
  requireReducible(name, reducer, source.dtype);
  const wanted = resultTypeOf(reducer, source.dtype);
  if (out.dtype !== wanted) {
    throw typeMismatch(
      name,
      `out is ${out.dtype} but the result is ${wanted}. Make out with { dtype: "${wanted}" }.`,
    );
  }
  const fits = out.shape.length === source.shape.length && broadcastsTo(out.shape, source.shape);
  if (out.size !== 1 && !fits) {
    throw new FlowError(
      "SHAPE_MISMATCH",
      `${name}: out is ${formatShape(out.shape)} but the expression is ${formatShape(source.shape)}. ` +
        "Make out a scalar, or give it the same axes with size 1 on those to reduce.",
    );
  }
  // Broadcasting can make a formula larger than any tensor.
  const terms = sizeOf(source.shape) / out.size;
  if (terms > MAX_ELEMENTS && out.size > 0) {
    throw new FlowError(
      "LIMIT_EXCEEDED",
      `${name}: the expression is ${formatShape(source.shape)}, so one result has ${terms} ` +
        `elements to reduce, and the limit is ${MAX_ELEMENTS}. Reduce some of the axes first.`,
    );
  }
  const made = operation(name, (into) => {
    if (reducer === "mean") return lowerMean(into, out, source);
    into.reduce(viewOf(out), reducer, source.shape, (loader) => source.partsWith(loader));
  });
  return remember(made, reduction, arguments);
}

/**
 * Reduces over the axes where `out` has size 1, or over all of them if it is a scalar. `argmin` and
 * `argmax` give the row-major position among the reduced elements, as i32. `norm` is the Euclidean one.
 */
export function reduce(
  out: Tensor,
  reducer: "sum" | "mean" | "norm" | "min" | "max" | "argmin" | "argmax",
  expression: Operand,
): Operation {
  warnOfExtras("reduce", arguments, 3);
  requireOneOf("reduce", "reducer", reducer, REDUCTIONS);
  return reduction("reduce", out, reducer, expression);
}
