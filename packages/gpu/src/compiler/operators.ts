// The arithmetic that a back end must provide. Complex numbers are split into these beforehand,
// and f16 is computed as f32.

export type NumberType = "f32" | "f64" | "i32" | "u32";

/** Operands and result have one type. `sqrt`, `floor` and `rem`, JavaScript's %, take floats only. */
export type Arithmetic =
  | "add"
  | "sub"
  | "mul"
  | "div"
  | "neg"
  | "abs"
  | "min"
  | "max"
  | "sqrt"
  | "floor"
  | "rem";

/** Integers only. A shift goes by the count's low five bits, and `shiftRight` keeps an i32's sign. */
export type Bitwise = "bitAnd" | "bitOr" | "bitXor" | "shiftLeft" | "shiftRight";

/** Floats only, with the special cases of JavaScript's `Math`. */
export const TRANSCENDENTALS = [
  "pow",
  "exp",
  "expm1",
  "log",
  "log1p",
  "tanh",
  "sin",
  "cos",
  "atan2",
] as const;
export type Transcendental = (typeof TRANSCENDENTALS)[number];

/** Two operands of one type give the i32 0 or 1. Any NaN gives 0. */
export type Comparison = "lt" | "le" | "eq";

/**
 * `where` takes an i32 condition, true unless 0, then two values of one type.
 * `toF32`, `toF64`, `toI32` and `toU32` convert from any type: to a float they round to nearest
 * even, from a float to an integer they truncate and saturate (NaN gives 0), and between integers
 * they wrap. `toF16` rounds any type once, to nearest even, to an f16 value held in an f32.
 */
export type Operator =
  | Arithmetic
  | Bitwise
  | Transcendental
  | Comparison
  | "where"
  | "toF16"
  | "toF32"
  | "toF64"
  | "toI32"
  | "toU32";

/**
 * `norm` is the square root of the sum of squares, of floats, with no overflow or underflow on the
 * way. `argmin` and `argmax` give the i32 position of the first NaN, else of the first extreme,
 * and -1 for no elements. `min` and `max` pass NaN on.
 */
export type Reducer = "sum" | "min" | "max" | "argmin" | "argmax" | "norm";

export function givesPosition(reducer: string): reducer is "argmin" | "argmax" {
  return reducer === "argmin" || reducer === "argmax";
}
