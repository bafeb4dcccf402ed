// exp, log and their relatives in f32. WGSL's own lose digits as the argument grows (exp, pow) or as the
// result nears zero (log, tanh), and leave special values to the driver.

export const f32Exponentials = /* wgsl */ `
// The high part has 15 bits, so that its product with any exponent is exact.
const flow_ln2 = vec2f(0.693145751953125, 1.4286068203094173e-6);

// (k, r, what r lost, tail): e^x = 2^k * e^r with |r| <= ln(2) / 2, and e^r = 1 + r + tail by its Taylor series.
fn flow_exp_reduce(pair: vec2f) -> vec4f {
  let x = clamp(pair, -vec2f(110.0, 1.0), vec2f(110.0, 1.0));
  let k = round(x.x * 1.4426950408889634);
  let reduced = flow_exact_sum(flow_pin(x.x - k * flow_ln2.x), flow_pin(x.y - k * flow_ln2.y));
  let r = reduced.x;
  let high = 1.0 / 120 + r * (1.0 / 720 + r * (1.0 / 5040 + r * (1.0 / 40320)));
  let tail = r * r * (0.5 + r * (1.0 / 6 + r * (1.0 / 24 + r * high)));
  return vec4f(k, reduced, tail);
}

fn flow_exp_of_pair(pair: vec2f) -> f32 {
  let parts = flow_exp_reduce(pair);
  let head = flow_exact_sum(flow_pin(1.0), parts.y);
  return flow_f32_scale(head.x + flow_pin(parts.w + (head.y + parts.z * head.x)), i32(parts.x));
}

// |x| at most the limit, whatever x is: NaN too becomes a number.
fn flow_f32_limited(x: f32, limit: f32) -> f32 {
  let size = min(flow_f32_size(x), bitcast<u32>(limit));
  return bitcast<f32>(size | (bitcast<u32>(x) & flow_sign_bit));
}

fn flow_f32_exp(x: f32) -> f32 {
  return select(flow_exp_of_pair(vec2f(flow_f32_limited(x, 110.0), 0.0)), x, flow_is_nan(x));
}

// 2^k * (e^r - 2^-k). Below -17.4 the result rounds to -1.
fn flow_f32_expm1(x: f32) -> f32 {
  let parts = flow_exp_reduce(vec2f(max(flow_f32_limited(x, 110.0), -17.4), 0.0));
  let k = i32(parts.x);
  let lead = flow_exact_sum(flow_pin(1.0), flow_pin(-flow_f32_two_to(-min(k, 126))));
  let head = flow_exact_sum(lead.x, parts.y);
  let small = parts.w + (head.y + lead.y + parts.z * (1.0 + parts.y));
  let result = flow_f32_scale(head.x + flow_pin(small), k);
  return flow_f32_where(i32(flow_is_nan(x) | flow_f32_is_tiny(x)), x, result);
}

// (f, k) such that |x| = (1 + f) * 2^k, with 1 + f between sqrt(1/2) and sqrt(2).
fn flow_log_reduce(x: f32) -> vec2f {
  let k = (i32(flow_f32_size(x)) - 0x3f3504f3) >> 23u;
  return vec2f(flow_pin(flow_f32_lowered(flow_f32_abs(x), k) - 1.0), f32(k));
}

// With s = f / (2 + f) and z = s^2, ln(1 + f) = s * (2 + z * (2/3 + tail)).
fn flow_log_tail(z: f32) -> f32 {
  return z * (2.0 / 5 + z * (2.0 / 7 + z * (2.0 / 9 + z * (2.0 / 11 + z * (2.0 / 13)))));
}

// ln((1 + f) * 2^k) + extra, where extra is tiny.
fn flow_log_of_reduced(f: f32, k: f32, extra: f32) -> f32 {
  let s = f / (2.0 + f);
  let z = s * s;
  // As 2s = f - s * f, the leading term is the exact f, and the division's error counts for little.
  let small = flow_pin((k * flow_ln2.y + extra) - s * (f - z * (2.0 / 3 + flow_log_tail(z))));
  return k * flow_ln2.x + flow_pin(f + small);
}

fn flow_f32_log(x: f32) -> f32 {
  let reduced = flow_log_reduce(x);
  var result = select(x, flow_log_of_reduced(reduced.x, reduced.y, -0.0), flow_is_finite(x));
  result = select(result, flow_nan(), flow_f32_is_negative(x));
  return select(result, flow_f32_neg(flow_infinity()), flow_f32_is_tiny(x));
}

// Near 0, f is x itself. Elsewhere, what 1 + x loses to rounding is put back.
fn flow_f32_log1p(x: f32) -> f32 {
  let sum = flow_exact_sum(flow_pin(1.0), x);
  let reduced = flow_log_reduce(sum.x);
  let near = reduced.y == 0.0;
  let lost = select(sum.y / sum.x, 0.0, near | (reduced.y > 30.0));
  var result = flow_log_of_reduced(select(reduced.x, x, near), reduced.y, lost);
  result = flow_f32_where(i32(flow_f32_is_normal(x)), result, x);
  let minusOne = bitcast<u32>(-1f);
  result = select(result, flow_nan(), bitcast<u32>(x) > minusOne);
  return select(result, flow_f32_neg(flow_infinity()), bitcast<u32>(x) == minusOne);
}

// ln|x| as a pair, because pow multiplies its error by up to 88.
fn flow_log_as_pair(x: f32) -> vec2f {
  let reduced = flow_log_reduce(x);
  let two = flow_pin(2.0);
  let s = flow_pair_div(reduced.x, flow_exact_sum(two, reduced.x));
  let z = flow_pair_mul(s, s);
  let twoThirds = vec2f(flow_pin(2.0 / 3), -1.9868214925130207e-8);
  let series = flow_pair_add(twoThirds, vec2f(flow_pin(flow_log_tail(z.x + z.y)), 0.0));
  let fraction = flow_pair_mul(s, flow_pair_add(vec2f(two, 0.0), flow_pair_mul(z, series)));
  let whole = flow_exact_sum(flow_pin(reduced.y * flow_ln2.x), flow_pin(reduced.y * flow_ln2.y));
  return flow_pair_add(whole, fraction);
}

// The special cases are those of JavaScript's ** operator.
fn flow_f32_pow(base: f32, exponent: f32) -> f32 {
  // Beyond this limit every exponent is even, and takes any base but 1 out of range.
  let y = flow_f32_limited(exponent, 0x1p32);
  let whole = floor(y) == y;
  let odd = whole & (floor(0.5 * y) != 0.5 * y);
  let negative = flow_f32_is_negative(base);
  let normal = flow_f32_is_normal(base);

  let power = flow_exp_of_pair(flow_pair_mul(flow_log_as_pair(base), vec2f(y, 0.0)));
  let extreme = select(0.0, flow_infinity(), flow_f32_is_tiny(base) == flow_f32_is_negative(y));
  let signed = flow_f32_neg_if(select(extreme, power, normal), negative & odd);

  let oneToInfinity = (flow_f32_size(base) == bitcast<u32>(1f)) & !flow_is_finite(exponent);
  let invalid = !flow_f32_comparable(base, exponent) | oneToInfinity | (negative & normal & !whole);
  return select(select(signed, flow_nan(), invalid), 1.0, flow_f32_is_tiny(exponent));
}

fn flow_f32_tanh(x: f32) -> f32 {
  let size = flow_f32_limited(flow_f32_abs(x), 20.0);
  // Lambert's continued fraction, cut off after 11, less its leading term.
  let z = size * size;
  let ratio = (3465.0 + z * (189.0 + z)) / (10395.0 + z * (4725.0 + z * (210.0 + z)));
  let near = size - flow_pin(size * z * ratio);
  let far = 1.0 - 2.0 / (flow_exp_of_pair(vec2f(2.0 * size, 0.0)) + 1.0);
  let result = flow_f32_neg_if(select(far, near, size < 0.875), flow_f32_is_negative(x));
  return select(result, x, flow_is_nan(x));
}
`;
