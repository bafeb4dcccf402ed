// JavaScript's % on floats, which is always exact: long division that keeps only the remainder.

export const remainders = /* wgsl */ `
// Each digit is guessed as in division, so the remainder stays below 2b until the end.
fn flow_f64_rem(a: vec2u, b: vec2u) -> vec2u {
  if !flow_f64_is_finite(a) | flow_f64_is_zero(b) | flow_f64_is_nan(b) { return flow_f64_nan; }
  if flow_u64_less(flow_f64_abs(a), flow_f64_abs(b)) { return a; }
  let x = flow_f64_unpack(a);
  let y = flow_f64_unpack(b);
  let reciprocal = 0xffffffffu / ((y.significand.y >> 5u) + 1u);
  var left = x.significand;
  for (var gap = x.exponent - y.exponent; gap > 0; gap -= 12) {
    let bits = u32(min(gap, 12));
    let digit = ((left.y >> 7u) * reciprocal) >> (30u - bits);
    left = flow_u64_sub(flow_u64_left(left, bits), flow_u64_times(y.significand, digit));
  }
  left = select(flow_u64_sub(left, y.significand), left, flow_u64_less(left, y.significand));
  return flow_long_to_f64(flow_long(vec3u(0u, left), y.exponent - 1011, flow_f64_is_negative(a)));
}

fn flow_f32_rem(a: f32, b: f32) -> f32 {
  if !flow_is_finite(a) | flow_f32_is_tiny(b) | flow_is_nan(b) { return flow_nan(); }
  if flow_f32_size(a) < flow_f32_size(b) { return a; }
  let divisor = flow_f32_significand(b);
  var left = flow_f32_significand(a);
  // The first pass divides even if the exponents are equal.
  for (var gap = flow_f32_exponent(a) - flow_f32_exponent(b); gap >= 0; gap -= 8) {
    left = (left << u32(min(gap, 8))) % divisor;
  }
  let size = flow_f32_scale(f32(left), flow_f32_exponent(b) - 23);
  return flow_f32_neg_if(size, flow_f32_is_negative(a));
}
`;
