// The WebAssembly instructions that kernels use, named as in its specification. Each is a function from
// the code of its operands to the code of its result.

/** Bytes, in lists nested to any depth. */
export type Code = readonly (number | Code)[];

/** A number stands for that i32. */
export type Operand = Code | number;

export function unsigned(value: number): number[] {
  const low = value % 128;
  return value < 128 ? [low] : [low | 128, ...unsigned(Math.floor(value / 128))];
}

function signed(value: number): number[] {
  const low = value & 127;
  return value >= -64 && value < 64 ? [low] : [low | 128, ...signed(value >> 7)];
}

export function codeOf(operand: Operand): Code {
  return typeof operand === "number" ? [0x41, signed(operand | 0)] : operand;
}

export type Instruction = (...operands: Operand[]) => Code;

/** SIMD opcodes are written here as 0xfd00 plus their number. */
function bytesOf(opcode: number): Code {
  return opcode < 0x100 ? [opcode] : [opcode >> 8, unsigned(opcode & 0xff)];
}

function table<Name extends string>(
  base: number,
  opcodes: Record<Name, number>,
): Record<Name, Instruction> {
  const entries = Object.entries<number>(opcodes).map(([name, opcode]) => [
    name,
    (...operands: Operand[]) => [operands.map(codeOf), bytesOf(base + opcode)],
  ]);
  return Object.fromEntries(entries);
}

const SIMD = 0xfd00;

// oxfmt-ignore
export const i32 = /* @__PURE__ */ table(0, {
  select: 0x1b, eqz: 0x45, eq: 0x46, ne: 0x47, lt_s: 0x48, lt_u: 0x49, le_s: 0x4c, le_u: 0x4d,
  add: 0x6a, sub: 0x6b, mul: 0x6c, div_u: 0x6e, rem_u: 0x70, and: 0x71, or: 0x72,
  shl: 0x74, shr_s: 0x75, shr_u: 0x76, trunc_sat_f64_s: 0xfc02, trunc_sat_f64_u: 0xfc03,
});

// oxfmt-ignore
export const f64 = /* @__PURE__ */ table(0, {
  neg: 0x9a, add: 0xa0, sub: 0xa1, mul: 0xa2, demote: 0xb6, convert_i32_s: 0xb7, promote: 0xbb,
});

// oxfmt-ignore
export const v128 = /* @__PURE__ */ table(SIMD, {
  not: 77, and: 78, andnot: 79, or: 80, xor: 81, bitselect: 82, any_true: 83,
});

// oxfmt-ignore
export const i32x4 = /* @__PURE__ */ table(SIMD, {
  splat: 17, eq: 55, ne: 56, lt_s: 57, lt_u: 58, le_s: 61, le_u: 62, abs: 160, neg: 161,
  shl: 171, shr_u: 173, add: 174, sub: 177, mul: 181, min_s: 182, min_u: 183, max_s: 184, max_u: 185,
  trunc_sat_f32x4_s: 248, trunc_sat_f32x4_u: 249, trunc_sat_f64x2_s: 252, trunc_sat_f64x2_u: 253,
});

export const i64x2 = /* @__PURE__ */ table(SIMD, { shl: 203, shr_u: 205, sub: 209 });

// oxfmt-ignore
export const f32x4 = /* @__PURE__ */ table(SIMD, {
  splat: 19, eq: 65, lt: 67, le: 69, floor: 104, abs: 224, neg: 225, sqrt: 227,
  add: 228, sub: 229, mul: 230, div: 231, min: 232, max: 233, pmin: 234, pmax: 235,
  demote: 94, convert_s: 250, convert_u: 251,
});

// oxfmt-ignore
export const f64x2 = /* @__PURE__ */ table(SIMD, {
  splat: 20, eq: 71, lt: 73, le: 75, floor: 117, abs: 236, neg: 237, sqrt: 239,
  add: 240, sub: 241, mul: 242, div: 243, min: 244, max: 245, pmin: 246, pmax: 247,
  promote: 95, convert_s: 254, convert_u: 255,
});

export const FLOATS = { f32: f32x4, f64: f64x2 };

export const minimum = (a: Operand, b: Operand): Code => i32.select(a, b, i32.lt_u(a, b));

export function vector(lanes: Float32Array | Float64Array | Int32Array): Code {
  return [0xfd, 12, [...new Uint8Array(lanes.buffer)]];
}

/** The same number in every lane. */
export function repeated(type: "f32" | "f64" | "i32", value: number): Code {
  if (type === "f64") return vector(new Float64Array(2).fill(value));
  return vector((type === "f32" ? new Float32Array(4) : new Int32Array(4)).fill(value));
}

/** Picks two or four lanes, counting on from those of `a` to those of `b`. */
export function shuffle(a: Code, b: Code, lanes: readonly number[]): Code {
  const size = 16 / lanes.length;
  const bytes = lanes.map((lane) => Array.from({ length: size }, (_, byte) => lane * size + byte));
  return [a, b, 0xfd, 13, bytes];
}

const EXTRACTS = { i32: 27, f64: 33 };

export function lane(type: "i32" | "f64", lanes: Code, index: number): Code {
  return [lanes, 0xfd, EXTRACTS[type], index];
}

export function fromLanes(type: "i32" | "f64", [first, ...rest]: readonly Operand[]): Code {
  const replacements = rest.map((value, i) => [codeOf(value), 0xfd, EXTRACTS[type] + 1, i + 1]);
  return [(type === "i32" ? i32x4 : f64x2).splat(first), replacements];
}

const LOADS = { i32: 0x28, f32: 0x2a, f64: 0x2b, u16: 0x2f, v128: SIMD };
const STORES = { i32: 0x36, f32: 0x38, f64: 0x39, v128: 0xfd0b };

/** Of a number in memory, in bytes. */
export type Size = 4 | 8;

/** `offset` is added without wrapping around, so `address` must itself lie in the memory. */
function access(opcode: number, address: Code, offset: number, value: Code = []): Code {
  return [address, value, bytesOf(opcode), 0, unsigned(offset)];
}

export function load(type: keyof typeof LOADS, address: Code, offset = 0): Code {
  return access(LOADS[type], address, offset);
}

export function store(type: keyof typeof STORES, address: Code, value: Code, offset = 0): Code {
  return access(STORES[type], address, offset, value);
}

export function loadSplat(size: Size, address: Code, offset = 0): Code {
  return access(size === 4 ? 0xfd09 : 0xfd0a, address, offset);
}

/** A lane from each address. Any lanes beyond them are zero. */
export function loadLanes(size: Size, [first, ...rest]: readonly Code[], offset = 0): Code {
  return rest.reduce(
    (lanes, address, i) => [access(size === 4 ? 0xfd56 : 0xfd57, address, offset, lanes), i + 1],
    access(size === 4 ? 0xfd5c : 0xfd5d, first, offset),
  );
}

export function storeLane(size: Size, address: Code, lanes: Code, index: number, offset = 0): Code {
  return [access(size === 4 ? 0xfd5a : 0xfd5b, address, offset, lanes), index];
}

export const swapped = (doubles: Code): Code => shuffle(doubles, doubles, [1, 0]);

/** The sum of `a`'s two f64s, and that of `b`'s. */
export function totalsOf(a: Code, b: Code): Code {
  return f64x2.add(shuffle(a, b, [0, 2]), shuffle(a, b, [1, 3]));
}

/** JavaScript's `a && b`, on i32s. */
export function both(a: Code, b: Code): Code {
  const [IF, GIVES_I32, ELSE, END] = [0x04, 0x7f, 0x05, 0x0b];
  return [a, IF, GIVES_I32, b, ELSE, codeOf(0), END];
}
