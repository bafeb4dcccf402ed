// The ways in which `math: "fast"` cuts wider numbers into f16 for the matrix units.
import type { DType } from "@flow/gpu";
import type { Terms } from "../fragments.js";

/** Matrix units round their sums toward zero, so no sum runs deeper than this. */
export const MAX_PART_DEPTH = 2048;

/**
 * How a type is cut into f16 slices, and how their products are put together again. Each line is
 * scaled by a power of two, which comes from `top`, the largest exponent field in it.
 */
export interface Splitting {
  readonly slices: number;
  readonly terms: Terms;
  /** The terms of all planes together. */
  readonly termCount: number;
  /** The exponent field of infinity and NaN. */
  readonly infiniteField: number;
  /**
   * WGSL, with `T` for the element's type, that defines:
   * - `fn fieldOf(x: T) -> u32`: the exponent field, 0 only for a zero.
   * - `fn sliceOf(x: T, top: u32, slice: u32) -> u32`: the bits of an f16.
   * - `struct Total`, and `fn gather(total: Total, plane: u32, sum: f32) -> Total`. Planes come last first.
   * - `fn isAccurate(total: Total, tops: vec2u, bottoms: vec2u, depth: f32) -> bool`, for two finite
   *   lines that are not all zeros. `bottoms` are their smallest fields besides 0.
   * - `fn unscaled(total: Total, tops: vec2u) -> T`.
   */
  readonly code: string;
}

/**
 * x = high + low / 2^11, with the line's largest element below 2^15. The two small products come
 * first, while the sum is small, and low·low is dropped.
 */
const SINGLE: Splitting = {
  slices: 2,
  termCount: 3,
  terms: {
    planes: 1,
    count: "3u",
    left: "u32(term == 0u)",
    right: "u32(term == 1u)",
    rescale: "select(1.0, 0x1p-11, term == 2u)",
  },
  infiniteField: 0xff,
  code: /* wgsl */ `
fn fieldOf(x: f32) -> u32 {
  return flow_f32_size(x) >> 23u;
}

fn sliceOf(x: f32, top: u32, slice: u32) -> u32 {
  let vanishes = fieldOf(x) == 0u || fieldOf(x) + 60u < top;
  let scaled = select(bitcast<f32>(bitcast<u32>(x) + ((141u - top) << 23u)), 0.0, vanishes);
  let high = flow_half_bits(scaled);
  if (slice == 0u) { return high; }
  return flow_half_bits(flow_pin(scaled - flow_from_half_bits(high)) * 0x1p11);
}

struct Total { sum: f32 }

fn gather(total: Total, plane: u32, sum: f32) -> Total {
  return Total(total.sum + sum);
}

// An element 2^28 below its line's top loses bits, up to 2^-21 in each product. That only matters to
// a sum that is small as well.
fn isAccurate(total: Total, tops: vec2u, bottoms: vec2u, depth: f32) -> bool {
  return all(tops - bottoms <= vec2u(28u)) || abs(total.sum) >= 4.0 * depth;
}

fn unscaled(total: Total, tops: vec2u) -> f32 {
  return flow_f32_scale(total.sum, i32(tops.x + tops.y) - 282);
}`,
};

/**
 * Ozaki's scheme. An element is nine signed digits of six bits, counted from its line's top, so sums of
 * their products are exact in f32. Plane p sums the products of digits i and p − i. A tenth slice holds
 * magnitudes, rounded down, whose plane shows how much the digits that were dropped can matter.
 */
const DOUBLE: Splitting = {
  slices: 10,
  termCount: 46,
  terms: {
    planes: 10,
    count: "select(plane + 1u, 1u, plane == 9u)",
    left: "select(term, 9u, plane == 9u)",
    right: "(plane - term)",
  },
  infiniteField: 0x7ff,
  code: /* wgsl */ `
fn fieldOf(x: vec2u) -> u32 {
  return max(u32(flow_f64_field(x)), min(flow_f64_size(x), 1u));
}

fn bitsFrom(bits: vec2u, lowest: u32) -> u32 {
  if (lowest >= 64u) { return 0u; }
  if (lowest >= 32u) { return bits.y >> (lowest - 32u); }
  return (bits.x >> lowest) | ((bits.y << 1u) << (31u - lowest));
}

fn sliceOf(x: vec2u, top: u32, slice: u32) -> u32 {
  let stored = flow_f64_unpack_as_stored(x);
  let bits = flow_u64_left(stored.significand, 2u);
  let gap = max(top, 1u) - u32(stored.exponent);
  if (slice == 9u) { return flow_half_bits(f32(bitsFrom(bits, gap + 44u))); }
  // Booth's recoding: a digit is rounded by the bit below it, and the next one makes up for that.
  let window = i32(bitsFrom(bits, gap + 48u - 6u * slice) & 127u);
  let digit = ((window + 1) >> 1u) - select(window & 64, 0, slice == 0u);
  return flow_half_bits(f32(select(digit, -digit, flow_f64_is_negative(x))));
}

struct Total { sum: vec2u, magnitude: f32 }

fn gather(total: Total, plane: u32, sum: f32) -> Total {
  if (plane == 9u) { return Total(total.sum, total.magnitude + sum); }
  let weighted = flow_f32_to_f64(sum * flow_f32_two_to(-6 * i32(plane)));
  return Total(flow_f64_add(total.sum, weighted), total.magnitude);
}

// Each product is off by up to 2^-52 of the largest that the lines allow, whose magnitude is 2^22.
fn isAccurate(total: Total, tops: vec2u, bottoms: vec2u, depth: f32) -> bool {
  return total.magnitude >= 0x1p10 * depth;
}

fn unscaled(total: Total, tops: vec2u) -> vec2u {
  return flow_f64_scaled_product(total.sum, flow_f64_one, i32(tops.x + tops.y) - 2056);
}`,
};

export const SPLITTINGS: Partial<Record<DType, Splitting>> = { f32: SINGLE, f64: DOUBLE };
