// What was thrown, as text. An error may hold anything, even through its stack, so none is kept.
// Nothing here throws, whatever getters or proxies do.

import { chainOf, field, obeys } from "../causes.js";
import { describe, readError } from "../describe.js";
import type { Failure } from "../errors.js";

export interface ErrorText {
  /** The error's name and message, and those of the errors inside it. */
  readonly summary: string;
  /** The same, with each one's stack. */
  readonly details: string;
}

export type Status = "failed" | "timed out" | "cancelled";

export interface RecordedFailure extends ErrorText {
  readonly status: Status;
}

export interface NamedFailure {
  readonly task: string;
  readonly failure: RecordedFailure;
}

const MOST_ERRORS = 16;
const LONGEST_TEXT = 4000;

export class FailureReader {
  /** Hundreds of tasks may end with one error. */
  readonly #texts = new WeakMap<object, ErrorText>();

  /** `stop` holds the reason, if the run had stopped by then. */
  read(error: unknown, stop?: Failure): RecordedFailure {
    if (stop !== undefined && !caused(error, stop) && obeys(error, stop)) {
      return { status: "cancelled", ...this.#textOf(stop.error) };
    }
    return { status: isTimeout(error) ? "timed out" : "failed", ...this.#textOf(error) };
  }

  /** The reason why a run stopped, or never started. */
  readReason(reason: unknown): RecordedFailure {
    const failure = this.read(reason);
    const isAbort = failure.status === "failed" && field(reason, "name") === "AbortError";
    return isAbort ? { ...failure, status: "cancelled" } : failure;
  }

  /** The first entries of a `TaskError`'s `errors`. */
  readListed(error: unknown): NamedFailure[] {
    const list = field(error, "code") === "TASK_FAILED" ? field(error, "errors") : undefined;
    return Array.from({ length: MOST_ERRORS }, (_, at) => field(list, at)).flatMap((entry) => {
      const task = field(field(entry, "task"), "name");
      return typeof task === "string" ? { task, failure: this.read(field(entry, "error")) } : [];
    });
  }

  #textOf(error: unknown): ErrorText {
    if (typeof error !== "object" || error === null) return textOf(error);
    if (!this.#texts.has(error)) this.#texts.set(error, textOf(error));
    return this.#texts.get(error)!;
  }
}

/** Whether a task's error is what stopped its run. */
export function caused(error: unknown, stop: Failure): boolean {
  return (
    field(stop.error, "code") === "TASK_FAILED" && Object.is(field(stop.error, "cause"), error)
  );
}

function isTimeout(error: unknown): boolean {
  return chainOf(error).some(
    (each) => field(each, "name") === "TimeoutError" || field(each, "code") === "TIMEOUT",
  );
}

function textOf(thrown: unknown): ErrorText {
  const summary: string[] = [];
  const details: string[] = [];
  const seen = new Set<unknown>();
  const visit = (error: unknown, label: string, indent: string): void => {
    const headline = indent + label + headlineOf(error, label === "");
    summary.push(headline);
    details.push(headline, ...stackOf(error).map((line) => `${indent}    ${line}`));
    seen.add(error);
    for (const [innerLabel, inner] of errorsInside(error)) {
      if (typeof inner === "object" && seen.has(inner)) continue;
      if (summary.length >= MOST_ERRORS) {
        for (const lines of [summary, details]) lines.push(`${indent}  …`);
        break;
      }
      visit(inner, innerLabel, `${indent}  `);
    }
  };
  visit(thrown, "", "");
  return { summary: summary.join("\n"), details: details.join("\n") };
}

function headlineOf(thrown: unknown, isOutermost: boolean): string {
  const error = readError(thrown);
  const text = (error?.message ?? describe(thrown)).slice(0, LONGEST_TEXT);
  // `join` copies, where a slice of a string would keep all of it alive.
  if (error !== undefined) return [error.name, text].join(": ");
  return isOutermost ? ["It threw ", text, "."].join("") : text;
}

/** Those of `cause`, of an AggregateError and of a SuppressedError, each with a label. */
function errorsInside(error: unknown): [string, unknown][] {
  const isOurs = field(error, "code") === "TASK_FAILED";
  const list = field(error, "errors");
  const length = typeof list === "object" && field(list, "length");
  const count = typeof length === "number" ? length : 0;
  const inside = Array.from(
    { length: Math.min(count, MOST_ERRORS) },
    (_, at): [string, unknown] => [
      `${at + 1} of ${count}: `,
      isOurs ? field(field(list, at), "error") : field(list, at),
    ],
  );
  // A TaskError lists its own cause first.
  if (isOurs && count < 2) inside.length = 0;
  if (!isOurs || count < 2) inside.push(["Caused by ", field(error, "cause")]);
  if (field(error, "name") === "SuppressedError") {
    inside.push(["Caused by ", field(error, "error")], ["After ", field(error, "suppressed")]);
  }
  return inside.filter(([, inner]) => inner !== undefined);
}

/** V8 starts a stack with the message, and each call with "at". Other engines write name@place. */
function stackOf(error: unknown): string[] {
  const stack = field(error, "stack");
  if (typeof stack !== "string") return [];
  return stack.slice(-LONGEST_TEXT).match(/(?<=^ +)at .*|^[^\s@]*@.*:\d+$/gm) ?? [];
}
