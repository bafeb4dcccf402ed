// Arithmetic on f32 or f64 in a kernel, as functions that nest.
import type { KernelBuilder } from "@flow/gpu/internal";

type Operator = Parameters<KernelBuilder["dialect"]["apply"]>[0];

export function realsOf(builder: KernelBuilder, type: "f32" | "f64") {
  const of =
    (operator: Operator) =>
    (...operands: string[]): string =>
      builder.dialect.apply(operator, type, operands);
  const test = (operator: Operator) => (a: string, b: string) => `(${of(operator)(a, b)} != 0)`;
  return {
    type: builder.dialect.typeOf(type),
    zero: `${builder.dialect.typeOf(type)}()`,
    constant: (value: number): string => builder.constant(type, value),
    add: of("add"),
    sub: of("sub"),
    mul: of("mul"),
    div: of("div"),
    neg: of("neg"),
    abs: of("abs"),
    max: of("max"),
    sqrt: of("sqrt"),
    lt: test("lt"),
    le: test("le"),
    eq: test("eq"),
  };
}

export type Reals = ReturnType<typeof realsOf>;
