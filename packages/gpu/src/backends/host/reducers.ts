// Reductions on the host. A reduction's state is two doubles, `a` and `b`, so f32 sums gain accuracy
// and f32 squares cannot overflow.
import { givesPosition } from "../../compiler/operators.js";
import type { Tally } from "../../compiler/statement.js";
import { emptyResultOf } from "../../compiler/value.js";
import { ROUNDINGS } from "./operators.js";

export interface HostReducer {
  readonly start: readonly [a: number, b: number];
  /** Updates `state[at]` and `state[at + 1]`. */
  add(state: Float64Array, at: number, value: number, position: number): void;
  /** The same, as a statement on the variables `a` and `b`. */
  print(a: string, b: string, value: string, position: string): string;
  finish(a: number, b: number): number;
}

type Steps = Pick<HostReducer, "add" | "print">;

const floatSum: Steps = {
  add: (state, at, value) => void (state[at] += value),
  print: (a, _, value) => `${a} += ${value};`,
};

const wrappingSum: Steps = {
  add: (state, at, value) => void (state[at] = (state[at] + value) | 0),
  print: (a, _, value) => `${a} = (${a} + ${value}) | 0;`,
};

function extreme(name: "min" | "max"): Steps {
  return {
    add: (state, at, value) => void (state[at] = Math[name](state[at], value)),
    print: (a, _, value) => `${a} = Math.${name}(${a}, ${value});`,
  };
}

/** `a` is the best so far and `b` its position. NaN beats any number, and nothing beats NaN. */
function search(reducer: "argmin" | "argmax"): HostReducer {
  const isMax = reducer === "argmax";
  return {
    start: [isMax ? -Infinity : Infinity, 0],
    add(state, at, value, position) {
      const best = state[at];
      if ((isMax ? value <= best : value >= best) || Number.isNaN(best)) return;
      state[at] = value;
      state[at + 1] = position;
    },
    print: (a, b, value, position) =>
      `if (!(${value} ${isMax ? "<=" : ">="} ${a}) && ${a} === ${a}) { ${a} = ${value}; ${b} = ${position}; }`,
    finish: (_, position) => position,
  };
}

/** `b` is what came with the least value, in place of its position. */
const carryingMin: HostReducer = { ...search("argmin"), finish: (least) => least };

const f32Norm: HostReducer = {
  start: [0, 0],
  add: (state, at, value) => void (state[at] += value * value),
  print: (a, _, value) => `${a} += ${value} * ${value};`,
  finish: (squares) => Math.fround(Math.sqrt(squares)),
};

const [SHRINK, SCALED_LIMIT] = [2 ** -500, 2 ** 450];

/**
 * `a` sums the squares of the values times `b`. That factor starts large enough for subnormals, and
 * shrinks, twice or three times at most, when a square might overflow.
 */
const f64Norm: HostReducer = {
  start: [0, 2 ** 600],
  add(state, at, value) {
    while (Math.abs(value * state[at + 1]) > SCALED_LIMIT && Number.isFinite(value)) {
      state[at] *= SHRINK * SHRINK;
      state[at + 1] *= SHRINK;
    }
    state[at] += (value * state[at + 1]) ** 2;
  },
  print: (a, b, value) => `{
    let scaled = ${value} * ${b};
    while (Math.abs(scaled) > ${SCALED_LIMIT} && Number.isFinite(${value})) {
      ${a} *= ${SHRINK * SHRINK}; ${b} *= ${SHRINK}; scaled = ${value} * ${b};
    }
    ${a} += scaled * scaled;
  }`,
  finish: (squares, factor) => Math.sqrt(squares) / factor,
};

export function hostReducer({ reducer, type, carries }: Omit<Tally, "inputs">): HostReducer {
  if (carries) return carryingMin;
  if (givesPosition(reducer)) return search(reducer);
  if (reducer === "norm") return type === "f64" ? f64Norm : f32Norm;
  const sum = type === "i32" || type === "u32" ? wrappingSum : floatSum;
  return {
    ...(reducer === "sum" ? sum : extreme(reducer)),
    start: [emptyResultOf(reducer, type), 0],
    finish: ROUNDINGS[type],
  };
}
