// Each operator in JavaScript. Numbers are doubles throughout, rounded or wrapped after each step.
import { f16round } from "@petamoriken/float16";
import type { NumberType, Operator } from "../../compiler/operators.js";
import { type Apply, operandTypeOf } from "../../compiler/value.js";
import { atan2, pow, tanh } from "./functions.js";

export type Implementation = (a: number, b: number, c: number) => number;

function saturating(least: number, most: number): Implementation {
  return (a) => Math.trunc(Math.min(most, Math.max(least, a))) || 0;
}

const ON_FLOATS: Record<Operator, Implementation> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  div: (a, b) => a / b,
  neg: (a) => -a,
  abs: (a) => Math.abs(a),
  min: (a, b) => Math.min(a, b),
  max: (a, b) => Math.max(a, b),
  sqrt: (a) => Math.sqrt(a),
  floor: (a) => Math.floor(a),
  rem: (a, b) => a % b,
  bitAnd: (a, b) => a & b,
  bitOr: (a, b) => a | b,
  bitXor: (a, b) => a ^ b,
  shiftLeft: (a, b) => a << b,
  // Only an i32 can be negative, so one function serves both types.
  shiftRight: (a, b) => (a < 0 ? a >> b : a >>> b),
  pow,
  exp: (a) => Math.exp(a),
  log: (a) => Math.log(a),
  expm1: (a) => Math.expm1(a),
  log1p: (a) => Math.log1p(a),
  atan2,
  tanh,
  sin: (a) => Math.sin(a),
  cos: (a) => Math.cos(a),
  lt: (a, b) => (a < b ? 1 : 0),
  le: (a, b) => (a <= b ? 1 : 0),
  eq: (a, b) => (a === b ? 1 : 0),
  where: (a, b, c) => (a !== 0 ? b : c),
  toF16: (a) => f16round(a),
  toF32: (a) => a,
  toF64: (a) => a,
  toI32: saturating(-(2 ** 31), 2 ** 31 - 1),
  toU32: saturating(0, 2 ** 32 - 1),
};

const ON_INTEGERS: Partial<Record<Operator, Implementation>> = {
  mul: (a, b) => Math.imul(a, b),
  div: (a, b) => (b === 0 ? a : a / b),
  toI32: (a) => a,
  toU32: (a) => a,
};

export const ROUNDINGS: Record<NumberType, (value: number) => number> = {
  f32: Math.fround,
  f64: (value) => value,
  i32: (value) => value | 0,
  u32: (value) => value >>> 0,
};

export function worksOnIntegers(value: Apply): boolean {
  const type = operandTypeOf(value);
  return type === "i32" || type === "u32";
}

/** Its result still has to go through the rounding of the value's type. */
export function implementationOf(value: Apply): Implementation {
  return (worksOnIntegers(value) && ON_INTEGERS[value.operator]) || ON_FLOATS[value.operator];
}
