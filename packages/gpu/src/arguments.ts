// Checks for arguments that may come from plain JavaScript. `caller` is the function the user called.
import { FlowError } from "@flow/core";

export function describeValue(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (Array.isArray(value)) {
    const items = value
      .slice(0, 8)
      .map((item) => (Array.isArray(item) ? "…" : describeValue(item)));
    return `[${items.join(", ")}${value.length > 8 ? ", …" : ""}]`;
  }
  if (typeof value !== "object" || value === null) return String(value);
  const kind: string = Object.getPrototypeOf(value)?.constructor?.name ?? "Object";
  if (kind === "Object") return "an object";
  return `${/^[AEIO]/.test(kind) ? "an" : "a"} ${kind}`;
}

export function invalid(caller: string, name: string, wanted: string, value: unknown): FlowError {
  return new FlowError(
    "INVALID_ARGUMENT",
    `${caller}: ${name} must be ${wanted}, but it is ${describeValue(value)}.`,
  );
}

export function requireInteger(
  caller: string,
  name: string,
  value: unknown,
  least = -Infinity,
): asserts value is number {
  if (Number.isSafeInteger(value) && (value as number) >= least) return;
  const wanted = least === -Infinity ? "an integer" : `an integer of ${least} or more`;
  throw invalid(caller, name, wanted, value);
}

export function requireOneOf<T>(
  caller: string,
  name: string,
  value: unknown,
  choices: readonly T[],
): asserts value is T {
  if (choices.includes(value as T)) return;
  throw invalid(caller, name, `one of ${choices.map(describeValue).join(", ")}`, value);
}

/** Refuses a value of another type; undefined passes. */
export function requireOptional(
  caller: string,
  name: string,
  value: unknown,
  type: "boolean" | "string" | "function",
): void {
  if (value !== undefined && typeof value !== type) throw invalid(caller, name, `a ${type}`, value);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  return !Array.isArray(value) && !ArrayBuffer.isView(value);
}

/** Such as a signal given in place of `{ signal }`. It has no keys of its own to betray it. */
function isForeign(options: object, known: readonly string[]): boolean {
  const prototype: unknown = Object.getPrototypeOf(options);
  const isPlain = prototype === null || Object.getPrototypeOf(prototype) === null;
  return !isPlain && !known.some((key) => key in options);
}

/** A misspelt option would otherwise be ignored in silence. */
export function requireOptions(caller: string, options: unknown, known: readonly string[]): void {
  if (!isRecord(options) || isForeign(options, known)) {
    throw invalid(caller, "options", `an object such as { ${known.join(", ")} }`, options);
  }
  const stranger = Object.keys(options).find((key) => !known.includes(key));
  if (stranger === undefined) return;
  throw new FlowError(
    "INVALID_ARGUMENT",
    `${caller}: there is no option "${stranger}". The options are ${known.join(", ")}.`,
  );
}

export function messageOf(error: unknown): string {
  return isRecord(error) && typeof error.message === "string" ? error.message : String(error);
}
