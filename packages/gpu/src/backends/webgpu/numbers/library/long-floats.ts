// Floats with 96 bits and any exponent, for the inside of f64's functions. They are never infinite or
// NaN, and they cut where f64 would round, which leaves dozens of bits to spare.

export const longFloats = /* wgsl */ `
// Unsigned 96-bit integers have their low word first.
fn flow_u96_add(a: vec3u, b: vec3u) -> vec3u {
  let low = flow_u64_add(a.xy, b.xy);
  return vec3u(low, a.z + b.z + u32(flow_u64_less(low, b.xy)));
}

fn flow_u96_neg_if(a: vec3u, condition: bool) -> vec3u {
  return select(a, flow_u96_add(~a, vec3u(1u, 0u, 0u)), condition);
}

// By 0 to 31 bits.
fn flow_u96_left(a: vec3u, bits: u32) -> vec3u {
  return vec3u(flow_u64_left(a.xy, bits), flow_u64_left(a.yz, bits).y);
}

// By any number of bits.
fn flow_u96_right(a: vec3u, bits: u32) -> vec3u {
  var words = select(a, vec3u(a.yz, 0u), bits >= 32u);
  words = select(words, vec3u(a.z, 0u, 0u), bits >= 64u);
  words = select(words, vec3u(), bits >= 96u);
  let rest = bits & 31u;
  return (words >> vec3u(rest)) | ((vec3u(words.yz, 0u) << vec3u(1u)) << vec3u(31u - rest));
}

// The top half of the product, a few units short.
fn flow_u64_high(a: vec2u, b: vec2u) -> vec2u {
  let top = flow_u64_add(flow_wide_product(a.y, b.y), vec2u(flow_wide_product(a.y, b.x).y, 0u));
  return flow_u64_add(top, vec2u(flow_wide_product(a.x, b.y).y, 0u));
}

fn flow_u96_high(a: vec3u, b: vec3u) -> vec3u {
  let top = vec3u(flow_wide_product(a.x, b.z).y, flow_wide_product(a.z, b.z));
  let sum = flow_u96_add(top, vec3u(flow_u64_high(a.yz, b.xy), 0u));
  return flow_u96_add(sum, vec3u(flow_wide_product(a.y, b.z), 0u));
}

// bits / 2^96 * 2^power. The top bit is set, unless the number is zero, whose power is far below all others.
struct flow_Long {
  bits: vec3u,
  power: i32,
  negative: bool,
}

const flow_long_one = flow_Long(vec3u(0u, 0u, 0x80000000u), 1, false);
const flow_long_two = flow_Long(vec3u(0u, 0u, 0x80000000u), 2, false);

fn flow_long(bits: vec3u, power: i32, negative: bool) -> flow_Long {
  let emptyWords = u32(bits.z == 0u) + u32((bits.y | bits.z) == 0u);
  var words = select(bits, vec3u(0u, bits.xy), emptyWords == 1u);
  words = select(words, vec3u(0u, 0u, bits.x), emptyWords == 2u);
  let zeros = flow_leading_zeros(words.z);
  let lowered = select(power - i32(32u * emptyWords + zeros), -100000, words.z == 0u);
  return flow_Long(flow_u96_left(words, zeros & 31u), lowered, negative);
}

fn flow_long_from_i32(x: i32) -> flow_Long {
  return flow_long(vec3u(0u, 0u, u32(abs(x))), 32, x < 0);
}

// Infinity becomes 2^1024.
fn flow_long_from_f64(x: vec2u) -> flow_Long {
  let stored = flow_f64_unpack_as_stored(x);
  return flow_long(vec3u(0u, stored.significand), stored.exponent - 1011, flow_f64_is_negative(x));
}

fn flow_long_to_f64(x: flow_Long) -> vec2u {
  let size = flow_Unrounded(flow_u64_sticky(x.bits.yz, x.bits.x), x.power + 1021);
  return flow_f64_pack(select(0u, flow_sign_bit, x.negative), flow_f64_settle(size, false, false));
}

fn flow_long_neg_if(x: flow_Long, condition: bool) -> flow_Long {
  return flow_Long(x.bits, x.power, x.negative != condition);
}

fn flow_long_scaled(x: flow_Long, power: i32) -> flow_Long {
  return flow_Long(x.bits, x.power + power, x.negative);
}

// x / 2^power in two's complement, with 96 bits after the point.
fn flow_long_fixed(x: flow_Long, power: i32) -> vec3u {
  return flow_u96_neg_if(flow_u96_right(x.bits, u32(power - x.power)), x.negative);
}

fn flow_long_add(a: flow_Long, b: flow_Long) -> flow_Long {
  // One bit for the carry, and one for the sign.
  let power = max(a.power, b.power) + 2;
  let sum = flow_u96_add(flow_long_fixed(a, power), flow_long_fixed(b, power));
  let negative = sum.z >= flow_sign_bit;
  return flow_long(flow_u96_neg_if(sum, negative), power, negative);
}

fn flow_long_sub(a: flow_Long, b: flow_Long) -> flow_Long {
  return flow_long_add(a, flow_long_neg_if(b, true));
}

fn flow_long_mul(a: flow_Long, b: flow_Long) -> flow_Long {
  let bits = flow_u96_high(a.bits, b.bits);
  let shift = 1u - (bits.z >> 31u);
  return flow_Long(flow_u96_left(bits, shift), a.power + b.power - i32(shift), a.negative != b.negative);
}

// Good to 80 bits. With r just below 1 / 2b and e = 1 - 2br, a / 2b = a * r * (1 + e + e^2 + ...).
fn flow_long_div(a: flow_Long, b: flow_Long) -> flow_Long {
  let guess = (0xffffffffu / ((b.bits.z >> 16u) + 1u)) << 15u;
  let miss = (0x7fffffffu - flow_wide_product(b.bits.z, guess).y) << 1u;
  let r = vec3u(0u, 0u, guess + flow_wide_product(guess, miss).y - 2u);
  let e = ~flow_u96_left(flow_u96_high(b.bits, r), 1u);
  let rough = flow_u96_high(a.bits, r);
  let bits = flow_u96_add(rough, flow_u96_high(rough, flow_u96_add(e, flow_u96_high(e, e))));
  return flow_long(bits, a.power - b.power + 1, a.negative != b.negative);
}

// An argument that was reduced: so many steps, such as ln(2) or pi / 2, and the rest.
struct flow_Reduced {
  steps: i32,
  rest: flow_Long,
}
`;
