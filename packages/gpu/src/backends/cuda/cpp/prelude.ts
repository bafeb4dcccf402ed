// What makes the kernels' shared language (kernels/dialect.ts) valid CUDA C++. It includes no header,
// since NVRTC may come without any.

export const prelude = /* cuda */ `
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long long u64;
typedef int i32;
typedef float f32;
typedef double f64;

#define let const auto
#define var auto
#define workgroupBarrier __syncthreads
#define storageBarrier __syncthreads
#define FN __device__ __forceinline__

template <class T> struct alignas(2 * sizeof(T)) vec2 {
  T x, y;
  vec2() = default;
  FN vec2(T x, T y) : x(x), y(y) {}
  FN T operator[](u32 i) const { return i == 0 ? x : y; }
};

template <class T> struct alignas(16) vec4 {
  T x, y, z, w;
  vec4() = default;
  FN explicit vec4(T all) : x(all), y(all), z(all), w(all) {}
  FN vec4(T x, T y, T z, T w) : x(x), y(y), z(z), w(w) {}
  FN vec4(vec2<T> low, vec2<T> high) : x(low.x), y(low.y), z(high.x), w(high.y) {}
  FN T operator[](u32 i) const { return (&x)[i]; }
};

typedef vec2<u32> vec2u;
typedef vec4<u32> vec4u;
typedef vec2<f32> vec2f;
typedef vec4<f32> vec4f;
typedef vec2<f64> vec2d;

// Aligned where it can be, so that a short array is one load.
template <class T, u32 N> struct alignas(sizeof(T) * N % 16 == 0 ? 16 : alignof(T)) array {
  T items[N];
  array() = default;
  template <class... Rest> FN array(T first, Rest... rest) : items{first, rest...} {}
  FN T& operator[](u32 i) { return items[i]; }
  FN const T& operator[](u32 i) const { return items[i]; }
};
template <class T, class... Rest> array(T, Rest...) -> array<T, 1 + sizeof...(Rest)>;

template <class T> FN T select(T no, T yes, bool condition) { return condition ? yes : no; }

template <class To, class From> FN To bitcast(From from) {
  union { From from; To to; } both = {from};
  return both.to;
}

FN vec4f operator+(vec4f a, vec4f b) { return vec4f(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w); }

FN vec4f fma(vec4f a, vec4f b, vec4f c) {
  return vec4f(fmaf(a.x, b.x, c.x), fmaf(a.y, b.y, c.y), fmaf(a.z, b.z, c.z), fmaf(a.w, b.w, c.w));
}
`;
