// Unsigned 64-bit integers as (low word, high word). WGSL has neither a carry flag nor a wide product.
//
// Throughout the library, booleans are joined with & and |, because && and || compile to branches.

export const wideIntegers = /* wgsl */ `
// The exponent of the nearest float tells this in a few instructions; the built-in is expanded to
// dozens. Clearing the second bit keeps the conversion from rounding up to a power of two.
fn flow_leading_zeros(x: u32) -> u32 {
  return min(158u - (bitcast<u32>(f32(x & ~(x >> 1u))) >> 23u), 32u);
}

fn flow_wide_product(a: u32, b: u32) -> vec2u {
  let lower = (a >> 16u) * (b & 0xffffu) + (((a & 0xffffu) * (b & 0xffffu)) >> 16u);
  let upper = (a & 0xffffu) * (b >> 16u) + (lower & 0xffffu);
  return vec2u(a * b, (a >> 16u) * (b >> 16u) + (lower >> 16u) + (upper >> 16u));
}

fn flow_u64_add(a: vec2u, b: vec2u) -> vec2u {
  let low = a.x + b.x;
  return vec2u(low, a.y + b.y + u32(low < b.x));
}

fn flow_u64_sub(a: vec2u, b: vec2u) -> vec2u {
  return vec2u(a.x - b.x, a.y - b.y - u32(a.x < b.x));
}

// The factor is below 2^16.
fn flow_u64_times(a: vec2u, factor: u32) -> vec2u {
  let carry = ((a.x >> 16u) * factor + (((a.x & 0xffffu) * factor) >> 16u)) >> 16u;
  return vec2u(a.x * factor, a.y * factor + carry);
}

fn flow_u64_less(a: vec2u, b: vec2u) -> bool {
  return (a.y < b.y) | ((a.y == b.y) & (a.x < b.x));
}

fn flow_u64_leading_zeros(a: vec2u) -> u32 {
  return flow_leading_zeros(select(a.y, a.x, a.y == 0u)) + select(0u, 32u, a.y == 0u);
}

// By 0 to 31 bits. The bits that cross over move in two steps, as a shift by 32 would be one by 0.
fn flow_u64_left(a: vec2u, bits: u32) -> vec2u {
  return vec2u(a.x << bits, (a.y << bits) | ((a.x >> 1u) >> (31u - bits)));
}

// By 0 to 63 bits.
fn flow_u64_far_left(a: vec2u, bits: u32) -> vec2u {
  return flow_u64_left(select(a, vec2u(0u, a.x), bits >= 32u), bits & 31u);
}

// Sets the lowest bit if anything was lost below it, which is all that rounding needs to know.
fn flow_u64_sticky(a: vec2u, lost: u32) -> vec2u {
  return vec2u(a.x | min(lost, 1u), a.y);
}

// By any number of bits.
fn flow_u64_right_sticky(a: vec2u, bits: u32) -> vec2u {
  let words = select(vec3u(0u, a), vec3u(a, 0u), bits >= 32u);
  let rest = min(bits, 63u) & 31u;
  let spill = 2u << (31u - rest);
  let kept = vec2u((words.y >> rest) + words.z * spill, words.z >> rest);
  return flow_u64_sticky(kept, words.x | (words.y * spill));
}
`;
