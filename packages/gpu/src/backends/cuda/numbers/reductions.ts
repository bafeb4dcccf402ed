import { givesPosition, type NumberType, type Reducer } from "../../../compiler/operators.js";
import { emptyResultOf } from "../../../compiler/value.js";
import { wordsOfNumber } from "../../../kernels/builder.js";
import type { Reduction } from "../../../kernels/dialect.js";
import { applyOperator } from "./operators.js";

type Layout = Pick<Reduction, "type" | "words" | "toWords" | "fromWords">;

export function fromWords(type: NumberType, words: readonly string[]): string {
  return `bitcast<${type}>(${type === "f64" ? `vec2u(${words.join(", ")})` : words[0]})`;
}

function numberLayout(type: NumberType): Layout {
  return {
    type,
    words: type === "f64" ? 2 : 1,
    toWords: (value) =>
      type === "f64"
        ? [`bitcast<vec2u>(${value}).x`, `bitcast<vec2u>(${value}).y`]
        : [`bitcast<u32>(${value})`],
    fromWords: (words) => fromWords(type, words),
  };
}

/** A structure of a number and a u32, which have these names. */
function taggedLayout(type: string, number: NumberType, [value, tag]: readonly string[]): Layout {
  const inner = numberLayout(number);
  return {
    type,
    words: inner.words + 1,
    toWords: (pair) => [...inner.toWords(`${pair}.${value}`), `${pair}.${tag}`],
    fromWords: (words) => `${type}{${inner.fromWords(words.slice(0, -1))}, ${words.at(-1)}}`,
  };
}

function plain(reducer: "sum" | "min" | "max", type: NumberType): Reduction {
  const merge = (a: string, b: string): string =>
    applyOperator(reducer === "sum" ? "add" : reducer, type, [a, b]);
  const empty = wordsOfNumber(type, emptyResultOf(reducer, type)).map((word) => `${word}u`);
  const identity = fromWords(type, empty);
  return { ...numberLayout(type), identity, add: merge, merge, finish: (sum) => sum };
}

function search(isMax: boolean, type: NumberType): Reduction {
  const layout = taggedLayout(`flow_Best<${type}>`, type, ["value", "at"]);
  return {
    ...layout,
    identity: `${layout.type}{0, ~0u}`,
    add: (best, value, position) => `flow_best_add<${isMax}>(${best}, ${value}, ${position})`,
    merge: (a, b) => `flow_best_merge<${isMax}>(${a}, ${b})`,
    finish: (best) => `i32(${best}.at)`,
  };
}

/** In f64, the squares of f32s neither overflow nor underflow. */
const SINGLE_NORM: Reduction = {
  ...plain("sum", "f64"),
  add: (squares, value) => `fma(f64(${value}), f64(${value}), ${squares})`,
  finish: (squares) => `f32(sqrt(${squares}))`,
};

const DOUBLE_NORM: Reduction = {
  ...taggedLayout("flow_Squares", "f64", ["sum", "field"]),
  identity: "flow_Squares{0.0, 1u}",
  add: (squares, value) => `flow_squares_add(${squares}, ${value})`,
  merge: (a, b) => `flow_squares_merge(${a}, ${b})`,
  finish: (squares) => `flow_squares_finish(${squares})`,
};

export function reductionOf(reducer: Reducer, type: NumberType): Reduction {
  if (givesPosition(reducer)) return search(reducer === "argmax", type);
  if (reducer !== "norm") return plain(reducer, type);
  return type === "f64" ? DOUBLE_NORM : SINGLE_NORM;
}
