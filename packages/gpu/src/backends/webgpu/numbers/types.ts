import type { NumberType } from "../../../compiler/operators.js";

/** An f64 is (low word, high word): IEEE binary64 as it lies in memory. */
export function wgslType(type: NumberType): string {
  return type === "f64" ? "vec2u" : type;
}

export function wordsOf(type: NumberType): number {
  return type === "f64" ? 2 : 1;
}

/** The value whose bits are the given u32 expressions. */
export function fromWords(type: NumberType, words: readonly string[]): string {
  return type === "f64" ? `vec2u(${words.join(", ")})` : `bitcast<${type}>(${words[0]})`;
}

/** The bits of a named value, as u32 expressions. */
export function toWords(type: NumberType, value: string): string[] {
  return type === "f64" ? [`${value}.x`, `${value}.y`] : [`bitcast<u32>(${value})`];
}
