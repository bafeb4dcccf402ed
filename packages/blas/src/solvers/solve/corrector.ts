import type { Flow, Task } from "@flow/core";
import type { Shortfall } from "./attempt.js";
import type { Answer, Column } from "./column.js";

/** One attempt's work on one column. */
export interface Course {
  readonly column: Column;
  /** The column's iterations in earlier attempts. */
  readonly before: number;
  /** The latest, which may be worse than the column's best. */
  answer: Answer;
  /** Once set, the course ends at its next measurement. */
  shortfall?: Shortfall;
}

/** Solves A·d = r for the residual of an answer, roughly, and counts its iterations in the column. */
export interface Corrector {
  /** The error at which it has done its part. */
  readonly aim: number;
  addTo(flow: Flow, present: () => Course): { readonly first: Task; readonly last: Task };
  /** x + d, after those tasks. */
  corrected(course: Course): Promise<Float64Array>;
  /** Whether the column's end, solved or not, is owed to a singular matrix. */
  isSingular?(column: Column): Promise<boolean>;
}
