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

/**
 * While a constant's halves add up to less than 2^16, the two middle products share a word, and the
 * low word tells what the fourth product carries. Where they do not, those of its negative mostly do.
 */
function highProduct(a: string, constant: number): string {
  const fits = (b: number): boolean => (b >>> 16) + (b & 0xffff) < 2 ** 16;
  const high = (b: number, carry: string): string => {
    const middle = `(${a} >> 16u) * ${b & 0xffff}u + (${a} & 0xffffu) * ${b >>> 16}u`;
    return `((${a} >> 16u) * ${b >>> 16}u + ((${middle} + ${carry}) >> 16u))`;
  };
  const low = `((${a} * ${constant}u) >> 16u)`;
  if (fits(constant)) return high(constant, `0xffffu - ${low}`);
  if (fits(-constant)) return `(${a} - ${high(-constant, `0xffffu + ${low}`)})`;
  return `flow_wide_product(${a}, ${constant}u).y`;
}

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
  highProduct,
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
