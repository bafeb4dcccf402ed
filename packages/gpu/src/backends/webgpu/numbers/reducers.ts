import { FlowError } from "@flow/core";
import type { NumberType, Reducer } from "../../../compiler/operators.js";
import type { Reduction } from "../../../kernels/dialect.js";
import { applyOperator } from "./operators.js";
import { fromWords, toWords, wgslType, wordsOf } from "./types.js";

type Layout = Pick<Reduction, "type" | "words" | "toWords" | "fromWords">;

const identities = {
  sum: { f32: "0f", f64: "vec2u(0u, 0u)", i32: "0i", u32: "0u" },
  min: {
    f32: "flow_infinity()",
    f64: "vec2u(0u, 0x7ff00000u)",
    i32: "i32(2147483647)",
    u32: "0xffffffffu",
  },
  max: {
    f32: "flow_f32_neg(flow_infinity())",
    f64: "vec2u(0u, 0xfff00000u)",
    i32: "i32(-2147483648)",
    u32: "0u",
  },
};

function vectorOf(element: "f32" | "u32", words: number): Layout {
  const type = `vec${words}<${element}>`;
  const fields = ["x", "y", "z", "w"].slice(0, words);
  return {
    type,
    words,
    toWords: (accumulator) => fields.flatMap((at) => toWords(element, `${accumulator}.${at}`)),
    fromWords: (bits) => `${type}(${bits.map((word) => fromWords(element, [word])).join(", ")})`,
  };
}

/** The accumulator is a value like those reduced. */
function fold(operator: "add" | "min" | "max", type: NumberType, identity: string): Reduction {
  const merge = (a: string, b: string): string => applyOperator(operator, type, [a, b]);
  return {
    type: wgslType(type),
    words: wordsOf(type),
    identity,
    add: merge,
    merge,
    finish: (accumulator) => accumulator,
    toWords: (accumulator) => toWords(type, accumulator),
    fromWords: (words) => fromWords(type, words),
  };
}

/** An unsigned number that is highest for the value sought. */
function scoreOf(reducer: "argmin" | "argmax", type: NumberType, value: string): string {
  if (type === "f32" || type === "f64") {
    const signed = reducer === "argmin" ? applyOperator("neg", type, [value]) : value;
    return `flow_${type}_score(${signed})`;
  }
  const unsigned = type === "i32" ? `(bitcast<u32>(${value}) ^ 0x80000000u)` : `(${value})`;
  return reducer === "argmin" ? `~${unsigned}` : unsigned;
}

/** The accumulator is (score, position). The identity's position, -1, loses every tie. */
function search(reducer: "argmin" | "argmax", type: NumberType): Reduction {
  const layout = vectorOf("u32", wordsOf(type) + 1);
  const better = type === "f64" ? "flow_better_wide" : "flow_better";
  // No f32 scores as low as the identity, so its hot path need not look at positions.
  const step = type === "f32" ? "flow_first_unless_beaten" : better;
  return {
    ...layout,
    // Naga makes invalid code of a constant that has `vec2u()` as a part.
    identity: `${layout.type}(${"0u, ".repeat(wordsOf(type))}0xffffffffu)`,
    add: (best, value, position) =>
      `${step}(${best}, ${layout.type}(${scoreOf(reducer, type, value)}, ${position}))`,
    merge: (a, b) => `${better}(${a}, ${b})`,
    finish: (best) => `bitcast<i32>((${best})[${layout.words - 1}])`,
  };
}

function norm(type: NumberType): Reduction {
  if (type !== "f32" && type !== "f64") {
    throw new FlowError("UNSUPPORTED", `norm does not take ${type}; cast to f32 or f64.`);
  }
  const layout = vectorOf(type === "f32" ? "f32" : "u32", 3);
  return {
    ...layout,
    identity: `${layout.type}()`,
    add: (squares, value) => `flow_${type}_norm_add(${squares}, ${value})`,
    merge: (a, b) => `flow_${type}_norm_merge(${a}, ${b})`,
    finish: (squares) => `flow_${type}_norm_finish(${squares})`,
  };
}

export function wgslReducer(reducer: Reducer, type: NumberType): Reduction {
  if (reducer === "norm") return norm(type);
  if (reducer === "argmin" || reducer === "argmax") return search(reducer, type);
  return fold(reducer === "sum" ? "add" : reducer, type, identities[reducer][type]);
}
