// Loops and conditions. Both become guards: scalars that kernels read to see whether they should act,
// so that a device can go on without asking the host.
import { FlowError } from "@flow/core";
import { requireInteger, requireOptions, warnOfExtras } from "../arguments.js";
import type { Lowering } from "../compiler/lowering.js";
import { apply, constant, convert, isZero, load, type Value } from "../compiler/value.js";
import { isComplex } from "../tensor/dtype.js";
import { formatShape } from "../tensor/layout.js";
import type { View } from "../tensor/storage.js";
import { requireTensor, type Tensor, viewOf } from "../tensor/tensor.js";
import { flatten, lowerAll, type Operation, type Operations, structure } from "./operation.js";

function realScalar(caller: string, name: string, value: unknown): View {
  requireTensor(caller, name, value);
  if (value.size === 1 && !isComplex(value.dtype)) return viewOf(value.reshape([]));
  throw new FlowError(
    value.size === 1 ? "TYPE_MISMATCH" : "SHAPE_MISMATCH",
    `${caller}: ${name} is ${formatShape(value.shape)} of ${value.dtype}, but must be one real ` +
      'number. Make it with scalar(0, { dtype: "i32" }).',
  );
}

/** Sets `guard` to 1 if the present guard holds and `flag` is as wanted, else to 0. */
function setGuard(into: Lowering, guard: View, flag: View, wanted: boolean): void {
  const outer = into.guard;
  into.guarded(undefined, () => {
    into.assign([guard], (loader) => {
      const isFalse = isZero(loader(flag)[0]);
      const holds = wanted ? isZero(isFalse) : isFalse;
      return [[outer ? apply("min", load(outer), holds) : holds]];
    });
  });
}

/** Runs `operations` only if `flag`, read on the device beforehand, is not zero. */
export function when(flag: Tensor, operations: Operations): Operation {
  warnOfExtras("when", arguments, 2);
  const condition = realScalar("when", "flag", flag);
  const body = flatten("when", operations);
  return structure("when", (into) => {
    const guard = into.scalar("i32");
    setGuard(into, guard, condition, true);
    into.scope("when", `when ${condition.storage.name ?? "flag"}`, () => {
      into.guarded(guard, () => lowerAll(body, into));
    });
  });
}

function repeatTimes(body: readonly Operation[], times: unknown): Operation {
  requireInteger("repeat", "times", times, 0);
  return structure("repeat", (into) => {
    into.scope("repeat", `repeat ${times} times`, () => {
      into.loop(times, into.guard, () => lowerAll(body, into));
    });
  });
}

function repeatUntil(
  body: readonly Operation[],
  until: unknown,
  max: unknown,
  count: unknown,
): Operation {
  const flag = realScalar("repeat", "until", until);
  requireInteger("repeat", "max", max, 0);
  const counter = count === undefined ? undefined : realScalar("repeat", "count", count);
  return structure("repeat", (into) => {
    const active = into.scalar("i32");
    // The passes are counted in a scalar of our own, which the body cannot disturb.
    const passes = into.scalar("u32");
    const setCount = (value: Value): void => {
      if (!counter) return;
      into.assign([passes, counter], () => [[value], [convert(value, counter.storage.dtype)]]);
    };
    setCount(constant("u32", 0));
    into.scope("repeat", `repeat until ${flag.storage.name ?? "flag"}, at most ${max}`, () => {
      into.loop(max, active, () => {
        setGuard(into, active, flag, false);
        into.guarded(active, () => {
          lowerAll(body, into);
          setCount(apply("add", load(passes), constant("u32", 1)));
        });
      });
    });
  });
}

/**
 * Runs `operations` a fixed number of times, or until a flag, read before each pass, is not zero.
 * Reaching `max` is no error. `count` follows the passes made.
 */
export function repeat(
  operations: Operations,
  options:
    | { times: number; until?: never; max?: never; count?: never }
    | { until: Tensor; max: number; count?: Tensor; times?: never },
): Operation {
  warnOfExtras("repeat", arguments, 2);
  const body = flatten("repeat", operations);
  requireOptions("repeat", options, ["times", "until", "max", "count"]);
  const { times, until, max, count } = options as Record<string, unknown>;
  if (until === undefined && max === undefined && count === undefined)
    return repeatTimes(body, times);
  if (times === undefined) return repeatUntil(body, until, max, count);
  throw new FlowError(
    "INVALID_ARGUMENT",
    "repeat: give { times } or { until, max }, but not both.",
  );
}
