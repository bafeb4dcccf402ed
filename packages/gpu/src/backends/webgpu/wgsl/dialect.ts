// WGSL's types and arithmetic. It has no f64, so that is a pair of words, and ../numbers computes it.
import type { Dialect } from "../../../kernels/dialect.js";
import type { DType } from "../../../tensor/dtype.js";
import { applyOperator, fromWords, wgslReducer } from "../numbers/index.js";
import { pinOperand } from "./pins.js";

const TYPES: Record<DType, string> = {
  f16: "f32",
  f32: "f32",
  f64: "vec2u",
  c64: "vec2f",
  c128: "vec4u",
  i32: "i32",
  u32: "u32",
};

export const wgsl: Dialect = {
  typeOf: (dtype) => TYPES[dtype],
  partOf(dtype, element, part) {
    if (dtype === "c64") return `${element}.${"xy"[part]}`;
    return dtype === "c128" ? `${element}.${part === 0 ? "xy" : "zw"}` : element;
  },
  fromWords,
  toHalfBits: (value) => `flow_half_bits(${value})`,
  fromHalfBits: (bits) => `flow_from_half_bits(${bits})`,
  apply: applyOperator,
  multiplyAdd: (type, a, b, sum) =>
    type === "f32"
      ? `fma(${a}, ${b}, ${sum})`
      : applyOperator("add", type, [applyOperator("mul", type, [a, b]), sum]),
  highProduct: (a, b) => `flow_wide_product(${a}, ${b}).y`,
  scale: (type, value, power) =>
    type === "f32"
      ? `flow_f32_scale(${value}, ${power})`
      : `flow_f64_scaled_product(${value}, flow_f64_one, ${power})`,
  reduction: wgslReducer,
  pin: (value) => `flow_pin(${value})`,
  pinOperand,
  choose: (index, cases) => `switch ${index} {
${cases.map((body, i) => `case ${i === 0 ? "default" : `${i}u`} { ${body} }`).join("\n")}
}`,
};
