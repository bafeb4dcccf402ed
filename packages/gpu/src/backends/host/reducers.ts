// Reductions on the host. A reduction's state is two doubles, `a` and `b`, so f32 sums gain accuracy
// and f32 squares cannot overflow.
import { givesPosition } from "../../compiler/operators.js";
import type { Tally } from "../../compiler/statement.js";
import { emptyResultOf } from "../../compiler/value.js";
import { ROUNDINGS } from "./operators.js";

type Update = (state: Float64Array, at: number, a: number, b: number) => void;

/** Both updates change `state[at]` and `state[at + 1]`. */
export interface HostReducer {
  readonly start: readonly [a: number, b: number];
  /** Takes in a value and its position. */
  readonly add: Update;
  /** Takes in the state of other elements. */
  readonly merge: Update;
  finish(a: number, b: number): number;
}

const floatSum: Update = (state, at, value) => void (state[at] += value);
const wrappingSum: Update = (state, at, value) => void (state[at] = (state[at] + value) | 0);
const EXTREMES: Record<"min" | "max", Update> = {
  min: (state, at, value) => void (state[at] = Math.min(state[at], value)),
  max: (state, at, value) => void (state[at] = Math.max(state[at], value)),
};

/** `a` is the best so far and `b` its position. NaN beats any number, and of equals the first wins. */
function search(reducer: "argmin" | "argmax"): HostReducer {
  const isMax = reducer === "argmax";
  const beats = (value: number, best: number): boolean =>
    !(isMax ? value <= best : value >= best) && !Number.isNaN(best);
  const add: Update = (state, at, value, position) => {
    const best = state[at];
    if (position < state[at + 1] ? beats(best, value) : !beats(value, best)) return;
    state[at] = value;
    state[at + 1] = position;
  };
  const start = [isMax ? -Infinity : Infinity, 0] as const;
  return { start, add, merge: add, finish: (_, position) => position };
}

/** `b` is what came with the least value, in place of its position. */
const carryingMin: HostReducer = { ...search("argmin"), finish: (least) => least };

const f32Norm: HostReducer = {
  start: [0, 0],
  add: (state, at, value) => void (state[at] += value * value),
  merge: floatSum,
  finish: (squares) => Math.fround(Math.sqrt(squares)),
};

export const [SHRINK, SCALED_LIMIT] = [2 ** -500, 2 ** 450];

/** The ratio may have underflowed to 0, which must not turn an infinity into NaN. */
function rescaled(squares: number, ratio: number): number {
  return squares === Infinity ? squares : squares * ratio * ratio;
}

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
  merge(state, at, squares, factor) {
    const least = Math.min(factor, state[at + 1]);
    const [ours, theirs] = [least / state[at + 1], least / factor];
    state[at] = rescaled(state[at], ours) + rescaled(squares, theirs);
    state[at + 1] = least;
  },
  finish: (squares, factor) => Math.sqrt(squares) / factor,
};

export function hostReducer({ reducer, type, carries }: Omit<Tally, "inputs">): HostReducer {
  if (carries) return carryingMin;
  if (givesPosition(reducer)) return search(reducer);
  if (reducer === "norm") return type === "f64" ? f64Norm : f32Norm;
  const sum = type === "i32" || type === "u32" ? wrappingSum : floatSum;
  const add = reducer === "sum" ? sum : EXTREMES[reducer];
  return { start: [emptyResultOf(reducer, type), 0], add, merge: add, finish: ROUNDINGS[type] };
}
