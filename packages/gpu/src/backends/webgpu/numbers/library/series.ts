// The Taylor series behind f64's functions. Each is 1 + z / d1 + z^2 / d2 + ..., for |z| < 1, and is
// summed with 64 bits after the point. Its first term left out is below 2^-58.

function factorial(n: number): bigint {
  return n === 0 ? 1n : BigInt(n) * factorial(n - 1);
}

/** The reciprocals of the first `count` divisors, last first. */
function table(name: string, count: number, divisor: (n: number) => bigint): string {
  const terms = Array.from({ length: count }, (_, i) => 2n ** 64n / divisor(count - i));
  const words = terms.map((term) => `vec2u(${term & 0xffffffffn}u, ${term >> 32n}u)`);
  return `const ${name} = array<vec2u, ${count}>(${words.join(", ")});`;
}

/** Horner's rule. The last step has 96 bits, so that a small z keeps the result exact to match. */
function summed(signature: string, count: number, term: string): string {
  return /* wgsl */ `
fn ${signature} -> flow_Long {
  let size = flow_u96_right(z.bits, u32(-z.power));
  let flip = vec2u(select(0u, 0xffffffffu, z.negative));
  var sum = vec2u();
  for (var i = 0u; i < ${count}u; i++) {
    sum = flow_u64_add(${term}, flow_u64_high(sum, size.yz) ^ flip);
  }
  let tail = flow_u96_neg_if(flow_u96_right(flow_u96_high(size, vec3u(0u, sum)), 1u), z.negative);
  return flow_long(flow_u96_add(flow_long_one.bits, tail), 1, false);
}`;
}

export function series(): string {
  return [
    // (e^z - 1) / z, for |z| <= ln(2) / 2.
    table("flow_exp_terms", 13, (n) => factorial(n + 1)),
    summed("flow_exp_series(z: flow_Long)", 13, "flow_exp_terms[i]"),
    // atanh(s) / s for z = s^2, and atan(s) / s for z = -s^2, where |z| < 0.03. pow needs 68 bits of it.
    table("flow_arc_terms", 12, (n) => BigInt(2 * n + 1)),
    summed("flow_arc_series(z: flow_Long)", 12, "flow_arc_terms[i]"),
    // sin(r) / r or cos(r), for z = -r^2 and |r| <= pi / 4.
    table("flow_sin_terms", 8, (n) => factorial(2 * n + 1)),
    table("flow_cos_terms", 8, (n) => factorial(2 * n)),
    summed(
      "flow_circle_series(z: flow_Long, cosine: bool)",
      8,
      "select(flow_sin_terms[i], flow_cos_terms[i], cosine)",
    ),
  ].join("\n");
}
