// CUDA's types and arithmetic.
import type { Dialect } from "../../../kernels/dialect.js";
import { type DType, isComplex } from "../../../tensor/dtype.js";
import { applyOperator } from "../numbers/operators.js";
import { fromWords, reductionOf } from "../numbers/reductions.js";

const TYPES: Record<DType, string> = {
  f16: "f32",
  f32: "f32",
  f64: "f64",
  c64: "vec2f",
  c128: "vec2d",
  i32: "i32",
  u32: "u32",
};

export const cuda: Dialect = {
  typeOf: (dtype) => TYPES[dtype],
  partOf: (dtype, element, part) => (isComplex(dtype) ? `${element}.${"xy"[part]}` : element),
  fromWords,
  toHalfBits: (value) => `flow_half_bits(${value})`,
  fromHalfBits: (bits) => `flow_from_half_bits(${bits})`,
  apply: applyOperator,
  multiplyAdd: (type, a, b, sum) =>
    type === "f32" || type === "f64"
      ? `fma${type === "f32" ? "f" : ""}(${a}, ${b}, ${sum})`
      : applyOperator("add", type, [applyOperator("mul", type, [a, b]), sum]),
  highProduct: (a, constant) => `__umulhi(${a}, ${constant}u)`,
  scale: (type, value, power) => `ldexp${type === "f32" ? "f" : ""}(${value}, ${power})`,
  reduction: reductionOf,
  // NVRTC rearranges no floating-point arithmetic.
  pin: (value) => `(${value})`,
  pinOperand: () => undefined,
  choose: (index, cases) => `switch (${index}) {
${cases.map((body, i) => `${i === 0 ? "default" : `case ${i}u`}: { ${body} } break;`).join("\n")}
}`,
  subgroups: {
    size: 32,
    exchange: (word, mask) => `__shfl_xor_sync(~0u, ${word}, ${mask})`,
  },
};
