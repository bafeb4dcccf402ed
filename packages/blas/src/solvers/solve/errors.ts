import { FlowError } from "@flow/core";
import type { Solution } from "./options.js";

/** `solve` fell short. Its `code` and message give the cause, and what to try. */
export class SolveError extends FlowError {
  override name = "SolveError";
  /** The best that it had. */
  readonly solution: Solution;

  constructor(code: string, message: string, solution: Solution) {
    super(code, message);
    this.solution = solution;
  }
}
