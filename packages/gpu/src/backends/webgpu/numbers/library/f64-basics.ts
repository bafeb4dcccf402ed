// Signs, classes, order and floor of f64, which is held as (low word, high word).

export const f64Basics = /* wgsl */ `
const flow_f64_infinite = 0x7ff00000u;
const flow_f64_one = vec2u(0u, 0x3ff00000u);
const flow_f64_nan = vec2u(0u, 0x7ff80000u);

// One word that tells the class: 0 for zero, flow_f64_infinite for infinity, and more for NaN.
fn flow_f64_size(x: vec2u) -> u32 {
  return (x.y & ~flow_sign_bit) | min(x.x, 1u);
}

// The biased exponent.
fn flow_f64_field(x: vec2u) -> i32 {
  return i32((x.y & ~flow_sign_bit) >> 20u);
}

fn flow_f64_is_negative(x: vec2u) -> bool {
  return x.y >= flow_sign_bit;
}

fn flow_f64_is_zero(x: vec2u) -> bool {
  return flow_f64_size(x) == 0u;
}

fn flow_f64_is_nan(x: vec2u) -> bool {
  return flow_f64_size(x) > flow_f64_infinite;
}

fn flow_f64_is_finite(x: vec2u) -> bool {
  return flow_f64_field(x) != 0x7ff;
}

fn flow_f64_neg(x: vec2u) -> vec2u {
  return vec2u(x.x, x.y ^ flow_sign_bit);
}

fn flow_f64_abs(x: vec2u) -> vec2u {
  return vec2u(x.x, x.y & ~flow_sign_bit);
}

// Rises with x, and is the same for both zeros.
fn flow_f64_rank(x: vec2u) -> vec2u {
  return select(flow_f64_neg(x), flow_u64_sub(vec2u(), x), flow_f64_is_negative(x));
}

fn flow_f64_comparable(a: vec2u, b: vec2u) -> bool {
  return max(flow_f64_size(a), flow_f64_size(b)) <= flow_f64_infinite;
}

fn flow_f64_lt(a: vec2u, b: vec2u) -> i32 {
  return i32(flow_f64_comparable(a, b) & flow_u64_less(flow_f64_rank(a), flow_f64_rank(b)));
}

fn flow_f64_le(a: vec2u, b: vec2u) -> i32 {
  return i32(flow_f64_comparable(a, b) & !flow_u64_less(flow_f64_rank(b), flow_f64_rank(a)));
}

fn flow_f64_eq(a: vec2u, b: vec2u) -> i32 {
  return i32(flow_f64_comparable(a, b) & all(flow_f64_rank(a) == flow_f64_rank(b)));
}

// Orders -infinity < -0 < +0 < infinity < NaN. The subtraction wraps negative NaNs round to the top.
fn flow_f64_max_key(x: vec2u) -> vec2u {
  let ordered = select(flow_f64_neg(x), ~x, flow_f64_is_negative(x));
  return flow_u64_sub(ordered, vec2u(0xffffffffu, 0x000fffffu));
}

fn flow_f64_max(a: vec2u, b: vec2u) -> vec2u {
  return select(a, b, flow_u64_less(flow_f64_max_key(a), flow_f64_max_key(b)));
}

fn flow_f64_min(a: vec2u, b: vec2u) -> vec2u {
  return flow_f64_neg(flow_f64_max(flow_f64_neg(a), flow_f64_neg(b)));
}

fn flow_f64_floor(x: vec2u) -> vec2u {
  let negative = flow_f64_is_negative(x);
  let fractionBits = u32(clamp(1075 - flow_f64_field(x), 0, 53));
  let whole = flow_u64_far_left(vec2u(0xffffffffu), fractionBits);
  let cut = select(x, flow_u64_add(x, ~whole), negative) & whole;
  let belowOne = select(vec2u(), flow_f64_neg(flow_f64_one), negative);
  return select(select(cut, belowOne, fractionBits == 53u), x, flow_f64_is_zero(x));
}
`;
