// Conversions between all the types. WGSL lets a driver round either way and flush subnormals, and
// its float-to-integer casts stop short of the integer's extremes.

export const conversions = /* wgsl */ `
// x / 2^bits to nearest even, for x below 2^31 and 1 to 31 bits.
fn flow_round_right(x: u32, bits: u32) -> u32 {
  return (x + (1u << (bits - 1u)) - 1u + ((x >> bits) & 1u)) >> bits;
}

fn flow_half_bits(x: f32) -> u32 {
  let size = flow_f32_size(x);
  let smallestNormal = 0x38800000u;
  let normal = min(flow_round_right(size - (112u << 23u), 13u), 0x7c00u);
  // Next to 0.5, floats lie as far apart as subnormal halves do, so this sum does the rounding.
  let subnormal = bitcast<u32>(bitcast<f32>(min(size, smallestNormal)) + 0.5) - bitcast<u32>(0.5f);
  let half = select(select(normal, subnormal, size < smallestNormal), 0x7e00u, flow_is_nan(x));
  return half | ((bitcast<u32>(x) >> 16u) & 0x8000u);
}

fn flow_from_half_bits(bits: u32) -> f32 {
  let size = bits & 0x7fffu;
  let normal = (size << 13u) + select(112u << 23u, 224u << 23u, size >= 0x7c00u);
  let subnormal = bitcast<u32>(f32(size) * 0x1p-24);
  return bitcast<f32>(select(normal, subnormal, size < 0x400u) | ((bits & 0x8000u) << 16u));
}

fn flow_f32_to_f16(x: f32) -> f32 {
  return flow_from_half_bits(flow_half_bits(x));
}

// Both halves are exact, so only the sum rounds.
fn flow_i32_to_f32(x: i32) -> f32 {
  return f32(x >> 16u) * 65536.0 + f32(x & 0xffff);
}

fn flow_u32_to_f32(x: u32) -> f32 {
  return f32(i32(x >> 16u)) * 65536.0 + f32(i32(x & 0xffffu));
}

// The bits of |x| in a narrower IEEE format.
fn flow_f64_narrow(x: vec2u, fractionBits: u32, bias: i32) -> u32 {
  let significand = flow_u64_right_sticky(flow_f64_unpack_normal(x).significand, 23u).x;
  let field = min(flow_f64_field(x) - 1023 + bias, 2 * bias + 1);
  let exponent = max(field, 1);
  let dropped = min(29u - fractionBits + u32(exponent - field), 31u);
  let bits = (u32(exponent - 1) << fractionBits) + flow_round_right(significand, dropped);
  let infinity = u32(2 * bias + 1) << fractionBits;
  return select(min(bits, infinity), infinity | (infinity >> 1u), flow_f64_is_nan(x));
}

fn flow_f64_to_f32(x: vec2u) -> f32 {
  return bitcast<f32>(flow_f64_narrow(x, 23u, 127) | (x.y & flow_sign_bit));
}

fn flow_f64_to_f16(x: vec2u) -> f32 {
  return flow_from_half_bits(flow_f64_narrow(x, 10u, 15) | ((x.y >> 16u) & 0x8000u));
}

// size * 2^power, exactly.
fn flow_f64_from_parts(signWord: u32, size: u32, power: i32) -> vec2u {
  let zeros = flow_leading_zeros(size);
  let top = size << zeros;
  let exponent = select(u32(power + 1053) - zeros, 0u, size == 0u);
  return vec2u(top << 21u, (signWord & flow_sign_bit) + (exponent << 20u) + (top >> 11u));
}

fn flow_u32_to_f64(x: u32) -> vec2u {
  return flow_f64_from_parts(0u, x, 0);
}

fn flow_i32_to_f64(x: i32) -> vec2u {
  let bits = bitcast<u32>(x);
  return flow_f64_from_parts(bits, select(bits, 0u - bits, x < 0), 0);
}

fn flow_f32_to_f64(x: f32) -> vec2u {
  let exponent = max(flow_f32_exponent(x), -126);
  let significand = flow_f32_size(x) - (u32(exponent + 126) << 23u);
  let power = select(1024, exponent, flow_is_finite(x)) - 23;
  return flow_f64_from_parts(bitcast<u32>(x), significand, power);
}

// The whole part of 1.fraction * 2^exponent, saturated; the fraction is the low 31 bits.
fn flow_whole_part(fraction: u32, exponent: i32, nan: bool) -> u32 {
  let whole = (fraction | 0x80000000u) >> u32(31 - exponent);
  return select(select(whole, 0xffffffffu, exponent > 31), 0u, nan | (exponent < 0));
}

fn flow_f32_whole_part(x: f32) -> u32 {
  return flow_whole_part(bitcast<u32>(x) << 8u, flow_f32_exponent(x), flow_is_nan(x));
}

fn flow_f64_whole_part(x: vec2u) -> u32 {
  return flow_whole_part(flow_u64_left(x, 11u).y, flow_f64_field(x) - 1023, flow_f64_is_nan(x));
}

fn flow_saturated_i32(size: u32, negative: bool) -> i32 {
  return bitcast<i32>(select(min(size, 0x7fffffffu), 0u - min(size, 0x80000000u), negative));
}

fn flow_f32_to_i32(x: f32) -> i32 {
  return flow_saturated_i32(flow_f32_whole_part(x), flow_f32_is_negative(x));
}

fn flow_f64_to_i32(x: vec2u) -> i32 {
  return flow_saturated_i32(flow_f64_whole_part(x), flow_f64_is_negative(x));
}

fn flow_f32_to_u32(x: f32) -> u32 {
  return select(flow_f32_whole_part(x), 0u, flow_f32_is_negative(x));
}

fn flow_f64_to_u32(x: vec2u) -> u32 {
  return select(flow_f64_whole_part(x), 0u, flow_f64_is_negative(x));
}
`;
