// Signs, classes and order of f32. All go by the bits: drivers may assume that no float is NaN or
// infinite, and may take subnormals for zero.

export const f32Basics = /* wgsl */ `
const flow_sign_bit = 0x80000000u;
const flow_f32_infinite = 0x7f800000u;
const flow_f32_smallest_normal = 0x00800000u;

// The same value, which no optimiser can see through to reorder or fuse the arithmetic around it.
fn flow_pin(x: f32) -> f32 {
  return bitcast<f32>(bitcast<u32>(x) ^ flow_zero);
}

fn flow_infinity() -> f32 {
  return bitcast<f32>(flow_f32_infinite | flow_zero);
}

fn flow_nan() -> f32 {
  return bitcast<f32>(0x7fc00000u | flow_zero);
}

fn flow_f32_size(x: f32) -> u32 {
  return bitcast<u32>(x) & ~flow_sign_bit;
}

fn flow_f32_is_negative(x: f32) -> bool {
  return bitcast<u32>(x) >= flow_sign_bit;
}

fn flow_is_nan(x: f32) -> bool {
  return flow_f32_size(x) > flow_f32_infinite;
}

fn flow_is_finite(x: f32) -> bool {
  return flow_f32_size(x) < flow_f32_infinite;
}

// Zero or subnormal.
fn flow_f32_is_tiny(x: f32) -> bool {
  return flow_f32_size(x) < flow_f32_smallest_normal;
}

fn flow_f32_is_normal(x: f32) -> bool {
  return flow_is_finite(x) & !flow_f32_is_tiny(x);
}

fn flow_f32_exponent(x: f32) -> i32 {
  return i32(flow_f32_size(x) >> 23u) - 127;
}

// Of a normal number, with its leading 1.
fn flow_f32_significand(x: f32) -> u32 {
  return (bitcast<u32>(x) & 0x007fffffu) | flow_f32_smallest_normal;
}

// 2^power, for a power from -126 to 127.
fn flow_f32_two_to(power: i32) -> f32 {
  return bitcast<f32>((power + 127) << 23u);
}

// x * 2^power, for x near 1 and any power.
fn flow_f32_scale(x: f32, power: i32) -> f32 {
  let total = clamp(power, -252, 254);
  let half = total >> 1u;
  return flow_pin(flow_pin(x) * flow_f32_two_to(half)) * flow_f32_two_to(total - half);
}

fn flow_f32_neg_if(x: f32, condition: bool) -> f32 {
  return bitcast<f32>(bitcast<u32>(x) ^ select(0u, flow_sign_bit, condition));
}

fn flow_f32_neg(x: f32) -> f32 {
  return bitcast<f32>(bitcast<u32>(x) ^ flow_sign_bit);
}

fn flow_f32_abs(x: f32) -> f32 {
  return bitcast<f32>(flow_f32_size(x));
}

fn flow_f32_where(condition: i32, a: f32, b: f32) -> f32 {
  return bitcast<f32>(select(bitcast<u32>(b), bitcast<u32>(a), condition != 0));
}

// Rises with x, and is the same for both zeros.
fn flow_f32_rank(x: f32) -> u32 {
  let bits = bitcast<u32>(x);
  return select(bits | flow_sign_bit, 0u - bits, flow_f32_is_negative(x));
}

fn flow_f32_comparable(a: f32, b: f32) -> bool {
  return max(flow_f32_size(a), flow_f32_size(b)) <= flow_f32_infinite;
}

fn flow_f32_lt(a: f32, b: f32) -> i32 {
  return i32(flow_f32_comparable(a, b) & (flow_f32_rank(a) < flow_f32_rank(b)));
}

fn flow_f32_le(a: f32, b: f32) -> i32 {
  return i32(flow_f32_comparable(a, b) & (flow_f32_rank(a) <= flow_f32_rank(b)));
}

fn flow_f32_eq(a: f32, b: f32) -> i32 {
  return i32(flow_f32_comparable(a, b) & (flow_f32_rank(a) == flow_f32_rank(b)));
}

// Orders -infinity < -0 < +0 < infinity < NaN. The subtraction wraps negative NaNs round to the top.
fn flow_f32_max_key(x: f32) -> u32 {
  let flip = bitcast<u32>(bitcast<i32>(x) >> 31u) | flow_sign_bit;
  return (bitcast<u32>(x) ^ flip) - 0x007fffffu;
}

fn flow_f32_max(a: f32, b: f32) -> f32 {
  return flow_f32_where(i32(flow_f32_max_key(a) >= flow_f32_max_key(b)), a, b);
}

fn flow_f32_min(a: f32, b: f32) -> f32 {
  return flow_f32_neg(flow_f32_max(flow_f32_neg(a), flow_f32_neg(b)));
}
`;
