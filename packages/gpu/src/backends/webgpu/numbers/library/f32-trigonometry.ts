// sin, cos and atan2 of any f32. WGSL promises only 11 bits, and of sin and cos only between -pi and pi.

export const f32Trigonometry = /* wgsl */ `
// The binary digits of 2 / pi, after one word for those before the point.
const flow_two_over_pi = array<u32, 8>(
  0u, 0xa2f9836eu, 0x4e441529u, 0xfc2757d1u, 0xf534ddc0u, 0xdb629599u, 0x3c439041u, 0xfe5163abu,
);

// 32 of those digits, from the given one on.
fn flow_two_over_pi_from(digit: u32) -> u32 {
  let word = digit >> 5u;
  return flow_u64_left(vec2u(flow_two_over_pi[word + 1u], flow_two_over_pi[word]), digit & 31u).y;
}

// |x| / (pi / 2) modulo 4, with 62 bits after the point, for |x| >= 1/2 (Payne and Hanek's method).
// Digits of 2 / pi before the 96 used here would add only whole turns.
fn flow_quarter_turns(x: f32) -> vec2u {
  let significand = flow_f32_significand(x);
  let first = u32(max(flow_f32_exponent(x), -1) + 7);
  let high = significand * flow_two_over_pi_from(first);
  let middle = flow_wide_product(significand, flow_two_over_pi_from(first + 32u));
  let low = flow_wide_product(significand, flow_two_over_pi_from(first + 64u));
  return flow_u64_add(middle, vec2u(low.y, high));
}

// The angle, in radians, of a signed fraction of a quarter turn with 64 bits after the point.
fn flow_radians(fraction: vec2u) -> f32 {
  let negative = fraction.y >= flow_sign_bit;
  let size = select(fraction, ~fraction, negative);
  // No f32 comes within 2^-31 quarter turns of a multiple of pi / 2, so the high word is never 0.
  let zeros = flow_leading_zeros(size.y);
  let halfPi = 0xc90fdaa2u;
  let angle = flow_wide_product(flow_u64_left(size, zeros).y, halfPi).y;
  return flow_f32_neg_if(f32(i32(angle >> 1u)) * flow_f32_two_to(-30 - i32(zeros)), negative);
}

// sin(|x| + quarters * pi / 2), by Taylor series around the nearest multiple of pi / 2.
fn flow_shifted_sine(x: f32, quarters: u32) -> f32 {
  let turns = flow_quarter_turns(x);
  let small = flow_f32_size(x) < bitcast<u32>(0.785f);
  let quadrant = quarters + select((turns.y + 0x20000000u) >> 30u, 0u, small);
  let r = flow_pin(select(flow_radians(flow_u64_left(turns, 2u)), flow_f32_abs(x), small));
  let z = r * r;
  let odd = 1.0 / 6 - z * (1.0 / 120 - z * (1.0 / 5040 - z * (1.0 / 362880)));
  let even = 0.5 - z * (1.0 / 24 - z * (1.0 / 720 - z * (1.0 / 40320 - z * (1.0 / 3628800))));
  let value = select(r - flow_pin(r * z * odd), 1.0 - z * even, (quadrant & 1u) != 0u);
  return select(flow_nan(), flow_f32_neg_if(value, (quadrant & 2u) != 0u), flow_is_finite(x));
}

fn flow_f32_sin(x: f32) -> f32 {
  return flow_f32_neg_if(flow_shifted_sine(x, 0u), flow_f32_is_negative(x));
}

fn flow_f32_cos(x: f32) -> f32 {
  return flow_shifted_sine(x, 1u);
}

// The angle is some eighths of a turn, plus or minus atan(s) for |s| <= 1/2, by its Taylor series.
fn flow_f32_atan2(y: f32, x: f32) -> f32 {
  let steep = flow_f32_size(x) < flow_f32_size(y);
  let smaller = bitcast<f32>(min(flow_f32_size(x), flow_f32_size(y)));
  let larger = bitcast<f32>(max(flow_f32_size(x), flow_f32_size(y)));
  var ratio = flow_f32_where(i32(flow_is_finite(smaller)), flow_f32_div(smaller, larger), 1.0);
  ratio = flow_f32_where(i32(flow_f32_is_tiny(smaller)), 0.0, ratio);
  let diagonal = ratio > 0.5;
  let s = flow_pin(select(ratio, flow_pin(ratio - 1.0) / flow_pin(ratio + 1.0), diagonal));
  let z = s * s;
  let high = 1.0 / 13 - z * (1.0 / 15 - z * (1.0 / 17 - z * (1.0 / 19 - z * (1.0 / 21 - z * (1.0 / 23)))));
  let tail = s * z * (1.0 / 3 - z * (1.0 / 5 - z * (1.0 / 7 - z * (1.0 / 9 - z * (1.0 / 11 - z * high)))));

  let left = flow_f32_is_negative(x);
  let back = steep != left;
  let eighths = f32(select(4 * i32(left), 2, steep) + select(1, -1, back) * i32(diagonal));
  // The high part has 21 bits, so that its product is exact.
  let quarterPi = vec2f(0.785398006439209, 1.5695823932524066e-07);
  let arc = flow_f32_neg_if(s, back) + flow_pin(eighths * quarterPi.y - flow_f32_neg_if(tail, back));
  let angle = flow_f32_abs(eighths * quarterPi.x + flow_pin(arc));
  return select(flow_nan(), flow_f32_neg_if(angle, flow_f32_is_negative(y)), flow_f32_comparable(y, x));
}
`;
