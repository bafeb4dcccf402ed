// f32 division and square root. The hardware's are approximate, and its division need not work for
// divisors above 2^126. Both are therefore done on significands, where nothing can overflow or
// underflow, and corrected by their remainder where a fused multiply-add gives that exactly.

const corrected = /* wgsl */ `
fn flow_f32_quotient(a: f32, b: f32) -> f32 {
  let estimate = flow_pin(a / b);
  let remainder = flow_pin(fma(-estimate, b, a));
  let improved = fma(remainder, 1.0 / b, estimate);
  return select(estimate, improved, flow_f32_is_normal(estimate));
}

fn flow_f32_root(x: f32) -> f32 {
  let estimate = flow_pin(sqrt(x));
  let remainder = flow_pin(fma(-estimate, estimate, x));
  return fma(remainder, 0.5 / estimate, estimate);
}
`;

const uncorrected = /* wgsl */ `
fn flow_f32_quotient(a: f32, b: f32) -> f32 {
  return a / b;
}

fn flow_f32_root(x: f32) -> f32 {
  return sqrt(x);
}
`;

const wholeRange = /* wgsl */ `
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

export function f32Division(fusedMultiplyAdd: boolean): string {
  return (fusedMultiplyAdd ? corrected : uncorrected) + wholeRange;
}
