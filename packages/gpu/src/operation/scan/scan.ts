import { requireOneOf, requireOptional, requireOptions, warnOfExtras } from "../../arguments.js";
import type { RoutineDefinition } from "../../kernels/definitions.js";
import { type Scan, scanRows } from "../../kernels/scan.js";
import { isComplex } from "../../tensor/dtype.js";
import type { View } from "../../tensor/storage.js";
import { type Tensor, viewOf } from "../../tensor/tensor.js";
import { sourceFor } from "../assign.js";
import { type Operand, typeMismatch } from "../expression.js";
import { checkedAxis } from "../indexing.js";
import { type Operation, operation } from "../operation.js";
import { remember } from "../recipe.js";
import { rowsOf, withAxisLast } from "../rows.js";
import { scanOnHost } from "./on-host.js";

/**
 * out ← the running sum, minimum or maximum of `expression`, which broadcasts to it, along an axis:
 * by default the last. With `exclusive`, each result leaves out its own element.
 */
export function scan(
  out: Tensor,
  reducer: "sum" | "min" | "max",
  expression: Operand,
  options: { axis?: number; exclusive?: boolean } = {},
): Operation {
  warnOfExtras("scan", arguments, 4);
  requireOneOf("scan", "reducer", reducer, ["sum", "min", "max"]);
  const typed = sourceFor("scan", out, expression);
  requireOptions("scan", options, ["axis", "exclusive"]);
  const { axis: given = -1, exclusive = false } = options;
  requireOptional("scan", "exclusive", exclusive, "boolean");
  const { shape, size, dtype } = out;
  const axis = checkedAxis("scan", given, shape);
  if (isComplex(dtype) && reducer !== "sum") {
    throw typeMismatch(
      "scan",
      `complex numbers have no order, so no ${reducer}. Use math.abs first.`,
    );
  }
  const scanOf = ([source, target]: readonly View[]): Scan => ({
    reducer,
    exclusive,
    rows: size / shape[axis],
    length: shape[axis],
    source: source.storage,
    target: target.storage,
  });
  const made = operation("scan", (into) => {
    if (size === 0) return;
    const routine: RoutineDefinition = {
      kind: "scan",
      flops: size,
      operands: [
        { view: rowsOf(into, { operand: expression, typed, shape, axis }), access: "read" },
        { view: withAxisLast(viewOf(out), axis), access: "overwrite" },
      ],
      host: (views) => () => scanOnHost(scanOf(views)),
      gpu: (views, context) => scanRows(context, scanOf(views)),
    };
    into.routine(routine);
  });
  return remember(made, scan, arguments);
}
