// Users' values as they appear in messages. Nothing here throws, whatever getters or proxies do:
// it runs while another error is being reported.

import { queuedWork } from "./queue.js";

const MOST_ITEMS = 8;

/** A class that users know by another name gives that name as its `Symbol.toStringTag`. */
export function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  try {
    return Array.isArray(value) ? describeArray(value) : describeObject(value);
  } catch {
    return "an object";
  }
}

function describeArray(array: readonly unknown[]): string {
  const items = array
    .slice(0, MOST_ITEMS)
    .map((item) => (Array.isArray(item) ? "…" : describe(item)));
  return `[${items.join(", ")}${array.length > MOST_ITEMS ? ", …" : ""}]`;
}

function describeObject(value: { then?: unknown; [Symbol.toStringTag]?: unknown }): string {
  if (typeof value.then === "function") return "a promise";
  if (queuedWork in value && !(Symbol.toStringTag in value)) return "a Capture";
  const kind = value[Symbol.toStringTag] ?? Object.getPrototypeOf(value)?.constructor?.name;
  if (typeof kind !== "string" || kind === "" || kind === "Object") return "an object";
  return `${/^[AEIO]/.test(kind) ? "an" : "a"} ${kind}`;
}

/** The name and the message of what was thrown, if it has a message. */
export function readError(thrown: unknown): { name: string; message: string } | undefined {
  try {
    const { name, message } = (thrown ?? {}) as Partial<Error>;
    if (typeof message !== "string") return undefined;
    return { name: typeof name === "string" ? name : "Error", message };
  } catch {
    return undefined;
  }
}
