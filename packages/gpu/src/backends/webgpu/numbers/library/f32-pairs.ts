// A finite number as the sum of two f32, (rounded value, what rounding lost): about 44 bits, for the
// inside of exp and pow. Every step is pinned, since by algebra the lost part is always zero.

export const f32Pairs = /* wgsl */ `
fn flow_exact_sum(a: f32, b: f32) -> vec2f {
  let sum = flow_pin(a + b);
  let fromB = flow_pin(sum - a);
  let fromA = flow_pin(sum - fromB);
  return vec2f(sum, flow_pin(flow_pin(a - fromA) + flow_pin(b - fromB)));
}

// Two parts of 12 bits each, so that products of parts are exact.
fn flow_split(x: f32) -> vec2f {
  let high = bitcast<f32>(bitcast<u32>(x) & 0xfffff000u);
  return vec2f(high, flow_pin(x - high));
}

fn flow_exact_product(a: f32, b: f32) -> vec2f {
  let x = flow_split(a);
  let y = flow_split(b);
  let product = flow_pin(a * b);
  var lost = flow_pin(x.x * y.x - product);
  lost = flow_pin(x.x * y.y + lost);
  lost = flow_pin(x.y * y.x + lost);
  return vec2f(product, flow_pin(x.y * y.y + lost));
}

fn flow_pair_add(a: vec2f, b: vec2f) -> vec2f {
  let sum = flow_exact_sum(a.x, b.x);
  return vec2f(sum.x, flow_pin(sum.y + a.y + b.y));
}

fn flow_pair_mul(a: vec2f, b: vec2f) -> vec2f {
  let product = flow_exact_product(a.x, b.x);
  return vec2f(product.x, flow_pin(product.y + a.x * b.y + a.y * b.x));
}

fn flow_pair_div(a: f32, b: vec2f) -> vec2f {
  let estimate = flow_pin(a / b.x);
  let back = flow_pair_mul(vec2f(estimate, 0.0), b);
  return vec2f(estimate, flow_pin(flow_pin(a - back.x) - back.y) / b.x);
}
`;
