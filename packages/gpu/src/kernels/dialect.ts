// Kernels are written once, in a small language that both WGSL and CUDA C++ accept:
//
//   statements   let a = …;  var a = …;  a = …;  a += …;  a++;  { … }  return;
//                if (…) { … } else { … }   for (…; …; …) { … }   while (…) { … }
//                workgroupBarrier();  storageBarrier();
//   types        u32  i32  f32  vec2u  vec4u  vec2f  vec4f  array<T, N>
//   values       1u  1.0f  true  T()  T(a, …)  array(a, …)  v.x  v[i]
//   operators    those of C, with brackets wherever they mix; on vectors only +
//   functions    select(no, yes, condition)  min  max  abs  fma  bitcast<T>
//
// A name may not hide one that its own value uses, `select` evaluates both values, and nothing checks
// an index. All else comes from a `Dialect` where it is plain text, and from a `KernelBuilder` where
// it adds to the kernel. Arithmetic on users' data is the dialect's, since its results are promised.
import type { NumberType, Operator, Reducer } from "../compiler/operators.js";
import type { Apply } from "../compiler/value.js";
import type { DType } from "../tensor/dtype.js";

/** A reduction as expressions over an accumulator. */
export interface Reduction {
  /** The accumulator's type. */
  readonly type: string;
  /** Its size: four at most. */
  readonly words: number;
  readonly identity: string;
  /** A thread adds its values in order of rising `position`, a u32. */
  add(accumulator: string, value: string, position: string): string;
  /** Takes its arguments in any order. */
  merge(a: string, b: string): string;
  finish(accumulator: string): string;
  toWords(accumulator: string): string[];
  fromWords(words: readonly string[]): string;
}

/** Operands may be repeated in what these give, so pass names. */
export interface Dialect {
  /** An f16 is an f32 while it is in a variable. `type(re, im)` makes a complex element. */
  typeOf(dtype: DType): string;
  /** The real (0) or imaginary (1) part of an element. */
  partOf(dtype: DType, element: string, part: number): string;
  /** The number whose bits are the given u32s, the lowest first. */
  fromWords(type: NumberType, words: readonly string[]): string;
  /** The f16 nearest to an f32, as the low bits of a u32. */
  toHalfBits(value: string): string;
  fromHalfBits(bits: string): string;

  /** For `where`, `type` is that of the two values. */
  apply(operator: Operator, type: NumberType, operands: readonly string[]): string;
  /** a·b + sum, rounded once or twice. */
  multiplyAdd(type: NumberType, a: string, b: string, sum: string): string;
  /** The high word of the product of two u32s. */
  highProduct(a: string, constant: number): string;
  /** value·2^power, for an i32 power of any size. */
  scale(type: "f32" | "f64", value: string, power: string): string;
  reduction(reducer: Reducer, type: NumberType): Reduction;
  /** The same f32, hidden from a compiler that would rearrange the arithmetic around it. */
  pin(value: string): string;
  /** The operand of `user` at `index`, pinned; undefined if it is safe as it is. */
  pinOperand(user: Apply, index: number, name: string): string | undefined;

  /** A statement that runs the one of `cases` that the u32 `index` names. */
  choose(index: string, cases: readonly string[]): string;

  /** Where each run of `size` threads, by `local`, is sure to be one subgroup. */
  readonly subgroups?: {
    readonly size: number;
    /** The u32 `word` of the thread whose lane differs by the bits of `mask`. All must call it. */
    exchange(word: string, mask: string): string;
  };
}

export function elementFrom(dialect: Dialect, dtype: DType, parts: readonly string[]): string {
  return parts.length === 1 ? parts[0] : `${dialect.typeOf(dtype)}(${parts.join(", ")})`;
}
