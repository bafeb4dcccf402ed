// The operators and reductions where CUDA's own give other results than Flow promises.

export const halves = /* cuda */ `
__device__ __forceinline__ unsigned flow_half_bits(float x) {
  unsigned short h;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(h) : "f"(x));
  return h;
}
__device__ __forceinline__ unsigned flow_f64_half_bits(double x) {
  unsigned short h;
  asm("cvt.rn.f16.f64 %0, %1;" : "=h"(h) : "d"(x));
  return h;
}
__device__ __forceinline__ float flow_from_half_bits(unsigned bits) {
  float x;
  asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"((unsigned short)bits));
  return x;
}
`;

export const library = /* cuda */ `${halves}
FN bool flow_is_negative(f32 x) { return bitcast<i32>(x) < 0; }
FN bool flow_is_negative(f64 x) { return bitcast<long long>(x) < 0; }

// NaN wins, and -0 is below +0.
template <class T> FN T flow_min(T a, T b) { return a != a || a < b || (a == b && flow_is_negative(a)) ? a : b; }
template <class T> FN T flow_max(T a, T b) { return a != a || a > b || (a == b && flow_is_negative(b)) ? a : b; }

FN u32 flow_div(u32 a, u32 b) { return b == 0 ? a : a / b; }
FN i32 flow_div(i32 a, i32 b) { return b == 0 ? a : b == -1 ? i32(0u - u32(a)) : a / b; }

template <class T> FN i32 flow_to_i32(T x) {
  return x >= T(0x1p31) ? 0x7fffffff : x > T(-0x1p31) ? i32(x) : x == x ? i32(0x80000000u) : 0;
}
template <class T> FN u32 flow_to_u32(T x) { return x >= T(0x1p32) ? 0xffffffffu : x > 0 ? u32(x) : 0u; }

// CUDA's expf may be off by 2 ulp. This is 2^k * e^r with |r| <= ln(2) / 2, and e^r by its series.
FN f32 flow_exp(f32 x) {
  let limited = fminf(fmaxf(x, -110.0f), 110.0f);
  let k = rintf(limited * 1.44269504f);
  let r = fmaf(k, -1.42860682e-6f, fmaf(k, -0.693145751953125f, limited));
  let high = fmaf(fmaf(fmaf(r, 1.0f / 5040, 1.0f / 720), r, 1.0f / 120), r, 1.0f / 24);
  let tail = fmaf(fmaf(high, r, 1.0f / 6), r, 0.5f);
  return x != x ? x : ldexpf(1.0f + fmaf(r * r, tail, r), i32(k));
}

// C makes 1 to a power of NaN or infinity 1, and JavaScript NaN.
FN f64 flow_pow(f64 a, f64 b) { return fabs(a) == 1.0 && b - b != 0.0 ? b - b : pow(a, b); }
// CUDA's powf may be off by 4 ulp.
FN f32 flow_pow(f32 a, f32 b) { return f32(flow_pow(f64(a), f64(b))); }

// The accumulator of argmin and argmax. A position of -1 stands for no element.
template <class T> struct flow_Best { T value; u32 at; };

// NaN beats any number, and nothing beats NaN.
template <bool isMax, class T> FN bool flow_beats(T a, T b) { return b == b && !(isMax ? a <= b : a >= b); }

template <bool isMax, class T> FN flow_Best<T> flow_best_add(flow_Best<T> best, T value, u32 at) {
  return best.at == ~0u || flow_beats<isMax>(value, best.value) ? flow_Best<T>{value, at} : best;
}

template <bool isMax, class T> FN flow_Best<T> flow_best_merge(flow_Best<T> a, flow_Best<T> b) {
  let first = a.at < b.at ? a : b;
  let later = a.at < b.at ? b : a;
  return later.at != ~0u && flow_beats<isMax>(later.value, first.value) ? later : first;
}

// An f64 norm sums the squares of x / 2^(field - 1023), for the largest exponent field so far.
struct flow_Squares { f64 sum; u32 field; };

FN f64 flow_rescaled(flow_Squares squares, u32 field) { return ldexp(squares.sum, 2 * i32(squares.field - field)); }

FN flow_Squares flow_squares_add(flow_Squares squares, f64 x) {
  let field = min((bitcast<vec2u>(x).y >> 20) & 0x7ffu, 2045u);
  if (field > squares.field) squares = {flow_rescaled(squares, field), field};
  let scaled = x * bitcast<f64>(vec2u(0u, (2046u - squares.field) << 20));
  return {fma(scaled, scaled, squares.sum), squares.field};
}

FN flow_Squares flow_squares_merge(flow_Squares a, flow_Squares b) {
  let field = max(a.field, b.field);
  return {flow_rescaled(a, field) + flow_rescaled(b, field), field};
}

FN f64 flow_squares_finish(flow_Squares squares) { return ldexp(sqrt(squares.sum), i32(squares.field) - 1023); }
`;
