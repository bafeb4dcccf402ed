// Picks the WGSL for each operator and type: the language's own where it can be trusted with every
// input, else a library call.

import { FlowError } from "@flow/core";
import { type NumberType, type Operator, TRANSCENDENTALS } from "../../../compiler/operators.js";

type Printer = (...operands: string[]) => string;
type Printers = Partial<Record<Operator, Printer>>;

function call(name: string): Printer {
  return (...operands) => `${name}(${operands.join(", ")})`;
}

function infix(symbol: string): Printer {
  return (a, b) => `(${a} ${symbol} ${b})`;
}

function shift(symbol: string): Printer {
  return (a, count) => `(${a} ${symbol} (bitcast<u32>(${count}) & 31u))`;
}

function fromLibrary(type: NumberType, operators: readonly Operator[]): Printers {
  return Object.fromEntries(operators.map((name) => [name, call(`flow_${type}_${name}`)]));
}

const unchanged: Printer = (a) => `(${a})`;
const where: Printer = (condition, a, b) => `select(${b}, ${a}, ${condition} != 0)`;

const integer: Printers = {
  add: infix("+"),
  sub: infix("-"),
  mul: infix("*"),
  div: infix("/"),
  neg: (a) => `(0 - ${a})`,
  abs: call("abs"),
  min: call("min"),
  max: call("max"),
  bitAnd: infix("&"),
  bitOr: infix("|"),
  bitXor: infix("^"),
  shiftLeft: shift("<<"),
  shiftRight: shift(">>"),
  lt: (a, b) => `i32(${a} < ${b})`,
  le: (a, b) => `i32(${a} <= ${b})`,
  eq: (a, b) => `i32(${a} == ${b})`,
  where,
  // No double rounding: an integer that f32 cannot hold is far beyond f16's range.
  toF16: (a) => `flow_f32_to_f16(f32(${a}))`,
  toI32: call("bitcast<i32>"),
  toU32: call("bitcast<u32>"),
};

const printers: Record<NumberType, Printers> = {
  i32: { ...integer, toF32: call("flow_i32_to_f32"), toF64: call("flow_i32_to_f64") },
  u32: { ...integer, toF32: call("flow_u32_to_f32"), toF64: call("flow_u32_to_f64") },
  f32: {
    add: infix("+"),
    // Optimisers turn x - x into 0, which is wrong for NaN and infinity.
    sub: (a, b) => (a === b ? `(${a} - flow_pin(${b}))` : `(${a} - ${b})`),
    mul: infix("*"),
    floor: call("floor"),
    ...fromLibrary("f32", ["div", "sqrt", "neg", "abs", "min", "max", "lt", "le", "eq", "where"]),
    ...fromLibrary("f32", ["rem", ...TRANSCENDENTALS]),
    toF16: call("flow_f32_to_f16"),
    toF32: unchanged,
    toF64: call("flow_f32_to_f64"),
    toI32: call("flow_f32_to_i32"),
    toU32: call("flow_f32_to_u32"),
  },
  f64: {
    ...fromLibrary("f64", ["add", "sub", "mul", "div", "sqrt", "floor", "rem", ...TRANSCENDENTALS]),
    ...fromLibrary("f64", ["neg", "abs", "min", "max", "lt", "le", "eq"]),
    where,
    toF16: call("flow_f64_to_f16"),
    toF32: call("flow_f64_to_f32"),
    toF64: unchanged,
    toI32: call("flow_f64_to_i32"),
    toU32: call("flow_f64_to_u32"),
  },
};

/** One WGSL expression. For `where`, `operandType` is the type of the two values. */
export function applyOperator(
  operator: Operator,
  operandType: NumberType,
  operands: readonly string[],
): string {
  const print = printers[operandType][operator];
  if (!print) {
    throw new FlowError("UNSUPPORTED", `${operator} does not take ${operandType}; cast to f32.`);
  }
  return print(...operands);
}
