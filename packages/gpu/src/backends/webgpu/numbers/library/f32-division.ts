// f32 division and square root. The hardware's are approximate, and its division need not work for
// divisors above 2^126. Both are therefore done on significands, where nothing can overflow or
// underflow, and corrected by their remainder.

export const f32Division = /* wgsl */ `
// x - a * b, where that product is close to x. WGSL's fma may round the product, so it cannot serve.
fn flow_f32_remainder(x: f32, a: f32, b: f32) -> f32 {
  let p = flow_split(a);
  let q = flow_split(b);
  var left = flow_pin(x - p.x * q.x);
  left = flow_pin(left - p.x * q.y);
  left = flow_pin(left - p.y * q.x);
  return flow_pin(left - p.y * q.y);
}

fn flow_f32_quotient(a: f32, b: f32) -> f32 {
  let estimate = flow_pin(a / b);
  let improved = estimate + flow_pin(flow_f32_remainder(a, estimate, b) / b);
  return select(estimate, improved, flow_f32_is_normal(estimate));
}

fn flow_f32_root(x: f32) -> f32 {
  let estimate = flow_pin(sqrt(x));
  return estimate + flow_pin(flow_f32_remainder(x, estimate, estimate) * (0.5 / estimate));
}

// x / 2^power, done on the exponent field.
fn flow_f32_lowered(x: f32, power: i32) -> f32 {
  return bitcast<f32>(bitcast<i32>(x) - (power << 23u));
}

// Zeros, infinities and NaN go through unscaled. The pin keeps x / x from becoming 1.
fn flow_f32_div(a: f32, b: f32) -> f32 {
  let above = select(0, flow_f32_exponent(a), flow_f32_is_normal(a));
  let below = select(0, flow_f32_exponent(b), flow_f32_is_normal(b));
  let divisor = flow_pin(flow_f32_lowered(b, below));
  return flow_f32_scale(flow_f32_quotient(flow_f32_lowered(a, above), divisor), above - below);
}

fn flow_f32_sqrt(x: f32) -> f32 {
  let half = flow_f32_exponent(x) >> 1u;
  var root = flow_f32_lowered(flow_f32_root(flow_f32_lowered(x, 2 * half)), -half);
  root = select(x, root, flow_is_finite(x));
  root = select(root, flow_nan(), flow_f32_is_negative(x));
  return select(root, bitcast<f32>(bitcast<u32>(x) & flow_sign_bit), flow_f32_is_tiny(x));
}
`;
