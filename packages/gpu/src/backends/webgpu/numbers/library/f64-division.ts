// IEEE binary64 division and square root, in integers.
//
// Both find their result a digit at a time, guessing each from a 16-bit reciprocal. A guess is never
// too high and at most one too low, which the next digit makes up for. The remainder is exact: its
// terms overflow 64 bits, but their difference does not.

export const f64Division = /* wgsl */ `
// The last digit may still be one too low; one more would take the cost from the remainder.
fn flow_finish_digits(digits: vec2u, remainder: vec2u, cost: vec2u) -> vec2u {
  let short = !flow_u64_less(remainder, cost);
  let left = select(remainder, flow_u64_sub(remainder, cost), short);
  return flow_u64_sticky(flow_u64_add(digits, vec2u(u32(short), 0u)), left.x | left.y);
}

// a / b * 2^60, sticky, in five digits of 12 bits. The remainder stays below 2b.
fn flow_significand_quotient(a: vec2u, b: vec2u) -> vec2u {
  let reciprocal = 0xffffffffu / ((b.y >> 5u) + 1u);
  var quotient = vec2u();
  var remainder = a;
  for (var place = 0; place < 5; place++) {
    let digit = ((remainder.y >> 7u) * reciprocal) >> 18u;
    remainder = flow_u64_sub(flow_u64_left(remainder, 12u), flow_u64_times(b, digit));
    quotient = flow_u64_add(flow_u64_left(quotient, 12u), vec2u(digit, 0u));
  }
  return flow_finish_digits(quotient, remainder, b);
}

// The branch also ends a search of Mesa 22's lavapipe, which follows every path from a condition back
// to the uniforms, and would never finish with the quotient of two of them.
fn flow_f64_div(a: vec2u, b: vec2u) -> vec2u {
  let zero = flow_f64_is_zero(a) | !flow_f64_is_finite(b) | flow_f64_is_nan(a);
  let infinite = flow_f64_is_zero(b) | !flow_f64_is_finite(a) | flow_f64_is_nan(b);
  var quotient = flow_Unrounded();
  if !(zero | infinite) {
    let x = flow_f64_unpack(a);
    let y = flow_f64_unpack(b);
    let bits = flow_u64_left(flow_significand_quotient(x.significand, y.significand), 3u);
    quotient = flow_f64_unrounded(bits, x.exponent - y.exponent + 1022);
  }
  return flow_f64_pack(a.y ^ b.y, flow_f64_settle(quotient, zero, infinite));
}

// The whole part of the square root of a word.
fn flow_word_root(x: u32) -> u32 {
  var root = 0u;
  for (var bit = 0x8000u; bit != 0u; bit >>= 1u) {
    let trial = root | bit;
    root = select(root, trial, trial * trial <= x);
  }
  return root;
}

// sqrt(m) * 2^55, sticky, for x = m * 2^52 with m in [1, 4): 16 bits, then four digits of 10.
// With p bits of the root r known after the point, the remainder is (m - r^2) * 2^(55 + p).
fn flow_significand_root(x: vec2u) -> vec2u {
  let start = flow_word_root(flow_u64_left(x, 10u).y);
  let reciprocal = 0xffffffffu / (start + 1u);
  var root = vec2u(0u, start << 8u);
  var remainder = flow_u64_sub(flow_u64_left(x, 18u), vec2u(0u, (start * start) << 8u));
  for (var place = 30; place >= 0; place -= 10) {
    let digit = ((remainder.y >> 11u) * reciprocal) >> 20u;
    let next = flow_u64_add(root, flow_u64_left(vec2u(digit, 0u), u32(place)));
    let taken = flow_u64_times(flow_u64_add(root, next), digit);
    remainder = flow_u64_sub(flow_u64_left(remainder, 10u), taken);
    root = next;
  }
  return flow_finish_digits(root, remainder, flow_u64_left(root, 1u) | vec2u(1u, 0u));
}

fn flow_f64_sqrt(a: vec2u) -> vec2u {
  let x = flow_f64_unpack(a);
  let power = x.exponent - 1023;
  let bits = flow_significand_root(flow_u64_left(x.significand, u32(power & 1)));
  var root = flow_f64_pack(0u, flow_Unrounded(flow_u64_left(bits, 8u), (power >> 1u) + 1022));
  root = select(a, root, flow_f64_is_finite(a));
  root = select(root, flow_f64_nan, flow_f64_is_negative(a));
  return select(root, a, flow_f64_is_zero(a));
}
`;
