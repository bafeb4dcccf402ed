// sin, cos and atan2 of any f64. Each is worked out in long floats, and rounded once.

export const f64Trigonometry = /* wgsl */ `
const flow_long_half_pi = flow_Long(vec3u(0xc4c6628bu, 0x2168c234u, 0xc90fdaa2u), 1, false);

// The binary digits of 2 / pi, after two words for those before the point.
const flow_long_two_over_pi = array<u32, 40>(
  0u, 0u, 0xa2f9836eu, 0x4e441529u, 0xfc2757d1u, 0xf534ddc0u, 0xdb629599u, 0x3c439041u,
  0xfe5163abu, 0xdebbc561u, 0xb7246e3au, 0x424dd2e0u, 0x06492eeau, 0x09d1921cu, 0xfe1deb1cu, 0xb129a73eu,
  0xe88235f5u, 0x2ebb4484u, 0xe99c7026u, 0xb45f7e41u, 0x3991d639u, 0x835339f4u, 0x9c845f8bu, 0xbdf9283bu,
  0x1ff897ffu, 0xde05980fu, 0xef2f118bu, 0x5a0a6d1fu, 0x6d367ecfu, 0x27cb09b7u, 0x4f463f66u, 0x9e5fea2du,
  0x7527bac7u, 0xebe5f17bu, 0x3d0739f7u, 0x8a5292eau, 0x6bfb5fb1u, 0x1f8d5d08u, 0x56033046u, 0xfc7b6babu,
);

// |x| / (pi / 2) modulo 4, with 126 bits after the point, for |x| >= 1/2 (Payne and Hanek's method).
// Digits of 2 / pi before the 192 used here would add only whole turns.
fn flow_f64_quarter_turns(x: vec2u) -> vec4u {
  let significand = flow_f64_unpack_normal(x).significand;
  let first = u32(flow_f64_field(x) - 1013);
  let last = (first >> 5u) + 5u;
  var turns = vec4u();
  var carry = vec2u();
  for (var i = 0u; i < 6u; i++) {
    let words = vec2u(flow_long_two_over_pi[last - i + 1u], flow_long_two_over_pi[last - i]);
    let digits = flow_u64_left(words, first & 31u).y;
    let low = flow_u64_add(flow_wide_product(significand.x, digits), vec2u(carry.x, 0u));
    let high = flow_u64_add(flow_wide_product(significand.y, digits), vec2u(carry.y, 0u));
    carry = flow_u64_add(high, vec2u(low.y, 0u));
    turns = vec4u(turns.yzw, low.x);
  }
  return turns;
}

// |x| = steps * pi / 2 + rest, but for whole turns.
fn flow_angle_parts(x: vec2u) -> flow_Reduced {
  let belowQuarterPi = 0x3fe921fbu;
  if flow_f64_abs(x).y < belowQuarterPi { return flow_Reduced(0, flow_long_from_f64(flow_f64_abs(x))); }
  let turns = flow_f64_quarter_turns(x);
  let negative = (turns.w & 0x20000000u) != 0u;
  let size = select(turns, ~turns, negative) & vec4u(vec3u(0xffffffffu), 0x3fffffffu);
  // No f64 comes within 2^-62 quarter turns of a multiple of pi / 2, so 64 bits at least are left.
  let near = size.w == 0u;
  let fraction = flow_long(select(size.yzw, size.xyz, near), select(2, -30, near), negative);
  return flow_Reduced(i32(turns.w >> 30u) + i32(negative), flow_long_mul(fraction, flow_long_half_pi));
}

// sin(|x| + quarters * pi / 2)
fn flow_f64_shifted_sine(x: vec2u, quarters: i32) -> vec2u {
  if !flow_f64_is_finite(x) { return flow_f64_nan; }
  let parts = flow_angle_parts(x);
  let r = parts.rest;
  let quadrant = parts.steps + quarters;
  let cosine = (quadrant & 1) != 0;
  var value = flow_circle_series(flow_long_neg_if(flow_long_mul(r, r), true), cosine);
  if !cosine { value = flow_long_mul(r, value); }
  return flow_long_to_f64(flow_long_neg_if(value, (quadrant & 2) != 0));
}

fn flow_f64_sin(x: vec2u) -> vec2u {
  return flow_f64_shifted_sine(x, select(0, 2, flow_f64_is_negative(x)));
}

fn flow_f64_cos(x: vec2u) -> vec2u {
  return flow_f64_shifted_sine(x, 1);
}

// atan(0), atan(1/4) ... atan(1), with 96 bits after the point.
const flow_known_arcs = array<vec3u, 5>(
  vec3u(), vec3u(0x5b71e7bdu, 0x5901bac5u, 0x3eb6ebf2u), vec3u(0xb7f222f6u, 0x86ed3da2u, 0x76b19c15u),
  vec3u(0x19a87f2au, 0x34f70924u, 0xa4bc7d19u), flow_long_half_pi.bits,
);

// For 0 <= y <= x, and c the quarter nearest to y / x, atan(y / x) = atan(c) + atan((y - cx) / (x + cy)).
fn flow_long_arc(y: flow_Long, x: flow_Long) -> flow_Long {
  let eighths = (y.bits.z >> u32(min(x.power - y.power, 31))) / (x.bits.z >> 3u);
  let quarters = (eighths + 1u) >> 1u;
  let c = flow_long(vec3u(0u, 0u, quarters), 30, false);
  let s = flow_long_div(flow_long_sub(y, flow_long_mul(c, x)), flow_long_add(x, flow_long_mul(c, y)));
  let rest = flow_long_mul(s, flow_arc_series(flow_long_neg_if(flow_long_mul(s, s), true)));
  return flow_long_add(flow_long(flow_known_arcs[quarters], 0, false), rest);
}

fn flow_f64_atan2(y: vec2u, x: vec2u) -> vec2u {
  if !flow_f64_comparable(y, x) { return flow_f64_nan; }
  let steep = flow_u64_less(flow_f64_abs(x), flow_f64_abs(y));
  let smaller = flow_f64_abs(select(y, x, steep));
  let larger = flow_f64_abs(select(x, y, steep));
  var arc = flow_long_from_i32(0);
  if !flow_f64_is_zero(smaller) & (flow_f64_is_finite(smaller) == flow_f64_is_finite(larger)) {
    arc = flow_long_arc(flow_long_from_f64(smaller), flow_long_from_f64(larger));
  }
  let left = flow_f64_is_negative(x);
  let axis = flow_long_mul(flow_long_from_i32(select(2 * i32(left), 1, steep)), flow_long_half_pi);
  let angle = flow_long_add(axis, flow_long_neg_if(arc, steep != left));
  return flow_long_to_f64(flow_long_neg_if(angle, flow_f64_is_negative(y)));
}
`;
