// How a kernel makes the f16 that it stores.

/**
 * WGSL for the f16 whose bits are the low half of a u32. Naga has no bitcast that changes a width,
 * so there the value is converted, which is exact because it is an f16 already.
 */
export function halfFromBits(bits: string, byBitcast: boolean): string {
  return byBitcast ? `bitcast<vec2<f16>>(${bits}).x` : `f16(unpack2x16float(${bits}).x)`;
}
