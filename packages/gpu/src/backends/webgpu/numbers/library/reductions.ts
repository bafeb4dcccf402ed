// The accumulators of argmin, argmax and norm.

export const reductions = /* wgsl */ `
fn flow_f32_score(x: f32) -> u32 {
  return select(flow_f32_rank(x), 0xffffffffu, flow_is_nan(x));
}

fn flow_f64_score(x: vec2u) -> vec2u {
  return select(flow_f64_rank(x), vec2u(0xffffffffu), flow_f64_is_nan(x));
}

// Candidates are (score, position). The higher score wins, then the earlier position.
fn flow_better(a: vec2u, b: vec2u) -> vec2u {
  return select(a, b, (b.x > a.x) | ((b.x == a.x) & (b.y < a.y)));
}

fn flow_better_wide(a: vec3u, b: vec3u) -> vec3u {
  return select(a, b, flow_u64_less(a.xy, b.xy) | (all(a.xy == b.xy) & (b.z < a.z)));
}

fn flow_first_unless_beaten(first: vec2u, later: vec2u) -> vec2u {
  return select(first, later, later.x > first.x);
}

// An f32 norm sums the squares of x, x * 2^90 and x / 2^90 side by side, with no branch. For up to
// 2^31 elements, one of the three neither overflows nor loses anything that matters to underflow.
fn flow_f32_norm_add(squares: vec3f, x: f32) -> vec3f {
  let scaled = vec3f(x, flow_pin(x * 0x1p90), flow_pin(x * 0x1p-90));
  return squares + scaled * scaled;
}

fn flow_f32_norm_merge(a: vec3f, b: vec3f) -> vec3f {
  return a + b;
}

// WGSL makes an overflow indeterminate, so it is the smallest sum that tells whether the others had one.
fn flow_f32_norm_finish(squares: vec3f) -> f32 {
  var chosen = vec2f(squares.x, 1.0);
  if flow_f32_exponent(squares.x) < -68 { chosen = vec2f(squares.y, 0x1p-90); }
  if flow_f32_exponent(squares.z) >= -60 { chosen = vec2f(squares.z, 0x1p90); }
  return flow_f32_sqrt(chosen.x) * chosen.y;
}

// An f64 norm keeps (sum, largest exponent field so far), and sums the squares of x / 2^(field - 1023).
// This gives the sum for a field at least as large. What would underflow is too small to matter.
fn flow_f64_rescaled_squares(squares: vec3u, field: u32) -> vec2u {
  let drop = 2u * (field - squares.z);
  let lowered = vec2u(squares.x, squares.y - (drop << 20u));
  return select(vec2u(), lowered, i32(drop) < flow_f64_field(squares.xy));
}

fn flow_f64_norm_add(squares: vec3u, x: vec2u) -> vec3u {
  let field = max(squares.z, u32(flow_f64_field(x)));
  let square = flow_f64_scaled_product(x, x, 2 * (1023 - i32(field)));
  return vec3u(flow_f64_add(flow_f64_rescaled_squares(squares, field), square), field);
}

fn flow_f64_norm_merge(a: vec3u, b: vec3u) -> vec3u {
  let field = max(a.z, b.z);
  let sum = flow_f64_add(flow_f64_rescaled_squares(a, field), flow_f64_rescaled_squares(b, field));
  return vec3u(sum, field);
}

fn flow_f64_norm_finish(squares: vec3u) -> vec2u {
  return flow_f64_scaled_product(flow_f64_sqrt(squares.xy), flow_f64_one, i32(squares.z) - 1023);
}
`;
