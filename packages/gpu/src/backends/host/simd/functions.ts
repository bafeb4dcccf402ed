// The transcendental functions, on one vector. The commonest are computed in all lanes at once, and
// the rest by calling JavaScript's `Math` for each lane.
import { range } from "../../../kernels/text.js";
import type { Assembler, Imported } from "../../../kernels/wasm/assembler.js";
import {
  type Code,
  f64x2,
  FLOATS,
  fromLanes,
  i32x4,
  i64x2,
  lane,
  repeated,
  v128,
} from "../../../kernels/wasm/instructions.js";

type Float = "f32" | "f64";

const { add, sub, mul, abs, lt, eq, pmin } = f64x2;
const double = (value: number): Code => repeated("f64", value);
const factorial = (n: number): number => (n > 1 ? n * factorial(n - 1) : 1);

/** `ln2` is in two parts, the first so short that its product with any exponent is exact. */
const FORMATS = {
  f32: {
    fraction: 23,
    bias: 127,
    range: [-104, 89],
    degrees: { exp: 7, log: 5 },
    ln2: [0.693359375, -2.1219444005469057e-4],
  },
  f64: {
    fraction: 52,
    bias: 1023,
    range: [-746, 710],
    degrees: { exp: 13, log: 10 },
    ln2: [0.6931471803691238, 1.9082149292705877e-10],
  },
};

/** The coefficients start with the highest. */
function polynomial(type: Float, x: Code, coefficients: readonly number[]): Code {
  const lanes = FLOATS[type];
  return coefficients
    .map((each) => repeated(type, each))
    .reduce((sum, next) => lanes.add(lanes.mul(sum, x), next));
}

/** e^x = 2^n · e^r with |r| ≤ ½ ln 2, and e^r by its Taylor series. */
function exp(code: Assembler, type: Float, operand: Code): Code {
  const [f, bits] = [FLOATS[type], type === "f32" ? i32x4 : i64x2];
  const { fraction, bias, range: limits, degrees, ln2 } = FORMATS[type];
  const degree = degrees.exp;
  const number = (value: number): Code => repeated(type, value);
  const x = code.vector(f.pmin(f.pmax(operand, number(limits[0])), number(limits[1])));
  // Adding this rounds to an integer, and leaves n + 2·bias in the low bits.
  const shifter = number(1.5 * 2 ** fraction + 2 * bias);
  const shifted = code.vector(f.add(f.mul(x, number(Math.LOG2E)), shifter));
  const n = code.vector(f.sub(shifted, shifter));
  const high = code.vector(f.sub(x, f.mul(n, number(ln2[0]))));
  const low = code.vector(f.mul(n, number(ln2[1])));
  const r = code.vector(f.sub(high, low));
  const series = polynomial(
    type,
    r,
    range(degree - 1).map((i) => 1 / factorial(degree - i)),
  );
  const power = f.add(f.add(f.sub(f.mul(f.mul(r, r), series), low), high), number(1));
  // In two factors, 2^n reaches the subnormals and infinity.
  const half = code.vector(bits.shr_u(shifted, 1));
  return f.mul(f.mul(power, bits.shl(half, fraction)), bits.shl(bits.sub(shifted, half), fraction));
}

/**
 * With x = 2^n · (1 + t) and 1 + t between √½ and √2, ln(1 + t) = 2 artanh s for s = t / (2 + t). That
 * series is arranged as the exact t, less small corrections.
 */
function log(code: Assembler, type: Float, operand: Code): Code {
  const [f, bits] = [FLOATS[type], type === "f32" ? i32x4 : i64x2];
  const { fraction, bias, degrees, ln2 } = FORMATS[type];
  const number = (value: number): Code => repeated(type, value);
  const isSubnormal = code.vector(f.lt(operand, number(2 ** (1 - bias))));
  const x = code.vector(
    v128.bitselect(f.mul(operand, number(2 ** fraction)), operand, isSubnormal),
  );
  const biased = code.vector(
    bits.shr_u(bits.sub(x, bits.sub(number(Math.SQRT1_2), number(1))), fraction),
  );
  const t = code.vector(
    f.sub(bits.sub(x, bits.sub(bits.shl(biased, fraction), number(1))), number(1)),
  );
  // In the low bits of 2^fraction, an integer counts as itself.
  const exponent = f.sub(v128.or(biased, number(2 ** fraction)), number(2 ** fraction + bias));
  const n = code.vector(f.sub(exponent, v128.and(number(fraction), isSubnormal)));
  const s = code.vector(f.div(t, f.add(t, number(2))));
  const [z, halfSquare] = [code.vector(f.mul(s, s)), code.vector(f.mul(f.mul(t, t), number(0.5)))];
  const coefficients = range(degrees.log).map((i) => 2 / (2 * (degrees.log - i) + 1));
  const series = f.mul(z, polynomial(type, z, coefficients));
  const small = f.add(f.mul(s, f.add(halfSquare, series)), f.mul(n, number(ln2[1])));
  const usual = f.add(f.mul(n, number(ln2[0])), f.sub(t, f.sub(halfSquare, small)));
  // All bits set are a NaN.
  const special = v128.bitselect(
    number(-Infinity),
    v128.or(operand, f.lt(operand, number(0))),
    f.eq(operand, number(0)),
  );
  return v128.bitselect(
    usual,
    special,
    v128.and(f.lt(number(0), operand), f.lt(operand, number(Infinity))),
  );
}

function withSignOf(signed: Code, value: Code, type: Float = "f64"): Code {
  return v128.bitselect(signed, value, repeated(type, -0));
}

function calling(code: Assembler, name: Imported, operands: readonly Code[]): Code {
  const callFor = (index: number): Code =>
    code.call(
      name,
      operands.map((each) => lane("f64", each, index)),
    );
  return fromLanes("f64", range(2).map(callFor));
}

/** As in ../functions.ts. */
function tanh(code: Assembler, type: Float, x: Code): Code {
  const [f, number] = [FLOATS[type], (value: number): Code => repeated(type, value)];
  const size = code.vector(f.abs(x));
  const far = f.sub(
    number(1),
    f.div(number(2), f.add(exp(code, type, f.add(size, size)), number(1))),
  );
  const z = code.vector(f.mul(x, x));
  const above = polynomial(type, z, [1, 594, 45_045, 675_675]);
  const below = polynomial(type, z, [1, 630, 51_975, 945_945, 2_027_025]);
  const near = f.sub(size, f.mul(f.mul(size, z), f.div(above, below)));
  return withSignOf(x, v128.bitselect(far, near, f.lt(number(0.625), size)), type);
}

/** These work in either type's own lanes. */
export const IN_LANES = { exp, log, tanh };

/** As in ../functions.ts. */
function powerNearOne(code: Assembler, t: Code, y: Code): Code {
  const [[a, b], [c, d]] = [t, y].map((x) => {
    const spread = code.vector(mul(x, double(2 ** 27 + 1)));
    const high = code.vector(sub(spread, sub(spread, x)));
    return [high, code.vector(sub(x, high))];
  });
  const head = code.vector(mul(y, t));
  const lost = [sub(mul(a, c), head), mul(a, d), mul(b, c), mul(b, d)].reduce((p, q) => add(p, q));
  const tail = code.vector(
    sub(lost, mul(mul(head, t), polynomial("f64", t, [1 / 4, -1 / 3, 1 / 2]))),
  );
  const sum = code.vector(add(head, tail));
  const size = code.vector(exp(code, "f64", sum));
  const corrected = add(size, mul(size, add(sub(head, sum), tail)));
  return v128.bitselect(size, corrected, eq(size, double(Infinity)));
}

function pow(code: Assembler, x: Code, y: Code): Code {
  const result = code.vector(calling(code, "pow", [x, y]));
  const t = code.vector(sub(abs(x), double(1)));
  const isModest = v128.andnot(lt(abs(mul(t, y)), double(1000)), eq(t, double(0)));
  const isHard = code.vector(v128.and(lt(double(2 ** 31), abs(y)), isModest));
  code.if(v128.any_true(isHard), () => {
    const sign = calling(code, "pow", [withSignOf(x, double(1)), y]);
    code.set(result, v128.bitselect(mul(sign, powerNearOne(code, t, y)), result, isHard));
  });
  return result;
}

/** The others, of f64s. */
export function functionOf(code: Assembler, name: Imported, [a, b]: readonly Code[]): Code {
  if (name === "pow") return pow(code, a, b);
  // Deno's loses the sign of an angle that underflows.
  if (name === "atan2") return withSignOf(a, calling(code, name, [a, b]));
  return calling(code, name, b ? [a, b] : [a]);
}

/** Rounds f64s to f16 values, by adding a power of two whose last place is theirs. */
export function roundedToHalf(code: Assembler, x: Code): Code {
  const size = code.vector(abs(x));
  const binade = f64x2.pmax(pmin(v128.and(x, double(Infinity)), double(2 ** 16)), double(2 ** -14));
  const shifter = code.vector(mul(binade, double(2 ** 42)));
  const rounded = code.vector(sub(add(size, shifter), shifter));
  return withSignOf(x, v128.bitselect(double(Infinity), rounded, lt(double(65_504), rounded)));
}
