// Loops and conditions. Both become guards: scalars that kernels read to see whether they should act,
// so that a device can go on without asking the host.
import { FlowError } from "@flow/core";
import { requireInteger, requireOptions, warnOfExtras } from "../arguments.js";
import type { Lowering } from "../compiler/lowering.js";
import { apply, choice, constant, convert, isZero, load, type Value } from "../compiler/value.js";
import { type DType, isComplex } from "../tensor/dtype.js";
import { formatShape, type Shape, sizeOf } from "../tensor/layout.js";
import type { View } from "../tensor/storage.js";
import { isTensor, requireTensor, type Tensor, viewOf } from "../tensor/tensor.js";
import { formulaOf, type Operand, type Typed, typedBeside } from "./expression.js";
import { flatten, lowerAll, type Operation, type Operations, structure } from "./operation.js";
import { remember } from "./recipe.js";

function requireRealScalar(
  caller: string,
  name: string,
  { shape, dtype }: { shape: Shape; dtype: DType },
  fix = 'Make it with scalar(0, { dtype: "i32" }).',
): void {
  const isSingle = sizeOf(shape) === 1;
  if (isSingle && !isComplex(dtype)) return;
  throw new FlowError(
    isSingle ? "TYPE_MISMATCH" : "SHAPE_MISMATCH",
    `${caller}: ${name} is ${formatShape(shape)} of ${dtype}, but must be one real number. ${fix}`,
  );
}

/** A scalar, or a formula of scalars, that is true unless it is zero. */
export function checkedFlag(caller: string, name: string, value: unknown): Typed {
  const flag = typedBeside(formulaOf(caller, name, value), "f64", caller);
  const fix = "Compare scalars, such as those that reduce gives.";
  requireRealScalar(caller, name, flag, isTensor(value) ? undefined : fix);
  return flag;
}

function counterOf(count: unknown): View {
  requireTensor("repeat", "count", count);
  requireRealScalar("repeat", "count", count);
  return viewOf(count.reshape([]));
}

function labelOf(flag: unknown): string {
  return isTensor(flag) ? (viewOf(flag).storage.name ?? "flag") : "formula";
}

/** Sets `guard` to 1 if the present guard holds and `flag` is as wanted, else to 0. */
function setGuard(into: Lowering, guard: View, flag: Typed, wanted: boolean): void {
  const outer = into.guard;
  into.guarded(undefined, () => {
    into.assign([guard], (loader) => {
      const isFalse = isZero(flag.partsWith(loader)[0]);
      const holds = wanted ? isZero(isFalse) : isFalse;
      // Through `where`, a formula that is not reached cannot fail.
      return [[outer ? choice(load(outer), holds, constant("i32", 0)) : holds]];
    });
  });
}

/** Runs `operations` only if `flag`, a scalar or a formula of scalars, is not zero on the device. */
export function when(flag: Operand, operations: Operations): Operation {
  warnOfExtras("when", arguments, 2);
  const condition = checkedFlag("when", "flag", flag);
  const body = flatten("when", operations);
  const made = structure("when", (into) => {
    const guard = into.scalar("i32");
    setGuard(into, guard, condition, true);
    into.scope("when", `when ${labelOf(flag)}`, () => {
      into.guarded(guard, () => lowerAll(body, into));
    });
  });
  return remember(made, when, arguments);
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
  const flag = checkedFlag("repeat", "until", until);
  requireInteger("repeat", "max", max, 0);
  const counter = count === undefined ? undefined : counterOf(count);
  return structure("repeat", (into) => {
    const active = into.scalar("i32");
    // The passes are counted in a scalar of our own, which the body cannot disturb.
    const passes = into.scalar("u32");
    const setCount = (value: Value): void => {
      if (!counter) return;
      into.assign([passes, counter], () => [[value], [convert(value, counter.storage.dtype)]]);
    };
    setCount(constant("u32", 0));
    into.scope("repeat", `repeat until ${labelOf(until)}, at most ${max}`, () => {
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
 * Runs `operations` a fixed number of times, or until a flag is not zero: a scalar or a formula of
 * scalars, evaluated before each pass. Reaching `max` is no error. `count` follows the passes made.
 */
export function repeat(
  operations: Operations,
  options:
    | { times: number; until?: never; max?: never; count?: never }
    | { until: Operand; max: number; count?: Tensor; times?: never },
): Operation {
  warnOfExtras("repeat", arguments, 2);
  const body = flatten("repeat", operations);
  requireOptions("repeat", options, ["times", "until", "max", "count"]);
  const { times, until, max, count } = options as Record<string, unknown>;
  if (until === undefined && max === undefined && count === undefined)
    return remember(repeatTimes(body, times), repeat, arguments);
  if (times === undefined) return remember(repeatUntil(body, until, max, count), repeat, arguments);
  throw new FlowError(
    "INVALID_ARGUMENT",
    "repeat: give { times } or { until, max }, but not both.",
  );
}
