// CUDA's built-in names, for g++. Every kernel is compiled with this, so it includes no library.
#include "kernel.h"

#define __CUDA_ARCH__ 750
#define __global__
#define __device__
#define __host__
#define __constant__
#define __grid_constant__
#define __restrict__
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
// Blocks run one at a time.
#define __shared__ static

typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;

static const uint3 &threadIdx = stand_in::position.thread, &blockIdx = stand_in::position.block;
static const uint3 &blockDim = stand_in::position.blockSize, &gridDim = stand_in::position.gridSize;
constexpr int warpSize = 32;

namespace stand_in {

using u64 = unsigned long long;

template <class To, class From> inline To bitsAs(From from) {
  To to{};
  __builtin_memcpy(&to, &from, sizeof to < sizeof from ? sizeof to : sizeof from);
  return to;
}

template <class T> inline T saturated(double x, T least, T most) {
  return x != x ? 0 : x <= least ? least : x >= most ? most : T(x);
}

inline int lane() { return threadIdx.x % 32; }

// `offset` counts from the start of the lane's group of `width`. Outside it, a lane keeps its own.
template <class T> inline T shuffle(unsigned mask, T value, int offset, int width) {
  int source = offset >= 0 && offset < width ? lane() / width * width + offset : lane();
  return bitsAs<T>(exchangeInWarp(mask, bitsAs<u64>(value), source));
}

template <class T> struct Same { using Type = T; };
template <class T> constexpr bool isPointer = false;
template <class T> constexpr bool isPointer<T*> = true;

template <class Function> struct Signature;
template <class... Types> struct Signature<void(Types...)> {
  static constexpr Parameter parameters[] = {{sizeof(Types), isPointer<Types>}..., {}};
  template <int... i> struct Indices {
    template <auto entry> static void run(void** arguments) { entry(*(Types*)arguments[i]...); }
  };
  using Call = Indices<__integer_pack(int(sizeof...(Types)))...>;
};

// The variables with no initial value, which are the __shared__ ones, lie between these.
extern "C" __attribute__((visibility("hidden"))) char __bss_start[], _end[];

template <auto& entry, class Function>
constexpr Kernel describe(unsigned maxThreads = 1024, unsigned = 0) {
  using Entry = Signature<Function>;
  return {Entry::Call::template run<entry>, Entry::parameters, maxThreads, __bss_start, _end};
}

}  // namespace stand_in

// Vectors

#define STAND_IN_VECTORS(name, T)                                                 \
  struct __align__(2 * sizeof(T)) name##2 { T x, y; };                            \
  struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
  inline name##2 make_##name##2(T x, T y) { return {x, y}; }                      \
  inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
STAND_IN_VECTORS(float, float) STAND_IN_VECTORS(double, double)
STAND_IN_VECTORS(int, int) STAND_IN_VECTORS(uint, unsigned) STAND_IN_VECTORS(ushort, unsigned short)
inline uint3 make_uint3(unsigned x, unsigned y, unsigned z) { return {x, y, z}; }

// Threads

inline void __syncthreads() { stand_in::waitForBlock(); }
inline void __syncwarp(unsigned mask = ~0u) { stand_in::exchangeInWarp(mask, 0, stand_in::BALLOT); }
inline void __threadfence() {}
inline void __threadfence_block() {}
inline void __threadfence_system() { __sync_synchronize(); }
[[noreturn]] inline void __trap() { stand_in::fault("a kernel called __trap"); }
inline unsigned __ballot_sync(unsigned mask, int flag) {
  return stand_in::exchangeInWarp(mask, flag, stand_in::BALLOT);
}
inline int __any_sync(unsigned mask, int flag) { return __ballot_sync(mask, flag) != 0; }
inline int __all_sync(unsigned mask, int flag) { return __ballot_sync(mask, !flag) == 0; }

#define STAND_IN_SHUFFLE(name, offset)                                           \
  template <class T> inline T name(unsigned mask, T value, int n, int width = 32) { \
    int own = stand_in::lane() % width;                                          \
    return stand_in::shuffle(mask, value, offset, width);                        \
  }
STAND_IN_SHUFFLE(__shfl_sync, n & (width - 1)) STAND_IN_SHUFFLE(__shfl_xor_sync, own ^ n)
STAND_IN_SHUFFLE(__shfl_down_sync, own + n) STAND_IN_SHUFFLE(__shfl_up_sync, own - n)

extern "C" inline void cudaGraphSetConditional(unsigned long long handle, unsigned value) {
  stand_in::setCondition(handle, value);
}

// Memory. A thread is never interrupted, so plain updates are atomic.

template <class T> inline T __ldg(const T* at) { return *at; }
template <class T> inline T __ldcs(const T* at) { return *at; }
template <class T> inline T __ldcg(const T* at) { return *at; }
template <class T> inline void __stcs(T* at, T value) { *at = value; }

#define STAND_IN_ATOMIC(name, next)                                                  \
  template <class T> inline T name(T* at, typename stand_in::Same<T>::Type value) { \
    T old = *at;                                                                     \
    *at = next;                                                                      \
    return old;                                                                      \
  }
STAND_IN_ATOMIC(atomicAdd, old + value) STAND_IN_ATOMIC(atomicSub, old - value)
STAND_IN_ATOMIC(atomicMin, old < value ? old : value) STAND_IN_ATOMIC(atomicAnd, old & value)
STAND_IN_ATOMIC(atomicMax, old > value ? old : value) STAND_IN_ATOMIC(atomicOr, old | value)
STAND_IN_ATOMIC(atomicXor, old ^ value) STAND_IN_ATOMIC(atomicExch, value)
STAND_IN_ATOMIC(atomicInc, old >= value ? 0 : old + 1)
template <class T, class U, class V> inline T atomicCAS(T* at, U expected, V value) {
  return atomicExch(at, *at == T(expected) ? T(value) : *at);
}

// Arithmetic

#define STAND_IN_MATH(name, parameters, arguments)            \
  extern "C" float name##f parameters(float) noexcept;        \
  extern "C" double name parameters(double) noexcept;         \
  inline float name parameters(float) { return name##f arguments; }
#define STAND_IN_X(T) (T x)
#define STAND_IN_XY(T) (T x, T y)
#define STAND_IN_XYZ(T) (T x, T y, T z)
#define STAND_IN_XN(T) (T x, int n)
#define STAND_IN_XP(T) (T x, int* p)
#define UNARY(name) STAND_IN_MATH(name, STAND_IN_X, (x))
#define BINARY(name) STAND_IN_MATH(name, STAND_IN_XY, (x, y))
// glibc's f64 versions of these miss CUDA's bounds on some operands.
#define WIDENED(name)                                   \
  extern "C" float name##f(float) noexcept;             \
  extern "C" long double name##l(long double) noexcept; \
  inline double name(double x) { return name##l(x); }   \
  inline float name(float x) { return name##f(x); }
UNARY(sqrt) UNARY(cbrt) UNARY(fabs) UNARY(floor) UNARY(ceil) UNARY(trunc) UNARY(round) UNARY(rint)
UNARY(nearbyint) UNARY(exp) UNARY(exp2) UNARY(expm1) UNARY(log) UNARY(log2) UNARY(log10) UNARY(log1p)
WIDENED(sin) WIDENED(cos) UNARY(tan) UNARY(asin) UNARY(acos) UNARY(atan) UNARY(sinh) UNARY(cosh)
WIDENED(tanh) UNARY(erf) UNARY(erfc)
BINARY(pow) BINARY(atan2) BINARY(hypot) BINARY(fmod) BINARY(fmin) BINARY(fmax) BINARY(copysign)
STAND_IN_MATH(fma, STAND_IN_XYZ, (x, y, z)) STAND_IN_MATH(frexp, STAND_IN_XP, (x, p))
STAND_IN_MATH(ldexp, STAND_IN_XN, (x, n)) STAND_IN_MATH(scalbn, STAND_IN_XN, (x, n))
#undef WIDENED
#undef UNARY
#undef BINARY

#define STAND_IN_REAL(T, letter)                                    \
  inline T __##letter##add_rn(T x, T y) { return x + y; }           \
  inline T __##letter##sub_rn(T x, T y) { return x - y; }           \
  inline T __##letter##mul_rn(T x, T y) { return x * y; }           \
  inline T __##letter##div_rn(T x, T y) { return x / y; }           \
  inline T __##letter##rcp_rn(T x) { return 1 / x; }                \
  inline T __##letter##sqrt_rn(T x) { return sqrt(x); }             \
  inline T rsqrt(T x) { return 1 / sqrt(double(x)); }               \
  inline T min(T x, T y) { return fmin(x, y); }                     \
  inline T max(T x, T y) { return fmax(x, y); }                     \
  inline T abs(T x) { return fabs(x); }                             \
  inline bool isnan(T x) { return x != x; }                         \
  inline bool isinf(T x) { return __builtin_isinf(x); }             \
  inline bool isfinite(T x) { return __builtin_isfinite(x); }       \
  inline bool signbit(T x) { return __builtin_signbit(x); }         \
  inline int __##T##2int_rz(T x) { return stand_in::saturated(x, -0x7fffffff - 1, 0x7fffffff); } \
  inline int __##T##2int_rn(T x) { return __##T##2int_rz(rint(x)); } \
  inline unsigned __##T##2uint_rz(T x) { return stand_in::saturated(x, 0u, ~0u); }
STAND_IN_REAL(float, f) STAND_IN_REAL(double, d)
inline float rsqrtf(float x) { return rsqrt(x); }
inline float __fmaf_rn(float x, float y, float z) { return fmaf(x, y, z); }
inline double __fma_rn(double x, double y, double z) { return fma(x, y, z); }
inline float __fdividef(float x, float y) { return x / y; }
inline float __double2float_rn(double x) { return x; }

#define STAND_IN_ORDERED(X, Y)                                   \
  inline auto min(X x, Y y) { return x < y ? x : y; } \
  inline auto max(X x, Y y) { return x > y ? x : y; }
STAND_IN_ORDERED(int, int) STAND_IN_ORDERED(unsigned, unsigned) STAND_IN_ORDERED(size_t, size_t)
STAND_IN_ORDERED(int, unsigned) STAND_IN_ORDERED(unsigned, int)
STAND_IN_ORDERED(long long, long long) STAND_IN_ORDERED(stand_in::u64, stand_in::u64)
inline int abs(int x) { return x < 0 ? -x : x; }
inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline unsigned __umulhi(unsigned x, unsigned y) { return stand_in::u64(x) * y >> 32; }

#define STAND_IN_BITS(name, To, From) inline To name(From x) { return stand_in::bitsAs<To>(x); }
STAND_IN_BITS(__float_as_uint, unsigned, float) STAND_IN_BITS(__uint_as_float, float, unsigned)
STAND_IN_BITS(__float_as_int, int, float) STAND_IN_BITS(__int_as_float, float, int)
STAND_IN_BITS(__double_as_longlong, long long, double) STAND_IN_BITS(__double2loint, int, double)
STAND_IN_BITS(__longlong_as_double, double, long long)
inline int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
inline double __hiloint2double(int high, int low) {
  return __longlong_as_double(stand_in::u64(high) << 32 | unsigned(low));
}

// Flow writes these in PTX, and the stand-in NVRTC drops its definitions.

inline unsigned flow_half_bits(float x) { return stand_in::bitsAs<unsigned>(_Float16(x)); }
inline unsigned flow_f64_half_bits(double x) { return stand_in::bitsAs<unsigned>(_Float16(x)); }
inline float flow_from_half_bits(unsigned bits) { return stand_in::bitsAs<_Float16>(bits); }
inline unsigned long long flow_clock() { return stand_in::nanoseconds(); }
