// Division of whole elements, for kernels that solve.
import { numberTypeOf } from "../compiler/value.js";
import type { Operator } from "../compiler/operators.js";
import { type DType, isComplex } from "../tensor/dtype.js";
import type { KernelBuilder } from "./builder.js";
import { elementFrom } from "./dialect.js";

/** Gives a / b for two names. A complex one goes by Smith's method, which squares nothing. */
export function divisionOf(builder: KernelBuilder, dtype: DType): (a: string, b: string) => string {
  const { dialect } = builder;
  const real = (operator: Operator, ...operands: string[]): string =>
    dialect.apply(operator, numberTypeOf(dtype), operands);
  if (!isComplex(dtype)) return (a, b) => real("div", a, b);

  const [name, type] = [builder.name("quotient"), dialect.typeOf(dtype)];
  const partsOf = (z: string): string =>
    `let ${z}Re = ${dialect.partOf(dtype, z, 0)}; let ${z}Im = ${dialect.partOf(dtype, z, 1)};`;
  // Multiplying both by −i makes the divisor's real part the larger one.
  const turned = (z: string): string => `let ${z}Minus = ${real("neg", `${z}Re`)};
    let ${z}X = select(${z}Re, ${z}Im, turns);
    let ${z}Y = select(${z}Im, ${z}Minus, turns);`;
  const plusScaled = (x: string, y: string, by: string): string =>
    dialect.multiplyAdd(numberTypeOf(dtype), y, by, x);
  const body = `${partsOf("a")} ${partsOf("b")}
    let width = ${real("abs", "bRe")};
    let height = ${real("abs", "bIm")};
    let turns = ${real("lt", "width", "height")} != 0;
    ${turned("a")} ${turned("b")}
    let slope = ${real("div", "bY", "bX")};
    let minusSlope = ${real("neg", "slope")};
    let divisor = ${plusScaled("bX", "bY", "slope")};
    let x = ${plusScaled("aX", "aY", "slope")};
    let y = ${plusScaled("aY", "aX", "minusSlope")};
    return ${elementFrom(dialect, dtype, [real("div", "x", "divisor"), real("div", "y", "divisor")])};`;
  builder.define(name, { a: type, b: type }, body, type);
  return (a, b) => `${name}(${a}, ${b})`;
}
