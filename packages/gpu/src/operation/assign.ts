import { FlowError } from "@flow/core";
import { warnOfExtras } from "../arguments.js";
import { conversionOf, type DType, isComplex, isInteger } from "../tensor/dtype.js";
import { broadcastsTo, formatShape } from "../tensor/layout.js";
import { requireOutput, type Tensor, viewOf } from "../tensor/tensor.js";
import { asComplex } from "./complex.js";
import {
  formulaOf,
  type Operand,
  roundedOnce,
  Typed,
  typedBeside,
  typeMismatch,
} from "./expression.js";
import { type Operation, operation } from "./operation.js";
import { remember } from "./recipe.js";

/** `operand` as values of `dtype`. Only plain numbers adapt to it. */
export function typedAs(caller: string, dtype: DType, operand: Operand, name = "out"): Typed {
  const formula = formulaOf(caller, "expression", operand);
  const typed = typedBeside(formula, dtype, caller);
  if (typed.dtype === dtype) return typed;
  if (!formula.dtype && isComplex(dtype)) {
    return new Typed(dtype, typed.shape, [typed], ([parts]) => asComplex(parts));
  }
  const loss = isInteger(dtype) && !isInteger(typed.dtype) ? ", which truncates" : "";
  throw typeMismatch(
    caller,
    `${name} is ${dtype} but the expression is ${typed.dtype}. Make ${name} ${typed.dtype}, ` +
      `or convert with ${conversionOf("expression", typed.dtype, dtype)}${loss}.`,
  );
}

/** `expression` as values for `out`, to which it must broadcast. */
export function sourceFor(caller: string, out: Tensor, expression: Operand): Typed {
  requireOutput(caller, "out", out);
  const source = typedAs(caller, out.dtype, roundedOnce(expression, out.dtype));
  if (broadcastsTo(source.shape, out.shape)) return source;
  throw new FlowError(
    "SHAPE_MISMATCH",
    `${caller}: the expression is ${formatShape(source.shape)} and does not broadcast to out, which ` +
      `is ${formatShape(out.shape)}. Counting from the last, its axes must match or have size 1.`,
  );
}

/** Assigns to outputs of one shape that share no element, reading all the old values first. */
export function assignTogether(
  name: string,
  ...pairs: (readonly [out: Tensor, expression: Operand])[]
): Operation {
  const sources = pairs.map(([out, expression]) => sourceFor(name, out, expression));
  const targets = pairs.map(([out]) => viewOf(out));
  const made = operation(name, (into) => {
    into.assign(targets, (loader) => sources.map((source) => source.partsWith(loader)));
  });
  return remember(made, assignTogether, arguments);
}

/** out ← expression, which broadcasts to out. */
export function assign(out: Tensor, expression: Operand): Operation {
  warnOfExtras("assign", arguments, 2);
  return assignTogether("assign", [out, expression]);
}
