// exp, log and their relatives in f64. Each is worked out in long floats, and rounded once.

export const f64Exponentials = /* wgsl */ `
const flow_long_ln2 = flow_Long(vec3u(0xc9e3b398u, 0xd1cf79abu, 0xb17217f7u), 0, false);
const flow_f64_infinity = vec2u(0u, flow_f64_infinite);

// e^x = 2^steps * (1 + rest). From 2048 on, all x give the same f64, so they are brought below 4096.
fn flow_exp_parts(given: flow_Long) -> flow_Reduced {
  let x = flow_Long(given.bits, min(given.power, 12), given.negative);
  let halfLog2e = 0xb8aa3b29u;
  let halves = flow_wide_product(x.bits.z, halfLog2e).y >> (u32(30 - x.power) & 31u);
  let size = select(i32(halves + 1u) >> 1u, 0, x.power < -1);
  let steps = select(size, -size, x.negative);
  let r = flow_long_sub(x, flow_long_mul(flow_long_from_i32(steps), flow_long_ln2));
  return flow_Reduced(steps, flow_long_mul(r, flow_exp_series(r)));
}

fn flow_exp_of_parts(parts: flow_Reduced) -> flow_Long {
  return flow_long_scaled(flow_long_add(flow_long_one, parts.rest), parts.steps);
}

fn flow_long_expm1(x: flow_Long) -> flow_Long {
  let parts = flow_exp_parts(x);
  if parts.steps == 0 { return parts.rest; }
  return flow_long_sub(flow_exp_of_parts(parts), flow_long_one);
}

fn flow_f64_exp(x: vec2u) -> vec2u {
  if flow_f64_is_nan(x) { return x; }
  return flow_long_to_f64(flow_exp_of_parts(flow_exp_parts(flow_long_from_f64(x))));
}

fn flow_f64_expm1(x: vec2u) -> vec2u {
  if flow_f64_is_nan(x) | flow_f64_is_zero(x) { return x; }
  return flow_long_to_f64(flow_long_expm1(flow_long_from_f64(x)));
}

fn flow_f64_tanh(x: vec2u) -> vec2u {
  if flow_f64_is_nan(x) | flow_f64_is_zero(x) { return x; }
  let grown = flow_long_expm1(flow_long_scaled(flow_long_from_f64(x), 1));
  return flow_long_to_f64(flow_long_div(grown, flow_long_add(grown, flow_long_two)));
}

// |x| = 2^steps * (1 + rest), with 1 + rest between sqrt(1/2) and sqrt(2).
fn flow_log_parts(x: flow_Long) -> flow_Reduced {
  let power = i32(x.bits.z < 0xb504f334u);
  return flow_Reduced(x.power - power, flow_long_sub(flow_Long(x.bits, power, false), flow_long_one));
}

// ln(1 + f) = 2 * atanh(f / (2 + f)).
fn flow_log_of_parts(parts: flow_Reduced) -> flow_Long {
  let s = flow_long_div(parts.rest, flow_long_add(flow_long_two, parts.rest));
  let fraction = flow_long_mul(flow_long_scaled(s, 1), flow_arc_series(flow_long_mul(s, s)));
  return flow_long_add(flow_long_mul(flow_long_from_i32(parts.steps), flow_long_ln2), fraction);
}

fn flow_f64_log(x: vec2u) -> vec2u {
  if flow_f64_is_zero(x) { return flow_f64_neg(flow_f64_infinity); }
  if flow_f64_is_negative(x) | !flow_f64_is_finite(x) {
    return select(x, flow_f64_nan, flow_f64_is_negative(x));
  }
  return flow_long_to_f64(flow_log_of_parts(flow_log_parts(flow_long_from_f64(x))));
}

fn flow_f64_log1p(x: vec2u) -> vec2u {
  if flow_f64_is_negative(x) & (flow_f64_field(x) >= 1023) {
    return select(flow_f64_nan, flow_f64_neg(flow_f64_infinity), all(flow_f64_neg(x) == flow_f64_one));
  }
  if flow_f64_is_zero(x) | !flow_f64_is_finite(x) { return x; }
  let excess = flow_long_from_f64(x);
  var parts = flow_log_parts(flow_long_add(flow_long_one, excess));
  if parts.steps == 0 { parts.rest = excess; }
  return flow_long_to_f64(flow_log_of_parts(parts));
}

// Whether x is a multiple of 2^power, for a power of 0 or 1.
fn flow_is_multiple(x: flow_Long, power: i32) -> bool {
  let whole = x.power - power;
  return (whole > 0) & ((whole >= 53) | all(flow_u64_far_left(x.bits.yz, u32(whole) & 63u) == vec2u()));
}

// The special cases are those of JavaScript's ** operator.
fn flow_f64_pow(base: vec2u, exponent: vec2u) -> vec2u {
  if flow_f64_is_zero(exponent) { return flow_f64_one; }
  let y = flow_long_from_f64(exponent);
  let whole = flow_is_multiple(y, 0);
  let negative = flow_f64_is_negative(base);
  let ordinary = flow_f64_is_finite(base) & !flow_f64_is_zero(base);

  var size = select(vec2u(), flow_f64_infinity, flow_f64_is_zero(base) == y.negative);
  if ordinary {
    let logarithm = flow_log_of_parts(flow_log_parts(flow_long_from_f64(base)));
    size = flow_long_to_f64(flow_exp_of_parts(flow_exp_parts(flow_long_mul(y, logarithm))));
  }
  let signed = select(size, flow_f64_neg(size), negative & whole & !flow_is_multiple(y, 1));

  let oneToInfinity = all(flow_f64_abs(base) == flow_f64_one) & !flow_f64_is_finite(exponent);
  let invalid = !flow_f64_comparable(base, exponent) | oneToInfinity | (negative & ordinary & !whole);
  return select(signed, flow_f64_nan, invalid);
}
`;
