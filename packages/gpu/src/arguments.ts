// Checks for arguments that may come from plain JavaScript. `caller` is the function the user called.
import { FlowError } from "@flow/core";
import { describe, invalid, isRecord } from "@flow/core/internal";

export { describe, invalid, isRecord, requireOptions, warnOfExtras } from "@flow/core/internal";

export function requireInteger(
  caller: string,
  name: string,
  value: unknown,
  least = -Infinity,
): asserts value is number {
  if (Number.isSafeInteger(value) && (value as number) >= least) return;
  if (Number.isInteger(value) && (value as number) >= least) {
    throw invalid(caller, name, "an integer whose size is below 2⁵³", value);
  }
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
  throw invalid(caller, name, `one of ${choices.map(describe).join(", ")}`, value);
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

export function requireAttached(caller: string, name: string, buffer: ArrayBufferLike): void {
  if (buffer.byteLength > 0) return;
  try {
    // Node 20 has no `detached`, but a detached buffer refuses to be copied.
    buffer.slice(0, 0);
  } catch {
    throw new FlowError(
      "INVALID_ARGUMENT",
      `${caller}: the buffer of ${name} is detached; it was transferred elsewhere. Copy the data before the transfer.`,
    );
  }
}

export function messageOf(error: unknown): string {
  return isRecord(error) && typeof error.message === "string" ? error.message : String(error);
}
