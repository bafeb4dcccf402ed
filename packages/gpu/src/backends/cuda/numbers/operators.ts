// The C++ for each operator and type. Kernels are compiled with no contraction, so each rounds alone.
import { FlowError } from "@flow/core";
import { type NumberType, type Operator, TRANSCENDENTALS } from "../../../compiler/operators.js";

type Printer = (...operands: string[]) => string;
type Printers = Partial<Record<Operator, Printer>>;

const call =
  (name: string): Printer =>
  (...operands) =>
    `${name}(${operands.join(", ")})`;

const infix =
  (symbol: string): Printer =>
  (a, b) =>
    `(${a} ${symbol} ${b})`;

const common: Printers = {
  lt: (a, b) => `i32(${a} < ${b})`,
  le: (a, b) => `i32(${a} <= ${b})`,
  eq: (a, b) => `i32(${a} == ${b})`,
  where: (condition, a, b) => `(${condition} != 0 ? ${a} : ${b})`,
  // No double rounding: an integer that f32 cannot hold is far beyond f16's range.
  toF16: (a) => `flow_from_half_bits(flow_half_bits(f32(${a})))`,
  toF32: call("f32"),
  toF64: call("f64"),
};

/** In C++ only unsigned numbers wrap. */
function integers(type: "i32" | "u32"): Printers {
  const wrapping =
    (symbol: string): Printer =>
    (a, b) =>
      `${type}(u32(${a}) ${symbol} u32(${b}))`;
  const neg: Printer = (a) => wrapping("-")("0", a);
  return {
    ...common,
    add: wrapping("+"),
    sub: wrapping("-"),
    mul: wrapping("*"),
    div: call("flow_div"),
    neg,
    abs: (a) => (type === "u32" ? a : `(${a} < 0 ? ${neg(a)} : ${a})`),
    min: call("min"),
    max: call("max"),
    bitAnd: infix("&"),
    bitOr: infix("|"),
    bitXor: infix("^"),
    shiftLeft: (a, count) => wrapping("<<")(a, `${count} & 31`),
    shiftRight: (a, count) => `(${a} >> (${count} & 31))`,
    toI32: call("i32"),
    toU32: call("u32"),
  };
}

/** @param suffix what C's functions for the type end in */
function floats(suffix: "f" | ""): Printers {
  return {
    ...common,
    add: infix("+"),
    sub: infix("-"),
    mul: infix("*"),
    div: infix("/"),
    neg: (a) => `(-${a})`,
    abs: call(`fabs${suffix}`),
    min: call("flow_min"),
    max: call("flow_max"),
    sqrt: call(`sqrt${suffix}`),
    floor: call(`floor${suffix}`),
    rem: call(`fmod${suffix}`),
    ...Object.fromEntries(TRANSCENDENTALS.map((name) => [name, call(name + suffix)])),
    pow: call("flow_pow"),
    toI32: call("flow_to_i32"),
    toU32: call("flow_to_u32"),
  };
}

const PRINTERS: Record<NumberType, Printers> = {
  i32: integers("i32"),
  u32: integers("u32"),
  f32: { ...floats("f"), exp: call("flow_exp") },
  f64: { ...floats(""), toF16: (a) => `flow_from_half_bits(flow_f64_half_bits(${a}))` },
};

export function applyOperator(
  operator: Operator,
  type: NumberType,
  operands: readonly string[],
): string {
  const print = PRINTERS[type][operator];
  if (!print) throw new FlowError("UNSUPPORTED", `${operator} does not take ${type}; cast to f32.`);
  return print(...operands);
}
