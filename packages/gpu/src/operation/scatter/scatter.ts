import { FlowError } from "@flow/core";
import { requireOneOf, requireOptions, warnOfExtras } from "../../arguments.js";
import type { Lowering } from "../../compiler/lowering.js";
import type { RoutineDefinition } from "../../kernels/definitions.js";
import { type Scatter, scatterInOrder } from "../../kernels/scatter/scatter.js";
import { isComplex } from "../../tensor/dtype.js";
import {
  broadcast,
  broadcastsTo,
  formatShape,
  packed,
  requireShape,
  type Shape,
  sizeOf,
} from "../../tensor/layout.js";
import type { View } from "../../tensor/storage.js";
import { isTensor, requireOutput, type Tensor, viewOf } from "../../tensor/tensor.js";
import { typedAs } from "../assign.js";
import { formulaOf, type Operand, roundedOnce, type Typed, typeMismatch } from "../expression.js";
import { checkedAxis, checkedIndices } from "../indexing.js";
import { type Operation, operation } from "../operation.js";
import { remember } from "../recipe.js";
import { scatterOnHost } from "./on-host.js";

function checkedValues(out: Tensor, values: Operand, shape: Shape): Typed {
  const formula = formulaOf("scatter", "values", roundedOnce(values, out.dtype));
  const typed = typedAs("scatter", out.dtype, formula);
  requireShape("scatter", shape);
  if (broadcastsTo(typed.shape, shape)) return typed;
  throw new FlowError(
    "SHAPE_MISMATCH",
    `scatter: values is ${formatShape(typed.shape)} and does not broadcast to ${formatShape(shape)}, ` +
      "which is the shape of out with that of indices in place of the axis. Counting from the " +
      "last, its axes must match or have size 1.",
  );
}

/** `groups` of axes, with ones for each group along which values of `shape` only repeat. */
function withoutRepeats(groups: readonly Shape[], shape: Shape): Shape[] {
  const { strides } = broadcast(packed(shape), groups.flat());
  const varies = groups.flat().map((length, axis) => length > 1 && strides[axis] !== 0);
  return groups.map((group) =>
    varies.splice(0, group.length).includes(true) ? group : group.map(() => 1),
  );
}

function computed(into: Lowering, formula: Typed, shape: Shape): View {
  const view = into.temporary(formula.dtype, shape);
  into.assign([view], (loader) => [formula.partsWith(loader)]);
  return view;
}

/**
 * The reverse of `math.take`: puts `values` into `out` at `indices` along an axis, by default the
 * first. Where an index repeats, the last value wins, unless `combine` says how to join them with
 * each other and with the old value. Sums are made in a fixed order.
 */
export function scatter(
  out: Tensor,
  indices: Operand,
  values: Operand,
  options: { axis?: number; combine?: "assign" | "add" | "min" | "max" } = {},
): Operation {
  warnOfExtras("scatter", arguments, 4);
  requireOutput("scatter", "out", out);
  requireOptions("scatter", options, ["axis", "combine"]);
  const { axis: given = 0, combine = "assign" } = options;
  requireOneOf("scatter", "combine", combine, ["assign", "add", "min", "max"]);
  if (isComplex(out.dtype) && (combine === "min" || combine === "max")) {
    const problem = `complex numbers have no order, so no ${combine}. Use math.abs first.`;
    throw typeMismatch("scatter", problem);
  }
  const axis = checkedAxis("scatter", given, out.shape);
  const checked = checkedIndices("scatter", indices, out, axis);
  const groups = [out.shape.slice(0, axis), checked.shape, out.shape.slice(axis + 1)];
  const typed = checkedValues(out, values, groups.flat());
  const stored = withoutRepeats(groups, typed.shape);
  const scatterOf = ([target, keys, source]: readonly View[]): Scatter => ({
    combine,
    out: target.storage,
    shape: [sizeOf(groups[0]), out.shape[axis], sizeOf(groups[2])],
    keys: keys.storage,
    values: {
      storage: source.storage,
      strides: broadcast(packed(stored.map(sizeOf)), groups.map(sizeOf)).strides,
    },
  });
  const made = operation("scatter", (into) => {
    const keys = computed(into, checked, checked.shape);
    if (out.size === 0 || sizeOf(keys.shape) === 0) return;
    const source = isTensor(values)
      ? { ...viewOf(values), ...broadcast(viewOf(values), stored.flat()) }
      : computed(into, typed, stored.flat());
    const routine: RoutineDefinition = {
      kind: "scatter",
      flops: sizeOf(groups.flat()),
      operands: [
        { view: viewOf(out), access: "update" },
        { view: keys, access: "read" },
        { view: source, access: "read" },
      ],
      host: (views) => scatterOnHost(scatterOf(views)),
      gpu: (views, context) => scatterInOrder(context, scatterOf(views)),
    };
    into.routine(routine);
  });
  return remember(made, scatter, arguments);
}
