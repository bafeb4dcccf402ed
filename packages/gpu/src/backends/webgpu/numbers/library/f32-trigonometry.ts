// sin and cos of any f32. WGSL promises only 11 bits, and those only between -pi and pi.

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
  let significand = (bitcast<u32>(x) & 0x007fffffu) | 0x00800000u;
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
`;
