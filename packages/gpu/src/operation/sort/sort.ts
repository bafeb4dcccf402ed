import { FlowError } from "@flow/core";
import { requireOptional, requireOptions, warnOfExtras } from "../../arguments.js";
import type { Lowering } from "../../compiler/lowering.js";
import type { RoutineOperand } from "../../compiler/statement.js";
import type { RoutineDefinition } from "../../kernels/definitions.js";
import type { Sort } from "../../kernels/sort/pairs.js";
import { sortRows } from "../../kernels/sort/sort.js";
import { isComplex } from "../../tensor/dtype.js";
import { formatShape, requireShape, sameShape, sizeOf } from "../../tensor/layout.js";
import type { View } from "../../tensor/storage.js";
import { requireOutput, type Tensor, viewOf } from "../../tensor/tensor.js";
import { typedAs } from "../assign.js";
import { type Operand, typeMismatch } from "../expression.js";
import { checkedAxis } from "../indexing.js";
import { type Operation, operation } from "../operation.js";
import { remember } from "../recipe.js";
import { requireApart, rowsOf, withAxisLast } from "../rows.js";
import { sortOnHost } from "./on-host.js";

/** Views with the axis last. Without a `source`, the keys are sorted in place. */
interface Rows {
  readonly source?: View;
  readonly keys: View;
  readonly indices: View | undefined;
  readonly descending: boolean;
}

/** Kernels move whole words, so f16 is sorted as f32. */
function lowerSortOfHalves(into: Lowering, rows: Rows): void {
  const keys = into.temporary("f32", rows.keys.shape);
  const source = rows.source && into.temporary("f32", rows.source.shape);
  into.copy(rows.source ?? rows.keys, source ?? keys);
  lowerSort(into, { ...rows, source, keys });
  into.copy(keys, rows.keys);
}

function lowerSort(into: Lowering, rows: Rows): void {
  const { source, keys, indices, descending } = rows;
  if (keys.storage.dtype === "f16") return lowerSortOfHalves(into, rows);
  const [length, kept] = [(source ?? keys).shape.at(-1)!, keys.shape.at(-1)!];
  const operands: RoutineOperand[] = [{ view: keys, access: source ? "overwrite" : "update" }];
  if (indices) operands.push({ view: indices, access: "overwrite" });
  if (source) operands.push({ view: source, access: "read" });
  const sortOf = (views: readonly View[]): Sort => ({
    rows: sizeOf(keys.shape) / kept,
    source: { keys: views.at(source ? -1 : 0)!.storage, length },
    target: { keys: views[0].storage, positions: indices && views[1].storage, length: kept },
    descending,
  });
  const routine: RoutineDefinition = {
    kind: "sort",
    operands,
    host: (views) => () => sortOnHost(sortOf(views)),
    gpu: (views, context) => sortRows(context, sortOf(views)),
  };
  into.routine(routine);
}

function requireKeys(caller: string, name: string, keys: unknown): asserts keys is Tensor {
  requireOutput(caller, name, keys);
  if (!isComplex(keys.dtype)) return;
  throw typeMismatch(
    caller,
    `${name} is ${keys.dtype}, and complex numbers have no order. Order their math.abs or math.re.`,
  );
}

function requireIndices(caller: string, indices: unknown, name: string, keys: Tensor): void {
  requireOutput(caller, "indices", indices, `zerosLike(${name}, { dtype: "i32" })`);
  if (indices.dtype !== "i32") {
    throw typeMismatch(
      caller,
      `indices is ${indices.dtype} but positions are i32. Make it with { dtype: "i32" }.`,
    );
  }
  if (!sameShape(indices.shape, keys.shape)) {
    throw new FlowError(
      "SHAPE_MISMATCH",
      `${caller}: indices is ${formatShape(indices.shape)} but ${name} is ${formatShape(keys.shape)}; they must match.`,
    );
  }
  requireApart(caller, { [name]: keys, indices });
}

/**
 * Sorts `keys` in place along an axis, by default the last. Equal keys keep their order, and NaN is the
 * largest. `indices` gets the positions on that axis that the keys came from.
 */
export function sort(
  keys: Tensor,
  options: { axis?: number; descending?: boolean; indices?: Tensor } = {},
): Operation {
  warnOfExtras("sort", arguments, 2);
  requireKeys("sort", "keys", keys);
  requireOptions("sort", options, ["axis", "descending", "indices"]);
  const { axis: given = -1, descending = false, indices } = options;
  const axis = checkedAxis("sort", given, keys.shape);
  requireOptional("sort", "descending", descending, "boolean");
  if (indices !== undefined) requireIndices("sort", indices, "keys", keys);
  const along = (t: Tensor): View => withAxisLast(viewOf(t), axis);
  const made = operation("sort", (into) => {
    if (keys.size === 0) return;
    lowerSort(into, { keys: along(keys), indices: indices && along(indices), descending });
  });
  return remember(made, sort, arguments);
}

/**
 * The k largest of `expression` along an axis, by default the last, in order and with their positions.
 * k is the length of `values` and `indices` on that axis. Of equal values the first comes first.
 */
export function topk(
  values: Tensor,
  indices: Tensor,
  expression: Operand,
  options: { axis?: number; smallest?: boolean } = {},
): Operation {
  warnOfExtras("topk", arguments, 4);
  requireKeys("topk", "values", values);
  requireIndices("topk", indices, "values", values);
  const typed = typedAs("topk", values.dtype, expression, "values");
  requireOptions("topk", options, ["axis", "smallest"]);
  const { axis: given = -1, smallest = false } = options;
  requireOptional("topk", "smallest", smallest, "boolean");
  const { shape } = typed;
  requireShape("topk", shape);
  const axis = checkedAxis("topk", given, shape);
  const k = values.shape[axis];
  if (!sameShape(values.shape, shape.with(axis, k)) || k > shape[axis]) {
    throw new FlowError(
      "SHAPE_MISMATCH",
      `topk: values is ${formatShape(values.shape)} but the expression is ${formatShape(shape)}. ` +
        `Give values the same axes, with a length of at most ${shape[axis]} on axis ${axis}.`,
    );
  }
  const made = operation("topk", (into) => {
    if (values.size === 0) return;
    lowerSort(into, {
      source: rowsOf(into, { operand: expression, typed, shape, axis }),
      keys: withAxisLast(viewOf(values), axis),
      indices: withAxisLast(viewOf(indices), axis),
      descending: !smallest,
    });
  });
  return remember(made, topk, arguments);
}
