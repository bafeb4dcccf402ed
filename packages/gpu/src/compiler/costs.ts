// How much code values make, in f32 additions. It bounds the time that a kernel takes to compile.
import type { NumberType, Operator } from "./operators.js";
import { isNumberValue, operandTypeOf, type Value } from "./value.js";

/** Each back end says what its operators cost. */
export type Costs = (operator: Operator, type: NumberType) => number;

const FUNCTIONS: Partial<Record<Operator, number>> = {
  div: 3,
  sqrt: 3,
  rem: 6,
  exp: 6,
  expm1: 6,
  log: 6,
  log1p: 8,
  tanh: 8,
  sin: 12,
  cos: 12,
  atan2: 12,
  pow: 16,
};
const TOTAL = 16;

/** For a processor that has instructions for every type. */
export const nativeCosts: Costs = (operator) => FUNCTIONS[operator] ?? 1;

export function costOf(values: Iterable<Value>, costs: Costs): number {
  let cost = 0;
  for (const value of values) {
    if (value.kind === "apply") cost += costs(value.operator, operandTypeOf(value));
    else if (!isNumberValue(value)) cost += value.kind === "total" ? TOTAL : 1;
  }
  return cost;
}
