// Checks for callers without a type checker. Each names the argument and what it should have been.

import { describe } from "./describe.js";
import { FlowError } from "./errors.js";
import { warnOnce } from "./warn.js";

export function invalid(where: string, name: string, expected: string, value: unknown): FlowError {
  const message = `${where}: ${name} must be ${expected}, but it is ${describe(value)}.`;
  return new FlowError("INVALID_ARGUMENT", message);
}

export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return (
    typeof value === "object" &&
    value !== null &&
    typeof (value as PromiseLike<unknown>).then === "function"
  );
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  return !Array.isArray(value) && !ArrayBuffer.isView(value);
}

/** Such as a signal given in place of `{ signal }`. It has no keys of its own to betray it. */
function isForeign(options: object, known: readonly string[]): boolean {
  const prototype: unknown = Object.getPrototypeOf(options);
  const isPlain =
    prototype === Object.prototype ||
    prototype === null ||
    Object.getPrototypeOf(prototype) === null;
  return !isPlain && !known.some((key) => key in options);
}

/** Refuses unknown keys too, since a misspelt option would otherwise be ignored in silence. */
export function requireOptions(
  where: string,
  options: unknown,
  known: readonly string[],
  adviceOn?: (option: string) => string,
): void {
  if (!isRecord(options) || isForeign(options, known)) {
    throw invalid(where, "options", `an object with any of ${known.join(", ")}`, options);
  }
  for (const key in options) {
    if (key === known[0] || known.includes(key)) continue;
    const message = `${where}: there is no option "${key}". The options are ${known.join(", ")}.`;
    throw new FlowError("INVALID_ARGUMENT", message + (adviceOn?.(key) ?? ""));
  }
}

/** `map`, `forEach` and `reduce` pass an element, and after it its index and its array. */
function isArrayCallback(args: ArrayLike<unknown>, count: number): boolean {
  const [index, array] = [args[count], args[count + 1]];
  if (args.length !== count + 2 || typeof index !== "number" || !Array.isArray(array)) return false;
  return index in array && Object.is(array[index], args[count - 1]);
}

/** For a function's `arguments` and the `count` that it takes: JavaScript drops any more in silence. */
export function warnOfExtras(
  caller: string,
  args: ArrayLike<unknown>,
  count: number,
  advice = "",
): void {
  if (args.length <= count || isArrayCallback(args, count)) return;
  if (Array.from(args).every((value, index) => index < count || value === undefined)) return;
  // No value is quoted, so that a loop over many gives one message.
  const taken = count === 1 ? "1 argument" : `${count || "no"} arguments`;
  const problem = `${caller} takes ${taken}, so it ignores the extra options or arguments that it got.`;
  warnOnce("IGNORED_ARGUMENT", `${problem} ${advice || "Leave them out."}`);
}

export function requireFunction(where: string, name: string, value: unknown): void {
  if (typeof value !== "function") throw invalid(where, name, "a function", value);
}

export function requireCount(where: string, name: string, value: unknown, least: number): void {
  if (!Number.isSafeInteger(value) || (value as number) < least) {
    throw invalid(where, name, `a whole number of at least ${least}`, value);
  }
}

export function requireConcurrency(where: string, value: unknown): void {
  if (value !== Infinity) requireCount(where, "concurrency", value, 1);
}

export function requireSignal(where: string, value: unknown): void {
  const signal = value as Partial<AbortSignal> | null | undefined;
  if (signal === undefined) return;
  if (typeof signal?.aborted !== "boolean" || typeof signal.addEventListener !== "function") {
    throw invalid(where, "signal", "an AbortSignal, such as controller.signal", value);
  }
}
