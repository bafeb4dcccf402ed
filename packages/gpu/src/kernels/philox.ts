// Random numbers from Philox4x32-10, of Salmon, Moraes, Dror and Shaw (2011).
//
// Block b of a call is the four words that it makes of the counter (b, 0, calls' low word, high word).
// Numbers take the words in order: one each, or two for an f64.
import { numberTypeOf } from "../compiler/value.js";
import type { Operator } from "../compiler/operators.js";
import { type DType, isComplex, isInteger, partsOf } from "../tensor/dtype.js";
import type { Storage } from "../tensor/storage.js";
import type { KernelBody, KernelBuilder } from "./builder.js";
import { each, range } from "./text.js";
import { WORKGROUP_SIZE } from "./traits.js";

export const PHILOX = {
  rounds: 10,
  multipliers: [0xd2511f53, 0xcd9e8d57],
  keySteps: [0x9e3779b9, 0xbb67ae85],
} as const;

/** Threads work out the rounds' keys once for so many blocks. */
const BLOCKS_IN_THREAD = 4;

export type Distribution = "uniform" | "normal";

export function numbersInBlock(dtype: DType): number {
  return numberTypeOf(dtype) === "f64" ? 2 : 4;
}

/** The square of Box and Muller's radius, over log u. Each part of a complex number has half. */
export function radiusFactorOf(dtype: DType): number {
  return isComplex(dtype) ? -1 : -2;
}

/** Turns the counter in the variables `w0` to `w3` into its block. */
function philoxRounds({ dialect }: KernelBuilder): string {
  const [m0, m1] = PHILOX.multipliers.map((multiplier) => `${multiplier}u`);
  const keyAt = (round: number, i: number): string =>
    `(key${i} + ${Math.imul(round, PHILOX.keySteps[i]) >>> 0}u)`;
  return each(
    PHILOX.rounds,
    (round) => `{
  let next0 = ${dialect.highProduct("w2", PHILOX.multipliers[1])} ^ w1 ^ ${keyAt(round, 0)};
  let next2 = ${dialect.highProduct("w0", PHILOX.multipliers[0])} ^ w3 ^ ${keyAt(round, 1)};
  w1 = ${m1} * w2; w3 = ${m0} * w0; w0 = next0; w2 = next2;
}`,
  );
}

/** Makes a block's floats. `statements` declare the names that the methods give. */
class Floats {
  readonly statements: string[] = [];
  readonly type: "f32" | "f64";

  constructor(
    readonly builder: KernelBuilder,
    readonly dtype: DType,
  ) {
    this.type = numberTypeOf(dtype) === "f64" ? "f64" : "f32";
  }

  uniform(i: number): string {
    if (this.type === "f64") {
      const low = this.#scaled(`w${2 * i + 1} >> 11u`, 53);
      return this.#apply("add", this.#scaled(`w${2 * i}`, 32), low);
    }
    const bits = this.dtype === "f16" ? 11 : 24;
    return this.#scaled(`w${i} >> ${32 - bits}u`, bits);
  }

  /** Numbers `i` and `i + 1`. The logarithm's operand is never 0. */
  normalPair(i: number): string[] {
    const [u, turn] =
      this.type === "f64"
        ? [this.#apply("sub", this.#number(1), this.uniform(i)), this.uniform(i + 1)]
        : [this.#scaled(`w${i} | 1u`, 32), this.#scaled(`w${i + 1} >> 8u`, 24)];
    const factor = this.#number(radiusFactorOf(this.dtype));
    const radius = this.#apply("sqrt", this.#apply("mul", factor, this.#apply("log", u)));
    const angle = this.#apply("mul", turn, this.#number(2 * Math.PI));
    return (["cos", "sin"] as const).map((f) => this.#apply("mul", radius, this.#apply(f, angle)));
  }

  /** The u32 `word` over 2^bits. */
  #scaled(word: string, bits: number): string {
    const name = this.#let(word);
    const exact = this.type === "f32" && bits <= 24;
    const conversion = this.type === "f32" ? "toF32" : "toF64";
    const whole = exact ? `f32(${name})` : this.builder.dialect.apply(conversion, "u32", [name]);
    return this.#apply("mul", this.#let(whole), this.#number(2 ** -bits));
  }

  #number(value: number): string {
    return this.#let(this.builder.constant(this.type, value));
  }

  #apply(operator: Operator, ...operands: string[]): string {
    return this.#let(this.builder.dialect.apply(operator, this.type, operands));
  }

  #let(expression: string): string {
    const name = this.builder.name("value");
    this.statements.push(`let ${name} = ${expression};`);
    return name;
  }
}

/** Statements, and then the u32s that each number of the block is stored as. */
function numbersOf(builder: KernelBuilder, dtype: DType, distribution: Distribution) {
  const count = numbersInBlock(dtype);
  if (isInteger(dtype)) return { code: "", words: range(count).map((i) => [`w${i}`]) };
  const { dialect } = builder;
  const floats = new Floats(builder, dtype);
  const names =
    distribution === "uniform"
      ? range(count).map((i) => floats.uniform(i))
      : range(count / 2).flatMap((pair) => floats.normalPair(2 * pair));
  const words = names.map((name) =>
    dtype === "f16"
      ? [dialect.toHalfBits(name)]
      : dialect.reduction("sum", floats.type).toWords(name),
  );
  return { code: floats.statements.join("\n"), words };
}

export function fillRandom(
  builder: KernelBuilder,
  out: Storage,
  state: Storage,
  distribution: Distribution,
): KernelBody {
  const { dtype } = out;
  const [size, inBlock] = [out.length * partsOf(dtype), numbersInBlock(dtype)];
  const blockCount = Math.ceil(size / inBlock);
  const blocks = builder.parameter("blocks", blockCount);
  const inLast = builder.parameter("inLast", size - (blockCount - 1) * inBlock);
  const stateWords = builder.input("state", state, "u32");
  const numbers = numbersOf(builder, dtype, distribution);
  // A block is one store, and the last may reach into the storage's padding, which stays zero.
  const words = numbers.words.flatMap((ofNumber, i) =>
    ofNumber.map((word) => `select(0u, ${word}, present > ${i}u)`),
  );
  const stored =
    dtype === "f16" ? [0, 2].map((i) => `${words[i]} | (${words[i + 1]} << 16u)`) : words;
  const type = `vec${stored.length}u`;
  const inGroup = BLOCKS_IN_THREAD * WORKGROUP_SIZE;
  const body = `${["key0", "key1", "calls0", "calls1"].map((name, i) => `let ${name} = ${stateWords}[${i}];`).join("\n")}
let end = min((group + 1u) * ${inGroup}u, ${blocks});
for (var block = group * ${inGroup}u + local; block < end; block += ${WORKGROUP_SIZE}u) {
  var w0 = block; var w1 = 0u; var w2 = calls0; var w3 = calls1;
  ${philoxRounds(builder)}
  ${numbers.code}
  let present = select(${inBlock}u, ${inLast}, block + 1u == ${blocks});
  ${builder.output("numbers", out, type)}[block] = ${type}(${stored.join(", ")});
}`;
  return { workgroupSize: WORKGROUP_SIZE, groups: Math.ceil(blockCount / inGroup), body };
}
