// Taking an f64 apart, and rounding a result back into one.

export const f64Parts = /* wgsl */ `
// The size of an operand: significand * 2^(exponent - 1075), with the leading 1 at bit 52.
struct flow_Operand {
  significand: vec2u,
  exponent: i32,
}

// The size of a result: significand * 2^(exponent - 1085), with the leading 1 at bit 63 and a sticky
// bit 0. The exponent is one less than its field will be, because packing adds the leading 1 to it.
// A subnormal result has exponent 0 and no leading 1.
struct flow_Unrounded {
  significand: vec2u,
  exponent: i32,
}

const flow_unrounded_infinity = flow_Unrounded(vec2u(0u, 0x80000000u), 0x7fe);
const flow_unrounded_nan = flow_Unrounded(vec2u(0u, 0xc0000000u), 0x7fe);

fn flow_f64_unpack_normal(x: vec2u) -> flow_Operand {
  return flow_Operand(vec2u(x.x, (x.y & 0x000fffffu) | 0x00100000u), flow_f64_field(x));
}

// Leaves a subnormal without its leading 1.
fn flow_f64_unpack_as_stored(x: vec2u) -> flow_Operand {
  let exponent = max(flow_f64_field(x), 1);
  return flow_Operand(vec2u(x.x, flow_f64_abs(x).y - (u32(exponent - 1) << 20u)), exponent);
}

fn flow_f64_unpack(x: vec2u) -> flow_Operand {
  let stored = flow_f64_unpack_as_stored(x);
  let shift = flow_u64_leading_zeros(stored.significand) - 11u;
  return flow_Operand(flow_u64_far_left(stored.significand, shift), stored.exponent - i32(shift));
}

// For a significand whose leading 1 is at bit 63 or 62.
fn flow_f64_unrounded(significand: vec2u, exponent: i32) -> flow_Unrounded {
  let shift = 1u - (significand.y >> 31u);
  return flow_Unrounded(flow_u64_left(significand, shift), exponent - i32(shift));
}

// Brings any exponent into range, unless the operands already make the result zero or infinite.
// One that they make both, like 0 * infinity, is NaN.
fn flow_f64_settle(result: flow_Unrounded, zero: bool, infinite: bool) -> flow_Unrounded {
  let exponent = max(result.exponent, 0);
  let shifted = flow_u64_right_sticky(result.significand, u32(exponent - result.exponent));
  var settled = flow_Unrounded(shifted, exponent);
  if exponent >= 0x7fe { settled = flow_unrounded_infinity; }
  if zero { settled = flow_Unrounded(); }
  if infinite { settled = flow_unrounded_infinity; }
  if zero & infinite { settled = flow_unrounded_nan; }
  return settled;
}

// Rounds to nearest even, with the sign of the top bit of signWord. A carry runs on into the
// exponent, which is right from subnormal to normal and from the largest number to infinity.
fn flow_f64_pack(signWord: u32, result: flow_Unrounded) -> vec2u {
  let bits = result.significand;
  let head = (signWord & flow_sign_bit) + (u32(result.exponent) << 20u);
  let cut = vec2u((bits.y << 21u) | (bits.x >> 11u), head + (bits.y >> 11u));
  let up = ((bits.x & 0x7ffu) + 0x3ffu + (cut.x & 1u)) >> 11u;
  return flow_u64_add(cut, vec2u(up, 0u));
}
`;
