import { FlowError } from "@flow/core";
import { requireInteger, requireOneOf, requireOptions, warnOfExtras } from "../../arguments.js";
import type { Lowering } from "../../compiler/lowering.js";
import { apply, constant, convert, isZero } from "../../compiler/value.js";
import type { RoutineDefinition } from "../../kernels/definitions.js";
import { fillRandom } from "../../kernels/philox.js";
import { adopt } from "../../tensor/create.js";
import { isInteger } from "../../tensor/dtype.js";
import { formatShape, sameShape } from "../../tensor/layout.js";
import { requireOutput, type Tensor, viewOf } from "../../tensor/tensor.js";
import { typeMismatch } from "../expression.js";
import { type Operation, operation } from "../operation.js";
import { remember } from "../recipe.js";
import { requireApart } from "../rows.js";
import { randomOnHost } from "./on-host.js";

/** The state for `random`: four u32, which are the seed and the count of calls, each low word first. */
export function randomState(seed: number): Tensor<"u32"> {
  warnOfExtras("randomState", arguments, 1);
  requireInteger("randomState", "seed", seed);
  const words = Uint32Array.of(seed, Math.floor(seed / 2 ** 32), 0, 0);
  return adopt("u32", [4], words, "random state");
}

function countCall(into: Lowering, state: Tensor): void {
  const words = [2, 3].map((i) => viewOf(state.at(i)));
  into.assign(words, (loader) => {
    const [[low], [high]] = words.map((word) => loader(word));
    const next = apply("add", low, constant("u32", 1));
    return [[next], [apply("add", high, convert(isZero(next), "u32"))]];
  });
}

/**
 * Fills `out` with random numbers, and advances `state`, so that each run gives new ones. Uniform floats
 * lie in [0, 1), and integers take any value. Normal ones have mean 0 and variance 1.
 */
export function random(
  out: Tensor,
  state: Tensor,
  options: { distribution?: "uniform" | "normal" } = {},
): Operation {
  warnOfExtras("random", arguments, 3);
  requireOutput("random", "out", out);
  requireOutput("random", "state", state, "randomState(seed)");
  if (state.dtype !== "u32" || !sameShape(state.shape, [4])) {
    throw new FlowError(
      state.dtype === "u32" ? "SHAPE_MISMATCH" : "TYPE_MISMATCH",
      `random: state is ${formatShape(state.shape)} of ${state.dtype} but must be [4] of u32. ` +
        "Make it with randomState(seed).",
    );
  }
  requireApart("random", { out, state });
  requireOptions("random", options, ["distribution"]);
  const { distribution = "uniform" } = options;
  requireOneOf("random", "distribution", distribution, ["uniform", "normal"]);
  if (distribution === "normal" && isInteger(out.dtype)) {
    throw typeMismatch(
      "random",
      `out is ${out.dtype}, but normal numbers are floats. Make out with { dtype: "f32" }.`,
    );
  }
  const routine: RoutineDefinition = {
    kind: "random",
    operands: [
      { view: viewOf(out), access: "overwrite" },
      { view: viewOf(state), access: "read" },
    ],
    host: (views) => () => randomOnHost(views[0].storage, views[1].storage, distribution),
    gpu: (views, context) =>
      context.kernel((builder) =>
        fillRandom(builder, views[0].storage, views[1].storage, distribution),
      ),
  };
  const made = operation("random", (into) => {
    if (out.size > 0) into.routine(routine);
    countCall(into, state);
  });
  return remember(made, random, arguments);
}
