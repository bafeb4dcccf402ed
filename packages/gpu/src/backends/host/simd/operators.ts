// Each operator on four elements at once.
import {
  type NumberType,
  type Operator,
  TRANSCENDENTALS,
  type Transcendental,
} from "../../../compiler/operators.js";
import { range } from "../../../kernels/text.js";
import type { Assembler, Imported } from "../../../kernels/wasm/assembler.js";
import {
  type Code,
  f32x4,
  f64x2,
  FLOATS,
  fromLanes,
  i32,
  i32x4,
  type Instruction,
  lane,
  repeated,
  shuffle,
  v128,
} from "../../../kernels/wasm/instructions.js";
import { functionOf, IN_LANES, roundedToHalf } from "./functions.js";

export const LANES = 4;

/** Four numbers, in one vector, or in two for f64. Each may be used many times. */
export interface Lanes {
  readonly type: NumberType;
  readonly vectors: readonly Code[];
  /** For a comparison: all bits set where it holds, in the width of its operands. */
  readonly masks?: readonly Code[];
}

const signOf = (type: NumberType): "s" | "u" => (type === "u32" ? "u" : "s");

/** As two vectors of f64s, which hold every type exactly. */
export function widened({ type, vectors }: Lanes): readonly Code[] {
  if (type === "f64") return vectors;
  const widen = type === "f32" ? f64x2.promote : f64x2[`convert_${signOf(type)}`];
  return [widen(vectors[0]), widen(shuffle(vectors[0], vectors[0], [1, 1]))];
}

function narrowed(type: NumberType, doubles: readonly Code[]): readonly Code[] {
  if (type === "f64") return doubles;
  const narrow = type === "f32" ? f32x4.demote : i32x4[`trunc_sat_f64x2_${signOf(type)}`];
  return [shuffle(narrow(doubles[0]), narrow(doubles[1]), [0, 2])];
}

/** A mask of four 32-bit lanes, for f64s. */
export function widenedMask(mask: Code): Code[] {
  return [shuffle(mask, mask, [0, 0, 1, 1]), shuffle(mask, mask, [2, 2, 3, 3])];
}

function converted(from: Lanes, type: NumberType): readonly Code[] {
  const [vector] = from.vectors;
  if (from.type === "f64" || type === "f64") return narrowed(type, widened(from));
  if (from.type === type) return [vector];
  if (type === "f32") return [f32x4[`convert_${signOf(from.type)}`](vector)];
  return [from.type === "f32" ? i32x4[`trunc_sat_f32x4_${signOf(type)}`](vector) : vector];
}

function laneByLane(instruction: Instruction): Instruction {
  const inLane = (operands: Code[], index: number): Code =>
    instruction(...operands.map((each) => lane("i32", each, index)));
  return (...operands) =>
    fromLanes(
      "i32",
      range(LANES).map((index) => inLane(operands as Code[], index)),
    );
}

/** The instruction that does just what the operator does, if there is one. */
function instructionFor(operator: Operator, type: NumberType): Instruction | undefined {
  if (type === "f32" || type === "f64")
    return (FLOATS[type] as Record<string, Instruction>)[operator];
  if (operator === "bitAnd") return v128.and;
  if (operator === "bitOr") return v128.or;
  if (operator === "bitXor") return v128.xor;
  if (operator === "shiftLeft") return laneByLane(i32.shl);
  if (operator === "shiftRight") return laneByLane(i32[`shr_${signOf(type)}`]);
  if (operator === "abs" && type === "u32") return (a) => a as Code;
  const instructions: Record<string, Instruction> = i32x4;
  return instructions[`${operator}_${signOf(type)}`] ?? instructions[operator];
}

/** Applies `compute` to the operands' first vectors, and then to their second, if they have one. */
function eachVector(
  operands: readonly (readonly Code[])[],
  compute: (...vectors: Code[]) => Code,
): Code[] {
  return operands[0].map((_, index) => compute(...operands.map((vectors) => vectors[index])));
}

function masksFor({ vectors, masks }: Lanes, { type, vectors: chosen }: Lanes): readonly Code[] {
  if (masks?.length === chosen.length) return masks;
  const mask = i32x4.ne(vectors[0], repeated("i32", 0));
  return type === "f64" ? widenedMask(mask) : [mask];
}

/** In f64 it is exact. Dividing by 1 for 0 gives x, and negating for −1 lets −2³¹ wrap. */
function quotient(a: Lanes, b: Lanes): Code {
  const [[x], [y]] = [a.vectors, b.vectors];
  const [plain] = narrowed(a.type, eachVector([widened(a), widened(b)], f64x2.div));
  const divided = v128.bitselect(x, plain, i32x4.eq(y, repeated("i32", 0)));
  if (a.type === "u32") return divided;
  return v128.bitselect(i32x4.neg(x), divided, i32x4.eq(y, repeated("i32", -1)));
}

function computed(
  code: Assembler,
  operator: Operator,
  type: NumberType,
  operands: readonly Lanes[],
): readonly Code[] {
  const [a, b, c] = operands;
  const inDoubles = (compute: (...vectors: Code[]) => Code): readonly Code[] => {
    const doubles = operands.map((each) => widened(each).map((half) => code.vector(half)));
    return narrowed(
      type,
      eachVector(doubles, (...halves) => code.vector(compute(...halves))),
    );
  };
  if (operator === "where")
    return eachVector([b.vectors, c.vectors, masksFor(a, b)], v128.bitselect);
  if (operator === "toF16") return inDoubles((x) => roundedToHalf(code, x));
  if (operator.startsWith("to")) return converted(a, type);
  if (operator === "exp" || operator === "log" || operator === "tanh") {
    return a.vectors.map((each) => IN_LANES[operator](code, type as "f32" | "f64", each));
  }
  if (operator === "rem" || TRANSCENDENTALS.includes(operator as Transcendental)) {
    return inDoubles((...halves) => functionOf(code, operator as Imported, halves));
  }
  const instruction = instructionFor(operator, a.type);
  return instruction
    ? eachVector(
        operands.map(({ vectors }) => vectors),
        instruction,
      )
    : [quotient(a, b)];
}

/** @param type that of the result */
export function applied(
  code: Assembler,
  operator: Operator,
  type: NumberType,
  operands: readonly Lanes[],
): Lanes {
  const vectors = computed(code, operator, type, operands).map((each) => code.vector(each));
  if (operator !== "lt" && operator !== "le" && operator !== "eq") return { type, vectors };
  const mask = vectors.length === 1 ? vectors[0] : shuffle(vectors[0], vectors[1], [0, 2, 4, 6]);
  return { type, vectors: [code.vector(i32x4.neg(mask))], masks: vectors };
}
