import type { Multiplication } from "../level3/multiplication.js";

/** A lower triangle on the left, and on the right the lines that the results replace. */
export interface LowerSystem extends Multiplication {
  /** By the triangle's inverse, not by the triangle. */
  readonly solves: boolean;
  readonly unit: boolean;
  /** How many diagonals below the main one count. */
  readonly reach: number;
}
