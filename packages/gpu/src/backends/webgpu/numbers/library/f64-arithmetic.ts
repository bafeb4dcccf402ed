// IEEE binary64 addition and multiplication, in integers. These two are the inner loop of every f64
// kernel, so ordinary operands run straight through, and all else is patched up on the side.

export const f64Arithmetic = /* wgsl */ `
// a + b or a - b, where a >= b and a's lowest bit is clear, so that it can take the 1 of ~b + 1.
fn flow_add_or_subtract(a: vec2u, b: vec2u, subtract: bool) -> vec2u {
  let flip = select(0u, 0xffffffffu, subtract);
  return flow_u64_add(vec2u(a.x - flip, a.y), b ^ vec2u(flip));
}

fn flow_f64_add(a: vec2u, b: vec2u) -> vec2u {
  let swap = flow_u64_less(flow_f64_abs(a), flow_f64_abs(b));
  let larger = select(a, b, swap);
  let smaller = select(b, a, swap);
  let opposite = flow_f64_is_negative(a ^ b);
  let x = flow_f64_unpack_as_stored(larger);
  let y = flow_f64_unpack_as_stored(smaller);

  // Ten guard bits below, and one above for the carry.
  let gap = u32(x.exponent - y.exponent);
  let aligned = flow_u64_right_sticky(flow_u64_left(y.significand, 10u), gap);
  let bits = flow_add_or_subtract(flow_u64_left(x.significand, 10u), aligned, opposite);
  var sum = flow_Unrounded(bits, x.exponent);
  var signWord = larger.y;

  if (bits.y == 0u) | (x.exponent >= 0x7fe) {
    if bits.y == 0u { sum = flow_f64_raise(sum, 31u); }
    if all(bits == vec2u()) {
      sum.exponent = 0;
      signWord = a.y & b.y;
    }
    if x.exponent + i32(bits.y >> 31u) >= 0x7ff { sum = flow_unrounded_infinity; }
    if flow_f64_is_nan(larger) | (opposite & (y.exponent == 0x7ff)) { sum = flow_unrounded_nan; }
  }
  return flow_f64_pack(signWord, flow_f64_raise(sum, flow_leading_zeros(sum.significand.y)));
}

// Shifts left by up to 31 bits, stopping where the result turns out subnormal.
fn flow_f64_raise(result: flow_Unrounded, bits: u32) -> flow_Unrounded {
  let shift = min(bits, u32(result.exponent));
  return flow_Unrounded(flow_u64_left(result.significand, shift), result.exponent - i32(shift));
}

fn flow_f64_sub(a: vec2u, b: vec2u) -> vec2u {
  return flow_f64_add(a, flow_f64_neg(b));
}

// Digits of 14 bits, lowest first: four of their products and a carry fit in one word.
fn flow_digits(x: vec2u) -> vec4u {
  return vec4u(vec3u(x.x, x.x >> 14u, (x.x >> 28u) | (x.y << 4u)) & vec3u(0x3fffu), x.y >> 10u);
}

// The top 64 of the 106 bits of a product of significands, sticky. It is long multiplication, where
// each column is a chain of multiply-adds.
fn flow_significand_product(x: vec2u, y: vec2u) -> vec2u {
  let a = flow_digits(x);
  let b = flow_digits(y);
  let column0 = a.x * b.x;
  let column1 = (column0 >> 14u) + a.x * b.y + a.y * b.x;
  let column2 = (column1 >> 14u) + a.x * b.z + a.y * b.y + a.z * b.x;
  let column3 = (column2 >> 14u) + a.x * b.w + a.y * b.z + a.z * b.y + a.w * b.x;
  let column4 = (column3 >> 14u) + a.y * b.w + a.z * b.z + a.w * b.y;
  let column5 = (column4 >> 14u) + a.z * b.w + a.w * b.z;
  let low = (column3 & 0x3fffu) | ((column4 & 0x3fffu) << 14u) | (column5 << 28u);
  let high = (column5 >> 4u) + ((a.w * b.w) << 10u);
  return flow_u64_sticky(vec2u(low, high), (column0 | column1 | column2) & 0x3fffu);
}

// a * b * 2^power, rounded once.
fn flow_f64_scaled_product(a: vec2u, b: vec2u, power: i32) -> vec2u {
  var x = flow_f64_unpack_normal(a);
  var y = flow_f64_unpack_normal(b);
  let bias = power - 1023;
  // Unsigned, each of these is out of range at either end.
  let operands = max(u32(x.exponent - 1), u32(y.exponent - 1));
  let rare = max(operands, u32(x.exponent + y.exponent + bias - 1)) >= 0x7fdu;
  if rare {
    x = flow_f64_unpack(a);
    y = flow_f64_unpack(b);
  }
  let bits = flow_significand_product(x.significand, y.significand);
  var product = flow_f64_unrounded(bits, x.exponent + y.exponent + bias);
  if rare {
    let zero = flow_f64_is_zero(a) | flow_f64_is_zero(b) | !flow_f64_comparable(a, b);
    product = flow_f64_settle(product, zero, !flow_f64_is_finite(a) | !flow_f64_is_finite(b));
  }
  return flow_f64_pack(a.y ^ b.y, product);
}

fn flow_f64_mul(a: vec2u, b: vec2u) -> vec2u {
  return flow_f64_scaled_product(a, b, 0);
}
`;
